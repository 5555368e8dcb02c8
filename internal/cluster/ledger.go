package cluster

import (
	"crypto/rand"
	"fmt"
	"maps"
	mathrand "math/rand/v2"
	"slices"
	"sync"

	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/internal/sweep/store"
)

// A worker that dies may have been killed by any job that it held, or by none.
// Each loss narrows the suspicion: first the task is reported job by job, then
// the job in hand becomes a task of its own, and then it has a worker to itself.
const (
	aloneAfter = 3
	mostLosses = 5
	// mostTries are for a job that ends in an error, which may be the machine's.
	mostTries = 3
)

// A ledger knows the workers, and the tasks that are not done. It does no I/O and has no
// clock: time is counted in ticks, so a coordinator that is held up blames no worker for it.
type ledger struct {
	note func(string)
	// fail hears of each job that is given up.
	fail func(store.Job)

	members map[string]*member
	threads int
	// A task is waiting until it is claimed, and then leased. unsent are yet to be queued.
	waiting, leased map[uint64]*task
	unsent          []*task
	lastID          uint64
	tries           map[job]int
	failures        map[int64]int // by lane
	// branches hold the tasks of a pool's runs, and share its members.
	branches []*ledger
}

type member struct {
	name    string
	threads int
	beat    int64
	silence int // in ticks
	jobs    int64
	// given holds a pool's last answer to each thread, for a request that is repeated.
	given map[int]assignment
}

type task struct {
	offer
	losses int
	// neglect counts the checks of the queue for which it has waited while threads were idle.
	neglect   int
	claim     claim
	bulletins int
	settled   map[job]bool
	// storing makes a repeated bulletin wait for the first, so that a slow database is not given both.
	storing sync.Mutex
}

func newLedger(note func(string), fail func(store.Job)) *ledger {
	return &ledger{
		note: note, fail: fail, lastID: mathrand.Uint64() >> 1, // so that no offer of an earlier coordinator's is mistaken
		members: map[string]*member{}, waiting: map[uint64]*task{}, leased: map[uint64]*task{}, tries: map[job]int{}, failures: map[int64]int{},
	}
}

func (l *ledger) admit(name string) (id string) {
	id = rand.Text()
	l.members[id] = &member{name: name, given: map[int]assignment{}}
	return id
}

// renew reports whether the worker is known.
func (l *ledger) renew(b beat) bool {
	m := l.members[b.Worker]
	if m == nil || b.Number <= m.beat {
		return m != nil
	}
	m.beat, m.silence = b.Number, 0
	if m.threads == 0 && b.Threads > 0 {
		m.threads, l.threads = b.Threads, l.threads+b.Threads
		l.note(fmt.Sprintf("Worker %s joined with %s; %s", m.name, report.Count(m.threads, "thread"), l.strength()))
	}
	return true
}

// attended leaves out members that never beat, which a repeated request to join makes.
func (l *ledger) attended() bool {
	for _, m := range l.members {
		if m.beat > 0 {
			return true
		}
	}
	return false
}

func (l *ledger) strength() string {
	if l.threads == 0 {
		return "waiting for workers"
	}
	return report.Count(l.threads, "thread") + " in all"
}

// remove forgets a worker, and reclaims its tasks.
func (l *ledger) remove(id, blame string) *member {
	m := l.members[id]
	if m != nil {
		delete(l.members, id)
		l.threads -= m.threads
		l.reclaim(id, blame)
		for _, branch := range l.branches {
			branch.reclaim(id, blame)
		}
	}
	return m
}

// reclaim ends a worker's leases. They count as lost if there is any blame.
func (l *ledger) reclaim(id, blame string) {
	for _, t := range l.leased {
		switch {
		case t.claim.Worker != id:
		case blame == "":
			l.release(t)
		default:
			l.lose(t, blame)
		}
	}
}

func (l *ledger) depart(d departure, expected bool) {
	switch m := l.remove(d.Worker, ""); {
	case m == nil:
	case d.Problem != "":
		l.note(fmt.Sprintf("warning: worker %s cannot play, and left: %s", m.name, d.Problem))
	case m.threads > 0 && expected:
		l.note(fmt.Sprintf("Worker %s played %s", m.name, report.Count(m.jobs, "job")))
	case m.threads > 0:
		l.note(fmt.Sprintf("Worker %s left after %s; %s", m.name, report.Count(m.jobs, "job"), l.strength()))
	}
}

// tick is called once for each heartbeat's time.
func (l *ledger) tick() {
	for id, m := range l.members {
		m.silence++
		if m.silence <= beatsInLease {
			continue
		}
		l.remove(id, "worker "+m.name+" died or froze")
		if m.threads > 0 {
			l.note(fmt.Sprintf("Worker %s was lost after %s, and its work goes to others; %s", m.name, report.Count(m.jobs, "job"), l.strength()))
		}
	}
}

// checkQueue is called at regular times. It reports whether the queue seems to have lost an offer.
func (l *ledger) checkQueue() (stuck bool) {
	for _, t := range l.waiting {
		if len(l.leased) >= l.threads {
			t.neglect = 0
		} else {
			t.neglect++
			if t.neglect > beatsInLease {
				stuck = true
			}
		}
	}
	return stuck
}

// resend is for a queue that has been emptied.
func (l *ledger) resend() {
	l.unsent = nil
	for _, id := range slices.Sorted(maps.Keys(l.waiting)) {
		l.waiting[id].neglect = 0
		l.unsent = append(l.unsent, l.waiting[id])
	}
}

// hungry reports whether some thread might soon find nothing in the queue.
func (l *ledger) hungry() bool { return len(l.waiting) < min(l.threads, mostOffers) }

func (l *ledger) idle() bool { return len(l.waiting)+len(l.leased) == 0 }

func (l *ledger) add(work sweep.Task, losses int) {
	if len(work.Spans) == 0 {
		return
	}
	l.lastID++
	t := &task{offer: offer{ID: l.lastID, Task: work, Careful: losses > 0, Alone: losses >= aloneAfter}, losses: losses}
	l.waiting[t.ID], l.unsent = t, append(l.unsent, t)
}

// offers returns those to put in the queue now.
func (l *ledger) offers() (all []offer) {
	for len(l.unsent) > 0 && len(l.waiting)-len(l.unsent) < mostOffers {
		all, l.unsent = append(all, l.unsent[0].offer), l.unsent[1:]
	}
	return all
}

// lease returns the task if it is now the claimant's.
func (l *ledger) lease(c claim) *task {
	if t := l.waiting[c.Task]; t != nil && l.members[c.Worker] != nil {
		delete(l.waiting, c.Task)
		t.claim, t.settled, l.leased[c.Task] = c, map[job]bool{}, t
	}
	return l.held(c)
}

func (l *ledger) held(c claim) *task {
	if t := l.leased[c.Task]; t != nil && t.claim == c {
		return t
	}
	return nil
}

// awaits returns a bulletin's task, if the bulletin is new and from the task's holder.
func (l *ledger) awaits(b bulletin) *task {
	if t := l.held(b.Claim); t != nil && b.Number > t.bulletins {
		return t
	}
	return nil
}

// record takes a bulletin whose results have been stored.
func (l *ledger) record(b bulletin) {
	t := l.awaits(b)
	if t == nil {
		return
	}
	t.bulletins = b.Number
	m := l.members[b.Claim.Worker]
	for _, j := range b.Jobs {
		id := job{j.Lane, j.Repeat}
		if j.Record != nil {
			t.settled[id] = true
			m.jobs++
			delete(l.tries, id)
		} else {
			l.tries[id]++
			if l.tries[id] >= mostTries {
				l.giveUp(t, id, j.Failure)
			}
		}
	}
	if b.Checkpoint != nil { // a job that gets on is not what killed its workers
		t.losses = 0
	}
	if b.Problem != "" {
		l.lose(t, "worker "+m.name+" said: "+b.Problem)
	} else if b.Done {
		l.release(t)
	}
}

func (l *ledger) giveUp(t *task, j job, why string) {
	t.settled[j] = true
	l.failures[j.Lane]++
	delete(l.tries, j)
	l.fail(store.Job{Lane: j.Lane, Repeat: j.Repeat, Failure: why})
}

// release ends a lease with no blame, and offers again whatever is left.
func (l *ledger) release(t *task) {
	delete(l.leased, t.ID)
	l.add(l.rest(t), t.losses)
}

// lose ends the lease of a worker that did not survive it.
func (l *ledger) lose(t *task, why string) {
	rest := l.rest(t)
	switch {
	case len(rest.Spans) == 0, t.Alone && t.bulletins == 0: // it was still waiting for the worker to fall quiet
	case t.losses == 0:
		t.losses = 1
	default:
		inHand := rest.Spans[0]
		inHand.Count = 1
		j := job{inHand.Lane, inHand.First}
		t.settled[j] = true
		if t.losses+1 < mostLosses {
			l.add(sweep.Task{Spans: []sweep.Span{inHand}, Threads: rest.Threads}, t.losses+1)
		} else {
			l.giveUp(t, j, fmt.Sprintf("it was lost with its worker %d times, perhaps for lack of memory; the last time, %s", mostLosses, why))
		}
	}
	l.release(t)
}

// rest returns a task's jobs that are still to be played.
func (l *ledger) rest(t *task) sweep.Task {
	rest := sweep.Task{Threads: t.Task.Threads}
	for _, span := range t.Task.Spans {
		if l.failures[span.Lane] >= sweep.MostFailures {
			continue
		}
		for repeat, adjoins := span.First, false; repeat < span.First+span.Count; repeat++ {
			switch {
			case t.settled[job{span.Lane, repeat}]:
				adjoins = false
			case adjoins:
				rest.Spans[len(rest.Spans)-1].Count++
			default:
				one := span
				one.First, one.Count = repeat, 1
				rest.Spans, adjoins = append(rest.Spans, one), true
			}
		}
	}
	return rest
}
