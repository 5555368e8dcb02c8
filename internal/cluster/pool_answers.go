package cluster

import (
	"fmt"
	"slices"
)

func (o *office) newDesk(k *keys) *desk {
	d := newDesk(k)
	handle(d, onJoin, o.join)
	handle(d, onBeat, o.beat)
	handle(d, onLeave, o.leave)
	handle(d, onAgenda, o.agenda)
	handle(d, onAdopt, o.adopt)
	handle(d, onRunFile, o.file)
	handle(d, onTake, o.take)
	handle(d, onCheckpoint, o.checkpoint)
	handle(d, onReport, o.report)
	return d
}

func (o *office) join(a application) (admission, error) {
	reply := admission{Build: o.build, Lease: o.lease, Pool: true, Python: o.python}
	if a.Build.ID != o.build.ID {
		o.warn(fmt.Sprintf("warning: refused worker %s: %s", a.Name, mismatch(a.Build, o.build)))
		return reply, nil
	}
	if a.Unconfined {
		o.warn(fmt.Sprintf("warning: worker %s has --unsafe-no-sandbox, so agents there can read each other's files and its token", a.Name))
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	reply.Worker = o.crew.admit(a.Name)
	return reply, nil
}

func (o *office) beat(b beat) (verdict, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.crew.renew(b) {
		return stranger, nil
	}
	return carryOn, nil
}

func (o *office) leave(d departure) (bool, error) {
	defer o.announce() // its tasks are free
	o.mu.Lock()
	defer o.mu.Unlock()
	o.crew.depart(d, o.life.Err() != nil)
	return true, nil
}

// agenda lists the runs that a worker has not refused.
func (o *office) agenda(q inquiry) (items []item, _ error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	m := o.crew.members[q.Worker]
	if m == nil {
		return nil, nil
	}
	for _, b := range o.runs {
		if why, refuses := q.Refusals[b.Run]; refuses && !b.refusedBy(q.Worker) {
			b.refuse(q.Worker, why)
			o.warn(fmt.Sprintf("warning: worker %s cannot play some games: %s", m.name, why))
		}
		if !b.refusedBy(q.Worker) {
			items = append(items, b.item)
		}
	}
	return items, nil
}

// find returns nil for a run that is over. The caller holds the lock.
func (o *office) find(run string) *booking {
	if i := slices.IndexFunc(o.runs, func(b *booking) bool { return b.Run == run }); i >= 0 {
		return o.runs[i]
	}
	return nil
}

func (o *office) adopt(a adoption) (bool, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	b := o.find(a.Run)
	return b != nil && b.adopt(a.Worker), nil
}

// take serves the runs in turns.
func (o *office) take(v vacancy) (assignment, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	m := o.crew.members[v.Worker]
	if m == nil {
		return assignment{}, nil
	}
	if last := m.given[v.Thread]; v.Number <= last.Number {
		return last, nil
	}
	var given assignment
	for i, b := range o.runs {
		if !slices.Contains(v.Ready, b.Run) {
			continue
		}
		if a, ok := b.assign(v.Worker, o.crew.threads); ok {
			given = a
			o.runs = append(slices.Delete(o.runs, i, i+1), b)
			break
		}
	}
	given.Number = v.Number
	m.given[v.Thread] = given
	return given, nil
}

// visit calls f unless the run is over, and keeps Play from returning meanwhile.
func (o *office) visit(run string, f func(*booking)) {
	o.mu.Lock()
	b := o.find(run)
	if b != nil {
		b.visitors.Add(1)
		defer b.visitors.Done()
	}
	o.mu.Unlock()
	if b != nil {
		f(b)
	}
}

// file does not answer for a run that is over. The worker learns of that from the agenda.
func (o *office) file(f runFile) (data []byte, err error) {
	err = errWithdrawn
	o.visit(f.Run, func(b *booking) { data, err = b.file(f.Hash) })
	return data, err
}

// checkpoint gives none for a task that was withdrawn, whose thread must not wait. Its report will be refused.
func (o *office) checkpoint(w wanted) (data []byte, err error) {
	o.visit(w.Claim.Run, func(b *booking) { data, err = b.checkpoint(w) })
	if err == errWithdrawn {
		return nil, nil
	}
	return data, err
}

func (o *office) report(news bulletin) (accepted bool, err error) {
	o.visit(news.Claim.Run, func(b *booking) { accepted, err = b.report(news) })
	return accepted, err
}
