package experiment

import (
	"context"
	"math/big"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/automaton"
	"github.com/agon/agon/internal/exact"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/nature"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
)

// A tournament computes expected payoffs only for its intervals, and so only where that is quick.
const (
	// quickWork bounds the rounds times the pairs of states of two machines, between the next two.
	quickWork        = 50_000
	leastQuickStates = 32
	mostQuickStates  = 512
	// mostComputedEntrants bounds the field. In a larger one, a standing rests on thousands of matches.
	mostComputedEntrants = 100
)

// An expectation holds a seating's true mean payoffs a round. It is stored.
type expectation struct {
	Row    float64 `json:"row"`
	Column float64 `json:"column"`
}

// expected returns nil if the expectation would be slow to find, or if the seating is already known to be certain.
func (l *league) expected(ctx context.Context, f fixture) (*expectation, error) {
	if f.seatings[f.seating].certain || len(l.agents) > mostComputedEntrants {
		return nil, nil
	}
	row, column := f.seated(f.seating)
	cell, err := l.exactCell(ctx, row, column)
	if !cell.exact {
		return nil, err
	}
	return &expectation{cell.mean[game.Row], cell.mean[game.Column]}, nil
}

// exactCell finds a seating's payoffs without sampling. The cell is not exact if that cannot be done.
func (l *league) exactCell(ctx context.Context, row, column int) (payoffCell, error) {
	a, b := l.agents[row].tables[game.Row], l.agents[column].tables[game.Column]
	if a == nil || b == nil {
		return playCertain(ctx, l.selfMatch, l.nature, l.agents[row], l.agents[column])
	}
	totals, err := l.model.Totals(ctx, a, b, l.Rounds, nil)
	if input.IsBad(err) { // The machines are too large.
		return playCertain(ctx, l.selfMatch, l.nature, l.agents[row], l.agents[column])
	} else if err != nil {
		return payoffCell{}, err
	}
	return payoffCell{mean: [2]float64{totals[0] / float64(l.Rounds), totals[1] / float64(l.Rounds)}, exact: true}, nil
}

// playCertain plays one match. If no random number had a part in it, every match
// is the same, and the cell is exact. Nothing shows that of an outside program.
func playCertain(ctx context.Context, match *repeated.Match, n *nature.Nature, row, column *agent) (cell payoffCell, _ error) {
	if !n.Dist.Certain() || row.program != nil || column.program != nil {
		return cell, nil
	}
	a, b := withoutChance{row.roles[game.Row](nil)}, withoutChance{column.roles[game.Column](nil)}
	result, err := match.Play(ctx, random.Seed{}, a, b)
	if err != nil || result.Faults != [2]*fault.Error{} {
		return cell, err
	}
	for role, score := range result.Scores {
		cell.fraction[role] = new(big.Rat).Quo(score, big.NewRat(int64(result.Rounds), 1))
		cell.mean[role] = exact.Float(cell.fraction[role])
	}
	cell.exact = true
	return cell, nil
}

// withoutChance ends a match, by an illegal move, as soon as its agent leaves a choice to chance.
type withoutChance struct{ agent repeated.Agent }

func (w withoutChance) Act(v *repeated.View) int {
	before := *v.Random()
	action := w.agent.Act(v)
	drew := *v.Random() != before
	if automaton.TableOf(w.agent) != nil { // A machine draws in every round, needed or not.
		drew = automaton.Mixed(w.agent, v.Type())
	}
	if drew {
		return -1
	}
	return action
}
