// Package matchrand holds what a match takes from the game and its rules, and no
// agent controls: the draw of types and noise, and the payoffs as whole numbers.
package matchrand

import (
	"math/big"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/num"
)

// The streams of a match's seed.
const (
	ChanceStream = 0 // for types and noise
	AgentStream  = 1 // plus the agent's role
	NumStreams   = 3
)

// An Event is the types and noise of one round, by role.
type Event struct {
	Types [2]uint16
	// Shifts moves each choice this many places along the list of actions, round the end.
	Shifts [2]uint16
}

// A Model holds the chance events and the payoffs of a game's matches. It is immutable, and safe to share.
type Model struct {
	Game *game.Game
	// Dist picks an index into Events. One draw decides a whole round, which
	// is what lets a pair of machines be tabulated.
	Dist   *Dist
	Events []Event
	// Payoffs holds each outcome's payoffs times the game's denominator.
	Payoffs [][2]*big.Int
	// Small holds the same if the sum of a match's totals cannot overflow, and is nil otherwise.
	Small [][2]int64
	// Lowest and Highest are the extremes of Payoffs.
	Lowest, Highest *big.Int
	// Range holds the same two unscaled.
	Range   [2]float64
	actions [2]int
}

// NewModel returns the model of matches of this many rounds.
func NewModel(g *game.Game, rounds int, noise *big.Rat) *Model {
	m := &Model{Game: g, actions: [2]int{g.NumActions(game.Row), g.NumActions(game.Column)}}
	m.tabulateEvents(noise)
	m.scalePayoffs(rounds)
	return m
}

// tabulateEvents numbers events like outcomes, with shifts in place of actions.
// Types come first, so a seed gives the same types at any noise.
func (m *Model) tabulateEvents(noise *big.Rat) {
	g := m.Game
	var types, shifts [2][]*big.Int
	for _, r := range []game.Role{game.Row, game.Column} {
		var ofType []*big.Rat
		for t := range g.NumTypes(r) {
			ofType = append(ofType, g.TypeProbability(r, t))
		}
		one := big.NewRat(1, 1)
		ofShift := []*big.Rat{one}
		if others := m.actions[r] - 1; others > 0 {
			one.Sub(one, noise)
			for range others {
				ofShift = append(ofShift, new(big.Rat).Quo(noise, big.NewRat(int64(others), 1)))
			}
		}
		types[r], shifts[r] = num.Whole(ofType), num.Whole(ofShift)
	}
	m.Events = make([]Event, g.NumOutcomes())
	for i := range m.Events {
		o := g.Outcome(i)
		m.Events[i] = Event{[2]uint16{uint16(o.Types[0]), uint16(o.Types[1])}, [2]uint16{uint16(o.Actions[0]), uint16(o.Actions[1])}}
	}
	m.Dist = NewDist(len(m.Events), func(i int) *big.Int {
		e := m.Events[i]
		w := new(big.Int).Mul(types[0][e.Types[0]], types[1][e.Types[1]])
		return w.Mul(w, shifts[0][e.Shifts[0]]).Mul(w, shifts[1][e.Shifts[1]])
	})
}

func (m *Model) scalePayoffs(rounds int) {
	g, unit := m.Game, m.Game.Denominator()
	m.Payoffs, m.Small = make([][2]*big.Int, g.NumOutcomes()), make([][2]int64, g.NumOutcomes())
	most, fits := big.NewInt(1<<61/int64(rounds)), true
	for i := range m.Payoffs {
		for role := range 2 {
			p := num.Scale(g.Payoff(game.Role(role), g.Outcome(i)), unit)
			m.Payoffs[i][role], m.Small[i][role] = p, p.Int64()
			fits = fits && p.CmpAbs(most) <= 0
			if m.Lowest == nil || p.Cmp(m.Lowest) < 0 {
				m.Lowest = p
			}
			if m.Highest == nil || p.Cmp(m.Highest) > 0 {
				m.Highest = p
			}
		}
	}
	m.Range = [2]float64{num.Float(new(big.Rat).SetFrac(m.Lowest, unit)), num.Float(new(big.Rat).SetFrac(m.Highest, unit))}
	if !fits {
		m.Small = nil
	}
}

// Draw returns the event of a draw.
func (m *Model) Draw(draw uint64) Event { return m.Events[m.Dist.Pick(draw)] }

// Outcome returns what happens when the agents choose these actions.
func (m *Model) Outcome(e Event, chosen [2]int) game.Outcome {
	o := game.Outcome{Types: [2]int{int(e.Types[0]), int(e.Types[1])}}
	for role, action := range chosen {
		action += int(e.Shifts[role])
		if action >= m.actions[role] {
			action -= m.actions[role]
		}
		o.Actions[role] = action
	}
	return o
}
