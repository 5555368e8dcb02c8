package repeated

import (
	"context"
	"math/big"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/internal/fsm/markov"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/matchrand"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
)

// A tournament computes expected payoffs only for its intervals, and so only where that is quick.
const (
	// quickWork bounds the rounds times the pairs of states of two machines, between the next two.
	quickWork        = 50_000
	leastQuickStates = 32
	mostQuickStates  = 512
	// mostQuickRounds bounds a match that is played to see if it has chance in it.
	mostQuickRounds = 100_000
	// mostComputedEntrants bounds the field. In a larger one, a standing rests on thousands of matches.
	mostComputedEntrants = 100
)

// findExpected notes the true means of the lanes that have chance in them, where they are quick to find.
func (run *roundRobinRun) findExpected(ctx context.Context, threads int) error {
	if len(run.agents) > mostComputedEntrants {
		return nil
	}
	model := markov.NewModel(run.game, run.Noise)
	model.MaxStates = min(max(quickWork/run.Rounds, leastQuickStates), mostQuickStates)
	lanes := run.listLanes()
	expected, found := make([]*[2]float64, len(lanes)), false
	// In a symmetric game the second seating is the first with the roles swapped.
	mirrors := func(f matchLane) bool { return f.seating == 1 && run.game.Symmetric() }
	err := parallel.Ordered(ctx, threads, int64(len(lanes)), func(ctx context.Context, _ int, i int64) (PayoffCell, error) {
		f := lanes[i]
		if f.seatings[f.seating].certain || mirrors(f) {
			return PayoffCell{}, nil
		}
		row, column := f.entrantsByRole()
		return run.exactCell(ctx, model, row, column, run.Rounds <= mostQuickRounds)
	}, func(i int64, cell PayoffCell) error {
		if cell.Exact {
			expected[i], found = &cell.Mean, true
		} else if mirrors(lanes[i]) && expected[i-1] != nil {
			expected[i] = &[2]float64{expected[i-1][game.Column], expected[i-1][game.Row]}
		}
		return nil
	})
	if found {
		run.expect(expected)
	}
	return err
}

// exactCell finds a seating's payoffs without sampling: from the model for two machines, or
// else, if it may play, from a match. The cell is not exact if neither way gives them.
func (run *roundRobinRun) exactCell(ctx context.Context, model *markov.Model, row, column int, mayPlay bool) (PayoffCell, error) {
	a, b := run.agents[row].Tables[game.Row], run.agents[column].Tables[game.Column]
	if a != nil && b != nil {
		totals, err := model.Totals(ctx, a, b, run.Rounds, nil)
		tooLarge := input.IsBad(err)
		if !tooLarge {
			return PayoffCell{Mean: [2]float64{totals[0] / float64(run.Rounds), totals[1] / float64(run.Rounds)}, Exact: true}, err
		}
	}
	if !mayPlay {
		return PayoffCell{}, nil
	}
	return PlayCertain(ctx, run.selfMatch, run.model, run.agents[row], run.agents[column])
}

// PlayCertain tries a match. If no random number had a part in it, every match
// is the same, and the cell is exact. Nothing shows that of an outside program.
func PlayCertain(ctx context.Context, match *repeated.Match, n *matchrand.Model, row, column *Agent) (cell PayoffCell, _ error) {
	if !n.Dist.Certain() || row.program != nil || column.program != nil {
		return cell, nil
	}
	// A second match finds an agent that takes its random numbers from elsewhere.
	var results [2]repeated.Result
	for i := range results {
		a, b := withoutChance{row.NewAgent[game.Row](nil)}, withoutChance{column.NewAgent[game.Column](nil)}
		result, err := match.Play(ctx, random.Seed{}, a, b)
		if err != nil || result.Faults != [2]*fault.Error{} {
			return cell, err
		}
		results[i] = result
	}
	result := results[0]
	for role, score := range result.Scores {
		if score.Cmp(results[1].Scores[role]) != 0 {
			return PayoffCell{}, nil
		}
		cell.fraction[role] = new(big.Rat).Quo(score, big.NewRat(int64(result.Rounds), 1))
		cell.Mean[role] = num.Float(cell.fraction[role])
	}
	cell.Exact = true
	return cell, nil
}

// withoutChance ends a match, by an illegal move, as soon as its agent leaves a choice to chance.
type withoutChance struct{ agent repeated.Agent }

func (w withoutChance) Act(v *repeated.View) int {
	before := *v.Random()
	action := w.agent.Act(v)
	drew := *v.Random() != before
	if fsm.TableOf(w.agent) != nil { // A machine draws in every round, needed or not.
		drew = fsm.Mixed(w.agent, v.Type())
	}
	if drew {
		return -1
	}
	return action
}
