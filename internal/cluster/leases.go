package cluster

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/internal/sweep/store"
)

// A worker that dies may have been killed by any job that it held, or by none.
// Each loss narrows the suspicion: first the task is reported job by job, then
// the job in hand becomes a task of its own, and then it has a worker to itself.
const (
	aloneAfter = 3
	mostLosses = 5
	// mostTries are for a job that ends in an error, which may be the computer's.
	mostTries = 3
)

// A leaseTable holds the tasks of a run that are not done, and who is playing each. It does no I/O and has no clock.
type leaseTable struct {
	// fail hears of each job that is given up.
	fail func(store.Job)
	// A task is waiting until it is claimed, and then leased.
	waiting, leased map[uint64]*task
	lastID          uint64
	// stale says that some offer has gone unclaimed for long.
	stale    bool
	tries    map[jobID]int
	failures map[int64]int // by lane
}

// A task is an entry of a [leaseTable]. What is left of it when its lease ends becomes a new task.
type task struct {
	work              sweep.Task
	reportEach, alone bool
	losses            int
	// age counts the ticks since it was offered.
	offered bool
	age     int
	claim   claim
	// reports is the number of the last one, and settled holds the jobs that need no more playing.
	reports int
	settled map[jobID]bool
	// storing makes a repeated report wait for the first, so that a slow database is not given both.
	storing sync.Mutex
}

func newLeaseTable(fail func(store.Job)) *leaseTable {
	return &leaseTable{fail: fail, waiting: map[uint64]*task{}, leased: map[uint64]*task{}, tries: map[jobID]int{}, failures: map[int64]int{}}
}

func (l *leaseTable) idle() bool { return len(l.waiting)+len(l.leased) == 0 }

func (l *leaseTable) add(work sweep.Task, losses int) {
	if len(work.Spans) > 0 {
		l.lastID++
		l.waiting[l.lastID] = &task{work: work, reportEach: losses > 0, alone: losses >= aloneAfter, losses: losses, settled: map[jobID]bool{}}
	}
}

// newOffers returns the tasks to put in the queue now.
func (l *leaseTable) newOffers() (ids []uint64) {
	all := slices.Sorted(maps.Keys(l.waiting))
	for _, id := range all[:min(len(all), mostOffers)] {
		if t := l.waiting[id]; !t.offered {
			t.offered = true
			ids = append(ids, id)
		}
	}
	return ids
}

// tick ages the offers.
func (l *leaseTable) tick() {
	for _, t := range l.waiting {
		if t.offered {
			t.age++
			l.stale = l.stale || t.age > heartbeatsInLease
		}
	}
}

// forgetOffers is for a queue that has been emptied.
func (l *leaseTable) forgetOffers() {
	l.stale = false
	for _, t := range l.waiting {
		t.offered = false
		t.age = 0
	}
}

// lease returns the task if it is now the claimant's.
func (l *leaseTable) lease(c claim) *task {
	if t := l.waiting[c.Task]; t != nil {
		delete(l.waiting, c.Task)
		t.claim = c
		l.leased[c.Task] = t
	}
	return l.held(c)
}

func (l *leaseTable) held(c claim) *task {
	if t := l.leased[c.Task]; t != nil && t.claim == c {
		return t
	}
	return nil
}

// awaits returns a report's task, if the report is new and from the task's holder.
func (l *leaseTable) awaits(update taskReport) *task {
	if t := l.held(update.Claim); t != nil && update.Number > t.reports {
		return t
	}
	return nil
}

// record takes a report whose results have been stored. name is its worker's.
func (l *leaseTable) record(update taskReport, name string) {
	t := l.awaits(update)
	if t == nil {
		return
	}
	t.reports = update.Number
	for _, j := range update.Jobs {
		id := jobID{j.Lane, j.Repeat}
		if j.Record != nil {
			t.settled[id] = true
			delete(l.tries, id)
			continue
		}
		l.tries[id]++
		if l.tries[id] >= mostTries {
			l.giveUp(t, id, j.Failure)
		}
	}
	if update.Checkpoint != nil { // a job that makes progress is not what killed its workers
		t.losses = 0
	}
	if update.Problem != "" {
		l.lose(t, "worker "+name+" said: "+update.Problem)
	} else if update.Last {
		l.release(t)
	}
}

func (l *leaseTable) giveUp(t *task, j jobID, why string) {
	t.settled[j] = true
	l.failures[j.Lane]++
	delete(l.tries, j)
	l.fail(store.Job{Lane: j.Lane, Repeat: j.Repeat, Failure: why})
}

// reclaim ends a worker's leases. They count as lost if there is any blame.
func (l *leaseTable) reclaim(worker, blame string) {
	for _, t := range l.leased {
		switch {
		case t.claim.Worker != worker:
		case blame == "":
			l.release(t)
		default:
			l.lose(t, blame)
		}
	}
}

// release ends a lease with no blame. Whatever is left will be offered again.
func (l *leaseTable) release(t *task) {
	delete(l.leased, t.claim.Task)
	l.add(l.rest(t), t.losses)
}

// lose ends the lease of a worker that did not survive it.
func (l *leaseTable) lose(t *task, why string) {
	rest := l.rest(t)
	switch {
	case len(rest.Spans) == 0:
	case t.alone && t.reports == 0: // it was still waiting for the worker's other tasks to end
	case t.losses == 0:
		t.losses = 1
	default:
		suspect := rest.Spans[0]
		suspect.Count = 1
		j := jobID{suspect.Lane, suspect.First}
		t.settled[j] = true
		if t.losses+1 < mostLosses {
			l.add(sweep.Task{Spans: []sweep.Span{suspect}, Threads: rest.Threads}, t.losses+1)
		} else {
			l.giveUp(t, j, fmt.Sprintf("it was lost with its worker %d times, perhaps for lack of memory; the last time, %s", mostLosses, why))
		}
	}
	l.release(t)
}

// rest returns a task's jobs that are still to be played.
func (l *leaseTable) rest(t *task) sweep.Task {
	rest := sweep.Task{Threads: t.work.Threads}
	for _, span := range t.work.Spans {
		if l.failures[span.Lane] >= sweep.MostFailures {
			continue
		}
		adjoins := false
		for repeat := span.First; repeat < span.First+span.Count; repeat++ {
			switch {
			case t.settled[jobID{span.Lane, repeat}]:
				adjoins = false
			case adjoins:
				rest.Spans[len(rest.Spans)-1].Count++
			default:
				one := span
				one.First, one.Count = repeat, 1
				rest.Spans = append(rest.Spans, one)
				adjoins = true
			}
		}
	}
	return rest
}
