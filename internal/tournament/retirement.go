package tournament

import (
	"cmp"
	"math"
	"sync/atomic"

	"github.com/agon/agon/internal/setting"
)

// DefaultRetireAfter is the faults after which a command retires an entrant, unless it is told otherwise.
const DefaultRetireAfter = 10

// RetireAfterSetting is for [Run.RetireAfter].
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

func newRetirementTracker(entrants, retireAfter int) *retirementTracker {
	return &retirementTracker{cmp.Or(int64(retireAfter), math.MaxInt64), make([]atomic.Int64, entrants)}
}

// blockStrikes holds the counts of the entrants that one block has asked about.
type blockStrikes struct {
	tracker *retirementTracker
	counts  map[int]*strikeCount
}

// A strikeCount is an entrant's strikes as a block first read them, and those that the block has added.
type strikeCount struct{ before, added int64 }

func (s *blockStrikes) of(entrant int) *strikeCount {
	if s.counts == nil {
		s.counts = map[int]*strikeCount{}
	}
	if s.counts[entrant] == nil {
		s.counts[entrant] = &strikeCount{before: s.tracker.strikes[entrant].Load()}
	}
	return s.counts[entrant]
}

// isOutdated reports whether a block may have let an entrant play that earlier blocks have since retired.
func (t *retirementTracker) isOutdated(block *blockStrikes) bool {
	for entrant, count := range block.counts {
		actual := t.strikes[entrant].Load()
		if actual != count.before && count.before < t.limit && actual+count.added >= t.limit {
			return true
		}
	}
	return false
}

func (t *retirementTracker) commit(block *blockStrikes) {
	for entrant, count := range block.counts {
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
