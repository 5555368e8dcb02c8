package cluster

import (
	"context"
	"fmt"

	"github.com/agon/agon/internal/store"
)

// desk returns one that answers the workers' requests.
func (o *coordination) desk(k *keys) *desk {
	d := newDesk(k)
	handle(d, onJoin, o.join)
	handle(d, onBeat, o.beat)
	handle(d, onLeave, o.leave)
	handle(d, onFile, o.file)
	handle(d, onClaim, o.claim)
	handle(d, onCheckpoint, o.checkpoint)
	handle(d, onReport, o.report)
	return d
}

// check ends the run at an error of the database's.
func (o *coordination) check(err error) error {
	if err != nil {
		o.abort(err)
	}
	return err
}

func (o *coordination) join(a application) (admission, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	reply := admission{Build: o.run.Build, Verdict: o.verdict, Study: o.studyHash, Lease: o.Lease, CheckpointEvery: o.CheckpointEvery}
	if a.Build.ID != o.run.Build.ID {
		o.refuse(fmt.Sprintf("warning: refused worker %s: %s", a.Name, mismatch(a.Build, o.run.Build)))
	} else if o.verdict == carryOn {
		reply.Worker = o.ledger.admit(a.Name)
	}
	return reply, nil
}

func mismatch(worker, coordinator store.Build) string {
	return fmt.Sprintf("the worker is another build of agon (%s, build %s) than the coordinator (%s, build %s), and could give other results; copy the coordinator's agon to the worker",
		worker.Version, worker.ID, coordinator.Version, coordinator.ID)
}

func (o *coordination) beat(b beat) (verdict, error) {
	defer o.changed.ring()
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.ledger.renew(b) && o.verdict != finished {
		return stranger, nil
	}
	return o.verdict, nil
}

func (o *coordination) leave(d departure) (bool, error) {
	defer o.changed.ring()
	o.locked(func() { o.ledger.depart(d, o.verdict != carryOn) })
	return true, nil
}

// file does not answer for content that is not the study's, as a worker of an earlier run may ask for.
func (o *coordination) file(hash string) ([]byte, error) {
	if hash == o.studyHash {
		return o.study, nil
	}
	for _, in := range o.run.Study.Inputs {
		for i := range in.Files {
			if in.Files[i].Hash == hash {
				data, err := o.run.Blob(context.Background(), hash)
				return data, o.check(err)
			}
		}
	}
	return nil, fmt.Errorf("no input has the hash %s", hash)
}

func (o *coordination) claim(c claim) (g grant, err error) {
	defer o.changed.ring()
	o.mu.Lock()
	defer o.mu.Unlock()
	if g.Verdict = o.verdict; o.ledger.members[c.Worker] == nil {
		g.Verdict = stranger
	}
	if g.Verdict != carryOn {
		return g, nil
	}
	if t := o.ledger.lease(c); t != nil {
		g.Granted = true
		for _, span := range t.Task.Spans {
			for _, repeat := range o.run.Checkpointed(span) {
				g.Checkpointed = append(g.Checkpointed, job{span.Lane, repeat})
			}
		}
	}
	return g, nil
}

// checkpoint answers only the task's holder, since a lane's number means something else in another run.
func (o *coordination) checkpoint(w wanted) ([]byte, error) {
	var t *task
	if o.locked(func() { t = o.ledger.held(w.Claim) }); t == nil {
		return nil, errWithdrawn
	}
	data, err := o.run.Checkpoint(w.Job.Lane, w.Job.Repeat)
	return data, o.check(err)
}

// report refuses the work of a worker whose lease ran out: if it was frozen, its agents' clocks were wrong.
func (o *coordination) report(b bulletin) (accepted bool, err error) {
	var t *task
	if o.locked(func() { t = o.ledger.held(b.Claim) }); t != nil {
		t.storing.Lock()
		defer t.storing.Unlock()
	}
	o.mu.Lock()
	t, known := o.ledger.awaits(b), o.ledger.members[b.Claim.Worker] != nil
	o.mu.Unlock()
	if t == nil {
		return known, nil // a known worker is repeating itself
	}
	for _, j := range b.Jobs {
		if j.Record != nil && err == nil {
			err = o.run.Put(j)
		}
	}
	if c := b.Checkpoint; c != nil && err == nil {
		err = o.run.SetCheckpoint(c.Job.Lane, c.Job.Repeat, c.Data)
	}
	if o.check(err) != nil {
		return false, nil
	}
	o.run.Timed(t.Task, b.Seconds)
	o.locked(func() { o.ledger.record(b) })
	o.changed.ring()
	return true, nil
}
