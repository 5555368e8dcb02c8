package cluster

import (
	"slices"
	"testing"
	"time"

	"github.com/agon/agon/internal/testutil"
)

func TestOnlyANewHeartbeatRenewsALease(t *testing.T) {
	for _, lease := range []time.Duration{time.Second, time.Minute} {
		c := &Coordinator{Lease: lease, Note: func(string) {}, members: map[string]*member{"live": {}, "replayed": {}}}
		ticks := int64(lease / heartbeatInterval(lease))
		for tick := range ticks + 1 {
			if len(c.members) != 2 {
				t.Fatalf("a lease of %v ended after %d of its %d ticks", lease, tick, ticks)
			}
			c.heartbeat(heartbeat{"live", tick + 1})
			c.heartbeat(heartbeat{"replayed", 1})
			c.tick()
		}
		if c.members["live"] == nil || c.members["replayed"] != nil {
			t.Error("these are left:", c.members)
		}
	}
}

func TestOnlyAGameInProgressWaitsForAnOverdueWorker(t *testing.T) {
	dead, live := &member{heartbeats: 1}, &member{heartbeats: 1}
	waiting := &coordinatorRun{info: runInfo{Check: true}, assignee: dead, leases: newLeaseTable(nil)}
	begun := &coordinatorRun{info: runInfo{Check: true}, assignee: dead, leases: newLeaseTable(nil)}
	begun.leases.leased[1] = &task{}
	c := &Coordinator{
		Lease: time.Hour, client: &rpcClient{keys: testutil.Must(Token("one").keys())},
		members: map[string]*member{"dead": dead, "live": live}, runs: []*coordinatorRun{waiting, begun},
	}
	for number := range int64(3) {
		c.heartbeat(heartbeat{"live", number + 2})
		c.tick()
	}
	if waiting.assignee != live || begun.assignee != dead {
		t.Error("only the check that has not begun should move")
	}
	if !slices.Equal(c.responsive(), []*member{live}) {
		t.Error("the end of a run would wait for the dead worker")
	}
}

func TestChecksAreAssignedByThreadsAndMemory(t *testing.T) {
	for _, c := range []struct {
		name   string
		memory []int64
		// refused lists the checks that worker a refuses, and want the worker of each check, or "-".
		refused []int
		want    string
	}{
		{"in proportion to threads", []int64{1, 1, 1, 1}, nil, "abbb"},
		{"within the memory", []int64{6, 6, 4, 4, 1}, nil, "abba-"},
		{"past the budget, alone", []int64{20, 1, 1}, nil, "abb"},
		{"in order", []int64{6, 6, 6, 1}, nil, "ab--"},
		{"not to one that refused", []int64{1, 1}, []int{0}, "ba"},
	} {
		a := &member{joinRequest: joinRequest{Name: "a", Threads: 1, Memory: 10}, refusals: map[*coordinatorRun]string{}}
		b := &member{joinRequest: joinRequest{Name: "b", Threads: 3, Memory: 10}}
		var checks []*coordinatorRun
		for i, memory := range c.memory {
			checks = append(checks, &coordinatorRun{info: runInfo{Check: true}, memory: memory})
			if slices.Contains(c.refused, i) {
				a.refusals[checks[i]] = "no Java"
			}
		}
		assignChecks(checks, []*member{a, b})
		got := ""
		for _, r := range checks {
			if r.assignee == nil {
				got += "-"
			} else {
				got += r.assignee.Name
			}
		}
		if got != c.want || assignChecks(checks, []*member{a, b}) {
			t.Errorf("%s: got %s, want %s once and for all", c.name, got, c.want)
		}
	}
}

// A run that is ending does not take back the tasks of a worker that leaves, and a report may be on its way.
func TestAReportFromAWorkerThatHasLeftIsRefused(t *testing.T) {
	r := &coordinatorRun{leases: newLeaseTable(nil)}
	r.leases.leased[0] = &task{}
	c := &Coordinator{runs: []*coordinatorRun{r}}
	if accepted, _ := c.report(taskReport{Number: 1}); accepted {
		t.Error("it was accepted")
	}
}
