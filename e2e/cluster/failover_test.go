//go:build unix

package cluster_test

import (
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/agon/agon/internal/testutil"
)

const longestStall = 30 * time.Second

// metaLeader returns the node that leads the cluster. Each node logs when it takes that part, and when another does.
func (l *workDir) metaLeader(nodes []node) (leader node) {
	l.until("a leader", func() bool {
		for _, leader = range nodes {
			said := leader.said()
			if strings.LastIndex(said, "Self is new JetStream cluster metadata leader") > strings.LastIndex(said, "JetStream cluster new metadata leader") {
				return true
			}
		}
		return false
	})
	return leader
}

// stall returns the longest time in which no job is stored. It watches for long enough that the jobs in hand cannot hide one.
func (l *workDir) stall() (longest time.Duration) {
	stored := func() int { return strings.Count(l.raw("e.db"), "\n") }
	began, last, count := time.Now(), time.Now(), stored()
	for last.Sub(began) < 15*time.Second && longest < 2*longestStall {
		time.Sleep(250 * time.Millisecond)
		longest = max(longest, time.Since(last))
		if now := stored(); now > count {
			last, count = time.Now(), now
		}
	}
	return longest
}

// This test and the next start dozens of servers, so they do not run beside tests that have short leases.
func TestARunOutlivesAnyOneOfThreeNodes(t *testing.T) {
	testutil.Long(t)
	for _, c := range []struct {
		tier, victim string
		signal       syscall.Signal
		flags        string
	}{
		{"", "stream", syscall.SIGKILL, ""},
		{"", "consumer", syscall.SIGKILL, ""},
		{"", "meta", syscall.SIGKILL, ""},
		{"", "coordinator", syscall.SIGKILL, ""},
		{"", "worker", syscall.SIGKILL, ""},
		{"", "stream", syscall.SIGSTOP, ""},
		{"", "coordinator", syscall.SIGSTOP, ""},
		{"", "worker", syscall.SIGSTOP, ""},
		{"R3", "stream", syscall.SIGKILL, ""},
		{"R1", "stream", syscall.SIGKILL, " --lease 1m"},
		{"R1", "stream", syscall.SIGSTOP, ""},
	} {
		t.Run(c.tier+" "+c.victim+" "+c.signal.String(), func(t *testing.T) {
			t.Parallel()
			l := newWorkDir(t, tournament(1000))
			nodes := l.threeNodes(c.tier)
			// Each is given one address, and must learn of the others.
			const token = " --token of-a-run-on-three-nodes"
			run := l.start("run e.yaml --nats " + nodes[0].url + token + l.login() + c.flags)
			run.invitation()
			worker := l.start("worker "+nodes[1].url+" --threads 2"+token+l.login(), l.hold(), "TEST_STEADY=1")
			l.until("a stored job", func() bool { return strings.Count(l.raw("e.db"), "\n") > 1 })

			js := l.client(nodes[2].url)
			stream, err := js.Stream(t.Context(), l.streams(js)[0])
			l.must(err)
			consumer, err := stream.Consumer(t.Context(), "run-1")
			l.must(err)
			meta := l.metaLeader(nodes).name
			name := map[string]string{
				"coordinator": nodes[0].name, "worker": nodes[1].name, "meta": meta,
				"stream": stream.CachedInfo().Cluster.Leader, "consumer": consumer.CachedInfo().Cluster.Leader,
			}[c.victim]
			nodes[slices.IndexFunc(nodes, func(n node) bool { return n.name == name })].signal(c.signal)
			stall := l.stall()
			t.Logf("the run stalled for %.1f s (%s was lost, and %s led the cluster)", stall.Seconds(), name, meta)
			if stall >= longestStall {
				t.FailNow()
			}
			l.release()
			run.exits(0)
			worker.exits(0)
			l.wantLocalResults()
		})
	}
}

func TestARunStartsJustAfterTheClustersLeaderDies(t *testing.T) {
	testutil.Long(t)
	for _, tier := range []string{"", "R1", "R3"} {
		t.Run("tier "+tier, func(t *testing.T) {
			t.Parallel()
			l := newWorkDir(t, tournament(20))
			nodes := l.threeNodes(tier)
			l.metaLeader(nodes).kill()
			began := time.Now()
			run := l.start("run e.yaml --nats " + nodes[0].url + "," + nodes[1].url + "," + nodes[2].url + l.login())
			l.start(run.invitation()).exits(0, "played 40 jobs")
			run.exits(0)
			took := time.Since(began)
			t.Logf("the run took %.1f s", took.Seconds())
			if took >= longestStall {
				t.Fail()
			}
			l.wantLocalResults()
		})
	}
}

func TestAClusterThatHasLostTwoNodesIsNotSaidToLackJetStream(t *testing.T) {
	t.Parallel()
	testutil.Long(t)
	l := newWorkDir(t, tournament(1))
	nodes := l.threeNodes("")
	nodes[1].kill()
	nodes[2].kill()
	l.start("run e.yaml --nats "+nodes[0].url).exits(1, "may be down, or half or more of the cluster")
}
