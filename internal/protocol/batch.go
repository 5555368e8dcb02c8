package protocol

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/agon/agon/internal/input"
)

// Usage is the time that the programs of a batch took.
type Usage struct {
	// Moves counts their answers, which took Thinking in all and Slowest at most.
	Moves             int
	Thinking, Slowest time.Duration
	// Start is the longest wait for one to be ready.
	Start time.Duration
	// CPU counts only processes that have ended.
	CPU time.Duration
}

// A Batch is the processes that serve some games in a row. It is for one goroutine.
type Batch struct {
	Usage

	host     *Host
	ctx      context.Context
	family   string
	reserved int64
	running  []*process // the longest unused first
	seats    []*Seat
}

// Open waits until the budget allows this many processes, or as many as it ever
// could. Taking them all at once is what keeps batches from deadlock.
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
	b.stopProcesses(func(p *process) bool { return p.err != nil || b.host.Fresh })
	b.seats = make([]*Seat, len(programs))
	var busy, started []*process
	for i, program := range programs {
		if program == nil {
			continue
		}
		isOfProgram := func(p *process) bool { return p.program == program }
		shared := slices.IndexFunc(busy, isOfProgram)
		idle := slices.IndexFunc(b.running, isOfProgram)
		var p *process
		switch {
		case program.Failure != nil:
			p = &process{err: program.Failure}
		case program.isLive():
			p = b.connect(program)
		case program.source == nil:
			p = b.host.attachParent(b.ctx, program, b.family)
		case shared >= 0 && b.host.Share:
			p = busy[shared]
		case idle >= 0:
			p = b.running[idle]
			b.running = slices.Delete(b.running, idle, idle+1)
			busy = append(busy, p)
		default:
			p = b.host.newProcess(b.ctx, program)
			busy = append(busy, p)
			started = append(started, p)
		}
		b.seats[i] = b.newSeat(p)
	}
	// Idle processes make way for the new ones, so that the batch stays within what it reserved.
	excess := len(b.running) + len(busy) - int(b.reserved)
	surplus := slices.Clone(b.running[:max(0, min(len(b.running), excess))])
	b.stopProcesses(func(p *process) bool { return slices.Contains(surplus, p) })
	b.running = append(b.running, busy...)
	if err := b.start(started); err != nil {
		return nil, err
	}
	return b.seats, b.ctx.Err()
}

func (b *Batch) newSeat(p *process) *Seat {
	return &Seat{process: p, batch: b, bank: b.host.Bank(), gameTimeLeft: b.host.GameTimeout}
}

// start starts some processes, and waits until each is ready or has faulted.
func (b *Batch) start(processes []*process) error {
	for _, p := range processes {
		if !b.needsCopy(p) {
			continue
		}
		copied, err := p.executable.Copy(b.ctx)
		if err != nil {
			return err
		}
		p.executable = copied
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

// needsCopy reports whether a process must be kept from writing to the agent's real folder.
// A sandbox sees to that itself, and in a single game it matters only if another seat has that folder.
func (b *Batch) needsCopy(p *process) bool {
	if b.host.Sandbox {
		return false
	}
	return !b.host.isSingleGame() || slices.ContainsFunc(b.running, func(other *process) bool {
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
func (b *Batch) Renew() { b.stopProcesses(func(*process) bool { return true }) }

// stopProcesses stops some of the processes, all at once.
func (b *Batch) stopProcesses(which func(*process) bool) {
	if len(b.running) == 0 {
		return
	}
	var stopping sync.WaitGroup
	var stopped []*process
	for _, p := range b.running {
		if which(p) {
			stopped = append(stopped, p)
			stopping.Go(p.stop)
		}
	}
	stopping.Wait()
	b.running = slices.DeleteFunc(b.running, func(p *process) bool { return slices.Contains(stopped, p) })
	for _, p := range stopped {
		b.CPU += p.exit.CPU
		if b.host.isSingleGame() {
			if err := p.executable.KeepWrites(); err != nil {
				b.host.Note("warning: not all that " + p.program.Name + " wrote is kept: " + input.Line(err.Error()))
			}
		}
		p.executable.Remove()
	}
}

// Close returns when all of the batch's processes, and all that they started, are gone.
func (b *Batch) Close() {
	for _, s := range b.seats {
		if s != nil && s.process.line != nil { // of a game that could not start
			s.closeLine(false)
		}
	}
	b.Renew()
	if b.reserved > 0 {
		b.host.budget.Release(b.reserved)
		b.reserved = 0
	}
}
