package cluster

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/internal/sweep/store"
)

// An account is one run as its workers see it: it gives out the files, and stores what comes back.
type account struct {
	run       *sweep.Run
	study     []byte
	studyHash string
	changed   bell
	// abort ends the run, as when the database cannot be written.
	abort context.CancelCauseFunc

	// mu guards the ledger. A pool's accounts share one.
	mu     *sync.Mutex
	ledger *ledger
}

func newAccount(run *sweep.Run, abort context.CancelCauseFunc, mu *sync.Mutex, note func(string)) (*account, error) {
	text, err := json.Marshal(run.Definition)
	a := &account{run: run, study: text, studyHash: store.Hash(text), changed: newBell(), abort: abort, mu: mu}
	a.ledger = newLedger(note, func(j store.Job) { a.check(run.Put(j)) })
	return a, err
}

// checkpointed lists the jobs of a task that may have checkpoints.
func (a *account) checkpointed(t sweep.Task) (jobs []job) {
	for _, span := range t.Spans {
		for _, repeat := range a.run.Checkpointed(span) {
			jobs = append(jobs, job{span.Lane, repeat})
		}
	}
	return jobs
}

func (a *account) locked(f func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	f()
}

// check ends the run at an error of the database's.
func (a *account) check(err error) error {
	if err != nil {
		a.abort(err)
	}
	return err
}

// file does not answer for content that is not the study's, as a worker of an earlier run may ask for.
func (a *account) file(hash string) ([]byte, error) {
	if hash == a.studyHash {
		return a.study, nil
	}
	for _, in := range a.run.Definition.Inputs {
		for i := range in.Files {
			if in.Files[i].Hash == hash {
				data, err := a.run.Blob(context.Background(), hash)
				return data, a.check(err)
			}
		}
	}
	return nil, fmt.Errorf("no input has the hash %s", hash)
}

// checkpoint answers only the task's holder, since a lane's number means something else in another run.
func (a *account) checkpoint(w wanted) ([]byte, error) {
	var t *task
	a.locked(func() { t = a.ledger.held(w.Claim) })
	if t == nil {
		return nil, errWithdrawn
	}
	data, err := a.run.Checkpoint(w.Job.Lane, w.Job.Repeat)
	return data, a.check(err)
}

// report refuses the work of a worker whose lease ran out: if it was frozen, its agents' clocks were wrong.
func (a *account) report(b bulletin) (accepted bool, err error) {
	var t *task
	a.locked(func() { t = a.ledger.held(b.Claim) })
	if t != nil {
		t.storing.Lock()
		defer t.storing.Unlock()
	}
	a.mu.Lock()
	t, known := a.ledger.awaits(b), a.ledger.members[b.Claim.Worker] != nil
	a.mu.Unlock()
	if t == nil {
		return known, nil // a known worker is repeating itself
	}
	for _, j := range b.Jobs {
		if j.Record != nil && err == nil {
			err = a.run.Put(j)
		}
	}
	if c := b.Checkpoint; c != nil && err == nil {
		err = a.run.SetCheckpoint(c.Job.Lane, c.Job.Repeat, c.Data)
	}
	if a.check(err) != nil {
		return false, nil
	}
	a.run.Timed(t.Task, b.Seconds)
	a.locked(func() { a.ledger.record(b) })
	a.changed.ring()
	return true, nil
}
