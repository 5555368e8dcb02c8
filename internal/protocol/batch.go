package protocol

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/agon/agon/internal/input"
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
		b.seats[i] = b.newSeat(nil)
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
	if err := b.start(started); err != nil {
		return nil, err
	}
	return b.seats, b.ctx.Err()
}

func (b *Batch) newSeat(p *process) *Seat {
	return &Seat{process: p, batch: b, bank: b.host.Bank(), allowance: b.host.GameTimeout}
}

// start starts some processes, and waits until each is ready or has faulted.
func (b *Batch) start(processes []*process) (err error) {
	for _, p := range processes {
		if !b.needsWorkdir(p) {
			continue
		}
		p.workdir, err = p.program.source.NewWorkdir(b.ctx)
		if err != nil {
			return err
		}
	}
	began := time.Now()
	for _, p := range processes {
		if err := p.start(); err != nil {
			return err
		}
	}
	var greeting sync.WaitGroup
	for _, p := range processes {
		greeting.Go(func() { p.greet(b.family) })
	}
	greeting.Wait()
	b.Start = max(b.Start, time.Since(began))
	return nil
}

// single reports whether the batch is for one game, whose author sees what the programs print and write.
func (b *Batch) single() bool { return b.host.Echo != nil }

// needsWorkdir reports whether a process must be kept from writing to the agent's real folder.
// A sandbox sees to that itself, and in a single game it matters only if another seat has that folder.
func (b *Batch) needsWorkdir(p *process) bool {
	if b.host.Sandbox {
		return false
	}
	return !b.single() || slices.ContainsFunc(b.live, func(other *process) bool {
		return other != p && other.program.source.Dir() == p.program.source.Dir()
	})
}

// Remembers reports whether a game of these programs may depend on earlier games of the batch,
// and those can be played again. A laptop's games cannot. A built-in's program is nil.
func (b *Batch) Remembers(programs []*Program) bool {
	local := slices.ContainsFunc(programs, func(p *Program) bool { return p != nil && p.source != nil })
	live := slices.ContainsFunc(programs, func(p *Program) bool { return p != nil && p.isLive() })
	return local && !live && !b.host.Fresh
}

// Renew stops all the processes, so that the next game gets new ones.
func (b *Batch) Renew() { b.retire(func(*process) bool { return true }) }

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
		if b.single() {
			if err := p.workdir.KeepWrites(); err != nil {
				b.host.Note("warning: not all that " + p.program.Name + " wrote is kept: " + input.Line(err.Error()))
			}
		}
		p.workdir.Remove()
	}
}

// Close returns when all of the batch's processes, and all that they started, are gone.
func (b *Batch) Close() {
	for _, s := range b.seats {
		if s != nil && s.process.line != nil { // of a game that could not start
			s.hangUp(false)
		}
	}
	b.Renew()
	if b.reserved > 0 {
		b.host.budget.Release(b.reserved)
		b.reserved = 0
	}
}
