package remote

import (
	"context"
	"slices"
	"sync"
	"time"
)

// Usage is what a batch's programs took.
type Usage struct {
	// Moves counts their answers, which took Thinking in all and Slowest at most.
	Moves             int
	Thinking, Slowest time.Duration
	// Start is the longest wait for one to be ready.
	Start time.Duration
	// CPU counts only processes that have ended.
	CPU time.Duration
}

// A Batch is the processes that serve one job. It is for one goroutine.
type Batch struct {
	Usage

	host     *Host
	ctx      context.Context
	family   string
	reserved int64
	live     []*process // the longest unused first
	seats    []*Seat
}

// Open waits until the budget allows this many processes, or as many as it ever
// could. Taking them all at once is what keeps jobs from deadlock.
func (h *Host) Open(ctx context.Context, family string, processes int) (*Batch, error) {
	b := &Batch{host: h, ctx: ctx, family: family, reserved: min(int64(processes), h.slots)}
	if b.reserved > 0 {
		if err := h.budget.Acquire(ctx, b.reserved); err != nil {
			return nil, err
		}
	}
	return b, nil
}

// Seat returns a seat in the next game for each program, and nil for each nil.
// A program that does not start still gets one, which faults at its first move.
func (b *Batch) Seat(programs []*Program) ([]*Seat, error) {
	b.retire(func(p *process) bool { return p.err != nil || b.host.Fresh })
	b.seats = make([]*Seat, len(programs))
	var busy, started []*process
	for i, program := range programs {
		if program == nil {
			continue
		}
		of := func(p *process) bool { return p.program == program }
		b.seats[i] = &Seat{usage: &b.Usage, bank: b.host.Bank(), allowance: b.host.GameTimeout}
		switch shared, idle := slices.IndexFunc(busy, of), slices.IndexFunc(b.live, of); {
		case program.Failure != nil:
			b.seats[i].process = &process{err: program.Failure}
		case program.isLive():
			b.seats[i].process = b.connect(program)
		case program.source == nil:
			b.seats[i].process = b.host.attach(b.ctx, program, b.family)
		case shared >= 0 && b.host.Share:
			b.seats[i].process = busy[shared]
		case idle >= 0:
			b.seats[i].process = b.live[idle]
			busy, b.live = append(busy, b.live[idle]), slices.Delete(b.live, idle, idle+1)
		default:
			p := &process{host: b.host, ctx: b.ctx, program: program}
			b.seats[i].process, busy, started = p, append(busy, p), append(started, p)
		}
	}
	surplus := slices.Clone(b.live[:max(0, min(len(b.live), len(b.live)+len(busy)-int(b.reserved)))])
	b.retire(func(p *process) bool { return slices.Contains(surplus, p) })
	b.live = append(b.live, busy...)
	began := time.Now()
	for _, p := range started {
		if err := p.start(); err != nil {
			return nil, err
		}
	}
	var greeting sync.WaitGroup
	for _, p := range started {
		greeting.Go(func() { p.greet(b.family) })
	}
	greeting.Wait()
	b.Start = max(b.Start, time.Since(began))
	return b.seats, b.ctx.Err()
}

// End tells the seats that their game is over. finished is for gather.
func (b *Batch) End(finished bool) {
	for _, s := range b.seats {
		if s != nil {
			s.end(finished)
		}
	}
	b.seats = nil
}

// retire stops some of the processes, all at once.
func (b *Batch) retire(which func(*process) bool) {
	if len(b.live) == 0 {
		return
	}
	var stopping sync.WaitGroup
	var stopped []*process
	b.live = slices.DeleteFunc(b.live, func(p *process) bool {
		if !which(p) {
			return false
		}
		stopped = append(stopped, p)
		stopping.Go(p.stop)
		return true
	})
	stopping.Wait()
	for _, p := range stopped {
		b.CPU += p.exit.CPU
	}
}

// Close returns when all of the batch's processes, and all that they started, are gone.
func (b *Batch) Close() {
	for _, s := range b.seats {
		if s != nil && s.process.line != nil { // of a game that could not start
			s.hangUp(false)
		}
	}
	b.retire(func(*process) bool { return true })
	if b.reserved > 0 {
		b.host.budget.Release(b.reserved)
		b.reserved = 0
	}
}
