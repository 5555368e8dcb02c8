package fsm

import (
	"math"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/matchrand"
)

// maxContender bounds the entries of a contender's table.
const maxContender = 1 << 22

// An Arena holds what all matches between machines share, under one set of rules.
type Arena struct {
	model  *matchrand.Model
	rounds int
	events *matchrand.Classes
	// packed holds each outcome's payoffs in one word, or is nil if a batch's sums might not fit.
	packed []int64
}

// NewArena returns nil for a game that is too large to tabulate, or whose totals need more than 64 bits.
func NewArena(m *matchrand.Model, rounds int) *Arena {
	a := &Arena{model: m, rounds: rounds, events: matchrand.Classify(m.Dist)}
	if m.Small == nil || a.events == nil {
		return nil
	}
	if max(m.Lowest.BitLen(), m.Highest.BitLen())+batchBits < 32 {
		for _, p := range m.Small {
			a.packed = append(a.packed, p[0]<<32+p[1])
		}
	}
	return a
}

func unpack(sum int64) (row, column int64) {
	column = int64(int32(sum))
	return (sum - column) >> 32, column
}

// A Contender is a table laid out for one seat of an arena. Each state has a
// row, in two parts. The first gives the offset of the next state's row for
// each outcome. The second gives, for each class of the match's draw and of the
// machine's own, this seat's share of the outcome's index.
type Contender struct {
	rows         []uint32
	start, width int
	draws        *matchrand.Classes
}

// Contender returns nil if there is no arena, or if the table would be too large.
func (a *Arena) Contender(t *Table, seat game.Role) *Contender {
	dists := make([]*matchrand.Dist, len(t.Mixes))
	for i, mix := range t.Mixes {
		dists[i] = mix.dist
	}
	c := &Contender{draws: matchrand.Classify(dists...)}
	if a == nil || c.draws == nil {
		return nil
	}
	g := a.model.Game
	c.width = g.NumOutcomes() + a.events.Len()*c.draws.Len()
	if c.width > min(math.MaxUint16, maxContender/len(t.States)) {
		return nil
	}
	c.start, c.rows = t.Start*c.width, make([]uint32, 0, len(t.States)*c.width)
	for state := range t.States {
		for outcome := range g.NumOutcomes() {
			c.rows = append(c.rows, uint32(t.After(state, g.Outcome(outcome).Play(seat))*c.width))
		}
		for class := range a.events.Len() {
			event := a.model.Draw(a.events.Example(class))
			for draw := range c.draws.Len() {
				var chosen [2]int
				chosen[seat] = t.choose(state, int(event.Types[seat]), c.draws.Example(draw))
				o := a.model.Outcome(event, chosen)
				o.Actions[seat.Other()], o.Types[seat.Other()] = 0, 0
				c.rows = append(c.rows, uint32(g.Index(o)))
			}
		}
	}
	return c
}

func (c *Contender) mixes() bool { return c.draws.Len() > 1 }

// Deterministic reports whether two agents are machines whose every match is the same.
func Deterministic(m *matchrand.Model, row, column *Table) bool {
	return row != nil && column != nil && len(row.Mixes)+len(column.Mixes) == 0 && m.Dist.Certain()
}
