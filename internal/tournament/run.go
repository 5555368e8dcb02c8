package tournament

import (
	"context"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/parallel"
)

// A Run says how to play a whole tournament at once, with nothing stored.
type Run[R any] struct {
	Entrants, Lanes int
	Repeats         int64
	// BlockSize is the repeats in one job. With outside programs it must be a multiple of [ProcessGames].
	BlockSize int64
	// RetireAfter is the faults after which an entrant is retired, or 0 for never.
	RetireAfter int
	// Unit names the games in a line of progress, as in "matches".
	Unit string
	// NewSubtotal returns an empty subtotal for a block of one lane.
	NewSubtotal func(lane int) Subtotal[R]
}

// A Subtotal sums up one block. Many are filled at once, and then merged one by one in the order of the schedule.
type Subtotal[R any] interface {
	Add(repeat int64, result *R)
	Merge()
}

// Run plays every game, and reports which entrants were retired.
// All lanes play one block before any plays the next.
func (d *Driver[R]) Run(ctx context.Context, run Run[R]) (retired []bool, err error) {
	if err := d.TryPrograms(ctx); err != nil {
		return nil, err
	}
	tracker := newRetirementTracker(run.Entrants, run.RetireAfter)
	lanes := int64(run.Lanes)
	blocks := (run.Repeats + run.BlockSize - 1) / run.BlockSize
	type played struct {
		subtotal Subtotal[R]
		strikes  *blockStrikes
	}
	play := func(ctx context.Context, job int64, progress experiment.Monitor) (played, error) {
		first := job / lanes * run.BlockSize
		batch := experiment.Batch{Lane: int(job % lanes), First: first, Count: min(run.BlockSize, run.Repeats-first)}
		p := played{run.NewSubtotal(batch.Lane), &blockStrikes{tracker: tracker}}
		return p, d.sumBlock(ctx, Block{Batch: batch, Summed: true, strikes: p.strikes}, p.subtotal, progress)
	}
	d.rt.Monitor.Begin(lanes*run.Repeats, run.Unit)
	err = parallel.Ordered(ctx, d.programs.threads, lanes*blocks,
		func(ctx context.Context, _ int, job int64) (played, error) { return play(ctx, job, d.rt.Monitor) },
		func(job int64, p played) (err error) {
			if tracker.isOutdated(p.strikes) {
				p, err = play(ctx, job, experiment.Silent{})
			}
			if err != nil {
				return err
			}
			tracker.commit(p.strikes)
			p.subtotal.Merge()
			return nil
		})
	return tracker.listRetired(), err
}

// sumBlock tells of its progress some dozens of times, since a game can take less time than telling does.
func (d *Driver[R]) sumBlock(ctx context.Context, b Block, subtotal Subtotal[R], progress experiment.Monitor) error {
	step, told := 1+b.Count/64, b.First
	err := d.playBlock(ctx, b, func(repeat int64, result *R) error {
		subtotal.Add(repeat, result)
		if repeat+1-told >= step {
			progress.Advance(repeat + 1 - told)
			told = repeat + 1
		}
		return nil
	})
	if err == nil {
		progress.Advance(b.First + b.Count - told)
	}
	return err
}
