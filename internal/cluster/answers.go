package cluster

import (
	"fmt"

	"github.com/agon/agon/internal/sweep/store"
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

func (o *coordination) claim(c claim) (g grant, err error) {
	defer o.changed.ring()
	o.mu.Lock()
	defer o.mu.Unlock()
	g.Verdict = o.verdict
	if o.ledger.members[c.Worker] == nil {
		g.Verdict = stranger
	}
	if g.Verdict != carryOn {
		return g, nil
	}
	if t := o.ledger.lease(c); t != nil {
		g.Granted, g.Task, g.Checkpointed = true, t.Task, o.checkpointed(t.Task)
	}
	return g, nil
}
