package tournament

import (
	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/protocol"
)

// A Block is consecutive repeats of one lane, with what is needed to play them.
type Block struct {
	experiment.Batch
	// Processes serve the outside programs among the entrants.
	Processes *protocol.Batch
	// Summed says that the games are only added up, so one result may stand for many that are sure to be the same.
	Summed bool
	// strikes is nil if nobody is ever retired.
	strikes *blockStrikes
}

// Retired reports whether an entrant must forfeit the next game.
func (b *Block) Retired(entrant int) bool {
	if b.strikes == nil {
		return false
	}
	count := b.strikes.of(entrant)
	return count.before+count.added >= b.strikes.tracker.limit
}

// Faulted counts a fault towards an entrant's retirement. One at the end of a game does not count, and nor does nil.
func (b *Block) Faulted(entrant int, f *fault.Error) {
	if b.strikes != nil && f.Forfeits() {
		b.strikes.of(entrant).added++
	}
}
