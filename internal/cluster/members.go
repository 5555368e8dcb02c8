package cluster

import (
	"fmt"
	"slices"
	"time"

	"github.com/agon/agon/internal/report"
)

// overdueAfter is the silence after which a worker may have died. It keeps its tasks until its lease ends,
// but nothing new waits for it.
const overdueAfter = 2 * time.Second

// A member is a worker as the coordinator knows it.
type member struct {
	joinRequest
	// heartbeats is the number of the last one. It stays 0 for a member that a repeated request to join has made.
	heartbeats int64
	// silence is counted in ticks, so a coordinator that is held up blames no worker for it.
	silence time.Duration
	jobs    int64
	// refusals hold its reason for each run that it cannot play.
	refusals map[*coordinatorRun]string
}

// Workers returns the names of the workers that are there, in order.
func (c *Coordinator) Workers() (names []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, m := range c.present() {
		names = append(names, m.Name)
	}
	slices.Sort(names)
	return names
}

// The rest of this file needs the coordinator's lock.

// present returns the members that have sent a heartbeat.
func (c *Coordinator) present() (members []*member) {
	for _, m := range c.members {
		if m.heartbeats > 0 {
			members = append(members, m)
		}
	}
	return members
}

// responsive returns the members that are there and not overdue.
func (c *Coordinator) responsive() []*member {
	return slices.DeleteFunc(c.present(), (*member).overdue)
}

func (m *member) overdue() bool { return m.silence > overdueAfter }

func (c *Coordinator) describeThreads() string {
	threads := 0
	for _, m := range c.present() {
		threads += m.Threads
	}
	if threads == 0 {
		return "waiting for workers"
	}
	return report.Count(threads, "thread") + " in all"
}

// removeMember forgets a worker, and reclaims its tasks. They count as lost if there is any blame.
func (c *Coordinator) removeMember(id, blame string) {
	for _, r := range c.runs {
		c.takeBack(r, id, blame)
	}
	delete(c.members, id)
}

// takeBack ends a worker's part in one run.
func (c *Coordinator) takeBack(r *coordinatorRun, worker, blame string) {
	r.leases.reclaim(worker, blame)
	if r.assignee == c.members[worker] {
		r.assignee = nil
	}
}

// tick is called once for each heartbeat's time.
func (c *Coordinator) tick() {
	for id, m := range c.members {
		m.silence += heartbeatInterval(c.Lease)
		if m.silence <= c.Lease {
			continue
		}
		c.removeMember(id, "worker "+m.Name+" died or froze")
		if m.heartbeats > 0 {
			c.Note(fmt.Sprintf("Worker %s was lost after %s, and its work goes to others; %s", m.Name, report.Count(m.jobs, "job"), c.describeThreads()))
		}
	}
	for _, r := range c.runs {
		r.leases.tick()
		if r.assignee != nil && r.assignee.overdue() && len(r.leases.leased) == 0 {
			r.assignee = nil // no game of the check is being played, so another worker may have it
		}
	}
	c.reschedule()
}

// reschedule follows every change in the workers or the runs.
func (c *Coordinator) reschedule() {
	if assignChecks(c.runs, c.responsive()) {
		c.wakeWorkers()
	}
	for _, r := range c.runs {
		r.changed.send()
	}
}

// assignChecks gives each check that waits to the worker with the fewest
// checks for each thread, of those that have the memory. It reports whether it gave any.
func assignChecks(runs []*coordinatorRun, members []*member) (assigned bool) {
	checks := map[*member]int{}
	memory := map[*member]int64{}
	for _, r := range runs {
		checks[r.assignee]++
		memory[r.assignee] += r.memory
	}
	for _, r := range runs {
		if !r.info.Check || r.assignee != nil {
			continue
		}
		willing := false
		for _, m := range members {
			if m.refusals[r] != "" {
				continue
			}
			willing = true
			fits := checks[m] == 0 || memory[m]+r.memory <= m.Memory // a check past the whole budget runs alone
			if fits && (r.assignee == nil || checks[m]*r.assignee.Threads < checks[r.assignee]*m.Threads) {
				r.assignee = m
			}
		}
		if r.assignee != nil {
			assigned = true
			checks[r.assignee]++
			memory[r.assignee] += r.memory
		} else if willing {
			break // so that small checks cannot keep a large one waiting for ever
		}
	}
	return assigned
}

// plays reports whether a worker should be playing a run.
func (m *member) plays(r *coordinatorRun) bool {
	return m.refusals[r] == "" && (!r.info.Check || r.assignee == m)
}
