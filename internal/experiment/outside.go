package experiment

import (
	"context"
	"slices"

	"github.com/agon/agon/internal/remote"
)

// batchGames is the most games that one process serves.
const batchGames = 50

// distinct returns each program among some seats once.
func distinct(seats []*remote.Program) []*remote.Program {
	var programs []*remote.Program
	for _, p := range seats {
		if p != nil && !slices.Contains(programs, p) {
			programs = append(programs, p)
		}
	}
	return programs
}

func newHost(rt Runtime, options remote.Options) *remote.Host {
	return &remote.Host{Options: options, Note: rt.Monitor.Note, Stdio: rt.Stdio, Laptops: rt.Laptops}
}

// openGame returns the batch for a single game, whose programs' prints are passed on.
func openGame(ctx context.Context, rt Runtime, options remote.Options, family string, seats []*remote.Program) (*remote.Batch, error) {
	host := newHost(rt, options)
	host.Echo = rt.Monitor.Note
	if err := host.Enter(ctx, distinct(seats), host.Processes(seats), rt.Threads); err != nil {
		return nil, err
	}
	return host.Open(ctx, family, host.Processes(seats))
}

// echoed reports whether openGame will have passed on the log of a program's fault.
func echoed(p *remote.Program) bool { return p != nil && p.Failure == nil }

// openTournament returns the host for many games of up to this many processes.
// It tells of any program that cannot play, since standings have no room for why.
func openTournament(ctx context.Context, rt *Runtime, options remote.Options, family string, entrants []*remote.Program, processes int) (*remote.Host, error) {
	if rt.Stdio != nil {
		rt.Threads = 1 // there is one connection to the parent
	}
	host, programs := newHost(*rt, options), distinct(entrants)
	host.Lenient = true
	if err := host.Enter(ctx, programs, processes, rt.Threads); err != nil {
		return nil, err
	}
	if err := host.Try(ctx, programs, family, rt.Threads); err != nil {
		return nil, err
	}
	for _, p := range programs {
		if p.Failure != nil {
			rt.Monitor.Note("warning: " + blame(p.Name, p.Failure, "", false).Error())
		}
	}
	return host, nil
}
