// Package markov computes what two machines expect to score, with no sampling.
//
// The pair of states is a Markov chain. Its arithmetic is in float64, with no
// subtraction and no fused operation, so it is accurate and the same on every CPU.
package markov

import (
	"cmp"
	"context"
	"math/big"
	"slices"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
)

// Limits on a chain, which keep it within about a gigabyte.
const (
	maxStates = 1 << 21
	maxEdges  = 1 << 25
)

// A Model is a game with its noise. It is safe for concurrent use.
type Model struct {
	// MaxStates bounds a chain. Past it, the error is bad input.
	MaxStates int

	game        *game.Game
	types       [2][]float64
	kept, noise float64
}

// NewModel returns the model of a game with this probability of noise.
func NewModel(g *game.Game, noise *big.Rat) *Model {
	m := &Model{MaxStates: maxStates, game: g, kept: num.Float(new(big.Rat).Sub(big.NewRat(1, 1), noise)), noise: num.Float(noise)}
	for role := range m.types {
		for t := range g.NumTypes(game.Role(role)) {
			m.types[role] = append(m.types[role], num.Float(g.TypeProbability(game.Role(role), t)))
		}
	}
	return m
}

// A move is a type and an action as played, with the probability of both.
type move struct {
	ownType, action int
	p               float64
}

// appendMoves lists what a machine may do in a state.
func (m *Model) appendMoves(moves []move, t *fsm.Table, role game.Role, state int) []move {
	actions := m.game.NumActions(role)
	for ownType, ofType := range m.types[role] {
		choice := t.Choices[state*len(m.types[role])+ownType]
		for action := range actions {
			chosen, other := 0.0, 1.0
			if choice < 0 {
				chosen, other = t.Mixes[^choice].Floats[action], 0
				for i, p := range t.Mixes[^choice].Floats {
					if i != action {
						other += p
					}
				}
			} else if int(choice) == action {
				chosen, other = 1, 0
			}
			if actions > 1 {
				chosen = float64(chosen*m.kept) + float64(other*m.noise)/float64(actions-1)
			}
			if p := ofType * chosen; p > 0 {
				moves = append(moves, move{ownType, action, p})
			}
		}
	}
	return moves
}

// An edge is a transition to a state, with its probability.
type edge struct {
	to int32
	p  float64
}

// A chain is a Markov chain whose states pay rewards. It starts in state 0.
type chain struct {
	// edges holds each state's edges, in order of where they lead.
	edges   [][]edge
	rewards [][2]float64
	size    int // of all the edges
}

// explore builds the chain as far as a match of this many rounds can reach.
func (m *Model) explore(ctx context.Context, row, column *fsm.Table, rounds int) (*chain, error) {
	c, side := &chain{}, m.game.Side(game.Row)
	pairs := [][2]int32{{int32(row.Start), int32(column.Start)}}
	numbers := map[[2]int32]int32{pairs[0]: 0}
	var moves [2][]move
	var edges, store []edge
	for i, round, roundEnd := 0, 1, 1; i < len(pairs); i++ {
		if i == roundEnd {
			round, roundEnd = round+1, len(pairs)
		}
		if i%256 == 255 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		at, reward := pairs[i], [2]float64{}
		moves[0], moves[1] = m.appendMoves(moves[0][:0], row, game.Row, int(at[0])), m.appendMoves(moves[1][:0], column, game.Column, int(at[1]))
		edges = edges[:0]
		for _, a := range moves[0] {
			for _, b := range moves[1] {
				o, p := game.Outcome{Actions: [2]int{a.action, b.action}, Types: [2]int{a.ownType, b.ownType}}, float64(a.p*b.p)
				reward[0] += float64(p * side.Payoff(o.Play(game.Row)))
				reward[1] += float64(p * side.OpponentPayoff(o.Play(game.Row)))
				if round == rounds {
					continue
				}
				next := [2]int32{int32(row.After(int(at[0]), o.Play(game.Row))), int32(column.After(int(at[1]), o.Play(game.Column)))}
				to, known := numbers[next]
				if !known {
					to = int32(len(pairs))
					numbers[next] = to
					pairs = append(pairs, next)
				}
				edges = append(edges, edge{to, p})
			}
		}
		edges = combine(edges)
		if len(store)+len(edges) > cap(store) {
			store = make([]edge, 0, max(len(edges), min(64+c.size, 1<<16)))
		}
		store = append(store, edges...)
		c.edges, c.rewards = append(c.edges, slices.Clip(store[len(store)-len(edges):])), append(c.rewards, reward)
		c.size += len(edges)
		if len(pairs) > m.MaxStates || c.size > maxEdges {
			return nil, input.Errorf("the two machines together are past the limit of %d pairs of states or %d transitions; minimize them, or play a tournament", m.MaxStates, maxEdges)
		}
	}
	return c, nil
}

// combine sorts edges, and adds up those that lead to the same state.
func combine(edges []edge) []edge {
	slices.SortStableFunc(edges, func(a, b edge) int { return cmp.Compare(a.to, b.to) })
	combined := edges[:0]
	for _, e := range edges {
		if last := len(combined) - 1; last >= 0 && combined[last].to == e.to {
			combined[last].p += e.p
		} else {
			combined = append(combined, e)
		}
	}
	return combined
}
