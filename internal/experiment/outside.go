package experiment

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/agon/agon/internal/protocol"
)

// ProcessGames is the most games that one process serves. They are repeats of one lane, from
// a multiple of this on, so what an agent carries between games is the same in every run.
const ProcessGames = 25

// batchGames is how many games of gather make one job of a tournament.
const batchGames = 2 * ProcessGames

// playRepeats plays a batch's repeats in order, with new processes at each multiple of ProcessGames.
// If it begins between two, it first plays the earlier games again, and drops their outcomes.
func playRepeats[T any](b Batch, processes *protocol.Batch, programs []*protocol.Program,
	play func(repeat int64) (T, error), done func(repeat int64, outcome T) error,
) error {
	first := b.First
	if processes.Remembers(programs) {
		first -= first % ProcessGames
	}
	for repeat := first; repeat < b.First+b.Count; repeat++ {
		if repeat%ProcessGames == 0 {
			processes.Renew()
		}
		outcome, err := play(repeat)
		if err == nil && repeat >= b.First {
			err = done(repeat, outcome)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// distinct returns each program among some seats once.
func distinct(seats []*protocol.Program) []*protocol.Program {
	var programs []*protocol.Program
	for _, p := range seats {
		if p != nil && !slices.Contains(programs, p) {
			programs = append(programs, p)
		}
	}
	return programs
}

func newHost(rt Runtime, options protocol.Options) *protocol.Host {
	return &protocol.Host{Options: options, Note: rt.Monitor.Note, Stdio: rt.Stdio, Laptops: rt.Laptops}
}

// openGame returns the batch for a single game, whose programs' prints are passed on.
func openGame(ctx context.Context, rt Runtime, options protocol.Options, family string, seats []*protocol.Program) (*protocol.Batch, error) {
	host := newHost(rt, options)
	host.Echo = rt.Monitor.Note
	if err := host.Enter(ctx, distinct(seats), host.Processes(seats), rt.Threads); err != nil {
		return nil, err
	}
	return host.Open(ctx, family, host.Processes(seats))
}

// echoed reports whether openGame will have passed on the log of a program's fault.
func echoed(p *protocol.Program) bool { return p != nil && p.Failure == nil }

// openTournament returns the host for many games of up to this many processes, with every program tried.
func openTournament(ctx context.Context, rt *Runtime, options protocol.Options, family string, entrants []*protocol.Program, processes int) (*protocol.Host, error) {
	t, err := newTroupe(ctx, rt, options, family, entrants, processes)
	if err != nil {
		return nil, err
	}
	return t.Host, t.try(ctx, entrants)
}

// A troupe is a tournament's programs, built. Each is tried before its first game and no
// sooner, since a study that lacks only one entrant's games may need few of the others.
type troupe struct {
	*protocol.Host
	family  string
	threads int
	tried   map[*protocol.Program]*lazy[bool]
}

func newTroupe(ctx context.Context, rt *Runtime, options protocol.Options, family string, entrants []*protocol.Program, processes int) (*troupe, error) {
	if rt.Stdio != nil {
		rt.Threads = 1 // there is one connection to the parent
	}
	t := &troupe{Host: newHost(*rt, options), family: family, threads: max(1, rt.Threads), tried: map[*protocol.Program]*lazy[bool]{}}
	t.Lenient = true
	programs := distinct(entrants)
	for _, p := range programs {
		t.tried[p] = new(lazy[bool])
	}
	return t, t.Enter(ctx, programs, processes, t.threads)
}

// try starts those of some seats' programs that have not been tried. It tells of
// any that cannot play, since standings have no room for why.
func (t *troupe) try(ctx context.Context, seats []*protocol.Program) error {
	programs := distinct(seats)
	if programs == nil {
		return nil
	}
	failed := make([]bool, len(programs))
	tries, ctx := errgroup.WithContext(ctx)
	tries.SetLimit(t.threads)
	for i, p := range programs {
		tries.Go(func() error {
			_, err := t.tried[p].get(func() (bool, error) {
				err := t.Try(ctx, programs[i:i+1], t.family, 1)
				failed[i] = err == nil && p.Failure != nil
				return true, err
			})
			return err
		})
	}
	err := tries.Wait()
	for i, p := range programs {
		if failed[i] {
			t.Note("warning: " + blame(p.Name, p.Failure, "", false).Error())
		}
	}
	return err
}
