// Package tournament plays many games among some entrants, whatever the game.
//
// A family supplies a [Schedule], which knows its lanes and can play their games.
// The [Driver] does the rest: it builds and starts outside programs, spreads the
// games over threads, and retires entrants that keep faulting. The same driver
// serves a command that prints standings, and a sweep or a class that stores each game.
//
// A family's [Format] reads stored games back, as [Standings] or move by move,
// and makes the trials of a [Check].
package tournament

import (
	"context"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/protocol"
)

// ProcessGames is the most games that one process serves. They are repeats of one lane, from
// a multiple of this on, so what an agent carries between games is the same in every run.
const ProcessGames = 25

// A Schedule is a family's part of a tournament. R is the result of one game.
// It must be safe for concurrent use.
type Schedule[R any] interface {
	Jobs() experiment.JobGrid
	Needs(experiment.Batch) Needs
	// Play plays a block's games in order, and passes each result to done, which must not keep the pointer.
	Play(ctx context.Context, b *Block, done func(repeat int64, result *R) error) error
	// Outcome returns a game as it is stored.
	Outcome(result *R) experiment.Outcome
}

// Needs says which outside programs some games of one lane call for.
type Needs struct {
	// Seats holds the program in each seat of each game, or nil for an entrant in this process.
	// Games that seat the same entrants need be listed only once.
	Seats []*protocol.Program
	// Processes is the most that are of use at once.
	Processes int
}

// A Block is consecutive repeats of one lane, with what is needed to play them.
type Block struct {
	experiment.Batch
	// Processes serve the outside programs among the entrants.
	Processes *protocol.Batch
	// Summed says that the games are only added up, so one result may stand for many that are sure to be the same.
	Summed bool
	// tracker is nil if nobody is ever retired. strikes holds the counts of the entrants that the block has asked about.
	tracker *retirementTracker
	strikes map[int]*strikeCount
}

// A Setup is what the driver must know of a whole tournament.
type Setup struct {
	Family string
	Limits protocol.Options
	// Programs holds the outside entrants, and may hold nil for the others.
	Programs []*protocol.Program
	// MostProcesses is the most that any one game needs.
	MostProcesses int
}

// A Driver plays a schedule. It is an [experiment.Plan] and a [LivePlan].
type Driver[R any] struct {
	Schedule[R]
	rt       experiment.Runtime
	Programs *Programs
}

// NewDriver returns a driver. It builds no program until a game needs one.
func NewDriver[R any](rt experiment.Runtime, s Schedule[R], setup Setup) *Driver[R] {
	return &Driver[R]{s, rt, NewPrograms(rt, setup)}
}

// Play plays a batch to be stored. It retires nobody, since no stored job may depend on another.
func (d *Driver[R]) Play(ctx context.Context, b experiment.Batch, done func(experiment.Outcome) error) error {
	return d.playBlock(ctx, &Block{Batch: b}, func(repeat int64, result *R) error {
		outcome := d.Outcome(result)
		outcome.Repeat = repeat
		return done(outcome)
	})
}

// playBlock gives programs new processes at each multiple of ProcessGames. If a block
// begins between two multiples, the earlier games are played again, and their results dropped.
func (d *Driver[R]) playBlock(ctx context.Context, b *Block, done func(repeat int64, result *R) error) (err error) {
	first, end := b.First, b.First+b.Count
	aligned := first - first%ProcessGames
	var needs Needs
	if d.Programs.setup.Programs != nil {
		needs = d.Needs(experiment.Batch{Lane: b.Lane, First: aligned, Count: end - aligned})
	}
	b.Processes, err = d.Programs.Open(ctx, needs)
	if err != nil {
		return err
	}
	defer b.Processes.Close()
	if needs.Processes == 0 {
		return d.Schedule.Play(ctx, b, done)
	}
	if b.Processes.Remembers(needs.Seats) {
		b.First = aligned
	}
	for ; b.First < end; b.First += b.Count {
		b.Count = min(end-b.First, ProcessGames-b.First%ProcessGames)
		b.Processes.Renew()
		err := d.Schedule.Play(ctx, b, func(repeat int64, result *R) error {
			if repeat < first {
				return nil
			}
			return done(repeat, result)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// A LivePlan is a plan that can say what a job needs, so that it is started only when its laptops have room.
type LivePlan interface {
	Demand(ctx context.Context, lane int, repeat int64) (protocol.Demand, error)
}

// Demand makes Driver a [LivePlan].
func (d *Driver[R]) Demand(ctx context.Context, lane int, repeat int64) (protocol.Demand, error) {
	if err := d.Programs.build(ctx); err != nil {
		return protocol.Demand{}, err
	}
	needs := d.Needs(experiment.Batch{Lane: lane, First: repeat, Count: 1})
	return d.Programs.host.Demand(needs.Seats, needs.Processes), nil
}
