package tournament

import (
	"cmp"
	"context"
	"math"
	"sync/atomic"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/internal/setting"
)

// RunOptions say how to play a whole tournament at once, with nothing stored.
type RunOptions[R any] struct {
	Entrants, Lanes int
	Repeats         int64
	// BlockSize is the repeats in one block. With outside programs it must be a multiple of [ProcessGames].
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
func (d *Driver[R]) Run(ctx context.Context, options RunOptions[R]) (retired []bool, err error) {
	if err := d.Programs.TryAll(ctx); err != nil {
		return nil, err
	}
	tracker := &retirementTracker{cmp.Or(int64(options.RetireAfter), math.MaxInt64), make([]atomic.Int64, options.Entrants)}
	lanes := int64(options.Lanes)
	blocks := (options.Repeats + options.BlockSize - 1) / options.BlockSize
	type played struct {
		subtotal Subtotal[R]
		block    *Block
	}
	play := func(ctx context.Context, block int64, progress experiment.Monitor) (played, error) {
		first := block / lanes * options.BlockSize
		batch := experiment.Batch{Lane: int(block % lanes), First: first, Count: min(options.BlockSize, options.Repeats-first)}
		p := played{options.NewSubtotal(batch.Lane), &Block{Batch: batch, Summed: true, tracker: tracker}}
		return p, d.sumBlock(ctx, p.block, p.subtotal, progress)
	}
	d.rt.Monitor.Begin(lanes*options.Repeats, options.Unit)
	err = parallel.Ordered(ctx, d.Programs.threads, lanes*blocks,
		func(ctx context.Context, _ int, block int64) (played, error) { return play(ctx, block, d.rt.Monitor) },
		func(block int64, p played) (err error) {
			if tracker.isOutdated(p.block) {
				p, err = play(ctx, block, experiment.Silent{})
			}
			if err != nil {
				return err
			}
			tracker.commit(p.block)
			p.subtotal.Merge()
			return nil
		})
	return tracker.listRetired(), err
}

// sumBlock tells of its progress some dozens of times, since a game can take less time than telling does.
func (d *Driver[R]) sumBlock(ctx context.Context, b *Block, subtotal Subtotal[R], progress experiment.Monitor) error {
	step, told, end := 1+b.Count/64, b.First, b.First+b.Count
	err := d.playBlock(ctx, b, func(repeat int64, result *R) error {
		subtotal.Add(repeat, result)
		if repeat+1-told >= step {
			progress.Advance(repeat + 1 - told)
			told = repeat + 1
		}
		return nil
	})
	if err == nil {
		progress.Advance(end - told)
	}
	return err
}

// DefaultRetireAfter is the faults after which a command retires an entrant, unless it is told otherwise.
const DefaultRetireAfter = 10

// RetireAfterSetting is for [RunOptions.RetireAfter].
func RetireAfterSetting(v *int) *setting.Setting {
	return setting.Int(v, "retire-after", 0, math.MaxInt32, "faults after which an entrant forfeits its remaining games; 0 for never").AsMinor()
}

// A retirementTracker retires entrants that keep faulting, exactly as if the blocks were
// played one by one in the order of the schedule.
//
// A block starts from the counts committed so far, which may lack those of earlier
// blocks that are still being played. If that proves to have mattered, it is played again.
type retirementTracker struct {
	limit int64
	// strikes counts each entrant's faults that lead to retirement.
	strikes []atomic.Int64
}

// A strikeCount is an entrant's strikes as a block first read them, and those that the block has added.
type strikeCount struct{ before, added int64 }

func (b *Block) strikesOf(entrant int) *strikeCount {
	if b.strikes == nil {
		b.strikes = map[int]*strikeCount{}
	}
	if b.strikes[entrant] == nil {
		b.strikes[entrant] = &strikeCount{before: b.tracker.strikes[entrant].Load()}
	}
	return b.strikes[entrant]
}

// Retired reports whether an entrant must forfeit the next game.
func (b *Block) Retired(entrant int) bool {
	if b.tracker == nil {
		return false
	}
	count := b.strikesOf(entrant)
	return count.before+count.added >= b.tracker.limit
}

// Faulted counts a fault towards an entrant's retirement. One at the end of a game does not count, and nor does nil.
func (b *Block) Faulted(entrant int, f *fault.Error) {
	if b.tracker != nil && f.Forfeits() {
		b.strikesOf(entrant).added++
	}
}

// isOutdated reports whether a block may have let an entrant play that earlier blocks have since retired.
func (t *retirementTracker) isOutdated(b *Block) bool {
	for entrant, count := range b.strikes {
		actual := t.strikes[entrant].Load()
		if actual != count.before && count.before < t.limit && actual+count.added >= t.limit {
			return true
		}
	}
	return false
}

func (t *retirementTracker) commit(b *Block) {
	for entrant, count := range b.strikes {
		t.strikes[entrant].Add(count.added)
	}
}

func (t *retirementTracker) listRetired() []bool {
	retired := make([]bool, len(t.strikes))
	for entrant := range retired {
		retired[entrant] = t.strikes[entrant].Load() >= t.limit
	}
	return retired
}
