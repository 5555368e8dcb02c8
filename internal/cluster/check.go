package cluster

import (
	"time"

	"github.com/agon/agon/internal/protocol"
)

// crowdDelay is how long a worker waits to ask for a check if it has one for each thread, so that a worker with fewer gets it.
const crowdDelay = 50 * time.Millisecond

// check plays a check to its end, if the pool gives it to this worker. It waits only for memory, and for no thread.
func (r *rota) check(s *stint) {
	memory := min(s.Memory, protocol.DefaultBudget()) // a larger one runs alone
	for r.memory.Acquire(s.ctx, memory) == nil {
		pause(s.ctx, crowdDelay*time.Duration(r.checks.Load())/time.Duration(r.Runtime.Threads))
		ours, _ := ask[bool](s.ctx, r.line, onAdopt, adoption{r.admission.Worker, s.Run})
		if ours {
			r.playCheck(s)
		}
		r.memory.Release(memory)
		if pause(s.ctx, r.admission.Lease/beatsInLease) != nil {
			return
		}
	}
}

// playCheck plays one task at a time, until the check is over or refused.
func (r *rota) playCheck(s *stint) {
	r.checks.Add(1)
	defer r.checks.Add(-1)
	if err := r.equip(s, nil); err != nil {
		r.refuse(s, err)
		return
	}
	v := r.takeVacancy()
	defer r.returnVacancy(v)
	v.Ready = []string{s.Run}
	for s.ctx.Err() == nil {
		if !r.fill(s.ctx, v) {
			pause(s.ctx, retryEvery)
		}
	}
}

// takeVacancy reuses one if it can, since the pool remembers its last answer to each.
func (r *rota) takeVacancy() *vacancy {
	r.mu.Lock()
	defer r.mu.Unlock()
	if last := len(r.spare) - 1; last >= 0 {
		v := r.spare[last]
		r.spare = r.spare[:last]
		return v
	}
	r.made++
	return &vacancy{Worker: r.admission.Worker, Thread: r.made}
}

func (r *rota) returnVacancy(v *vacancy) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.spare = append(r.spare, v)
}
