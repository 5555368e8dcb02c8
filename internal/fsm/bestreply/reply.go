// Package bestreply finds the best reply to a machine, as a small machine.
//
// A machine's state follows from the outcomes, all of which its opponent sees,
// even with noise, types and mixed actions. So the reply faces a Markov decision
// process, which backward induction solves exactly. Most of the work is then to
// find few states that play only optimal actions.
package bestreply

import (
	"context"
	"math/big"
	"slices"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/fsm"
)

// A Problem is a machine to beat.
type Problem struct {
	// Opponent is compiled for the other role.
	Opponent *fsm.Table
	Role     game.Role
	Rounds   int
	Noise    *big.Rat
	// Margin asks for the largest lead, not the most payoff.
	Margin bool
}

// A Reply is the best that was found.
type Reply struct {
	Table *fsm.Table
	// Steady ignores how near the end is. It is often far smaller, and nearly as good.
	Steady *fsm.Table
	// Optimum is the most that any agent can expect, or nil if the match is too long to say.
	Optimum *big.Rat
	// Optimal says that Table is known to reach it, and Smallest that none with fewer states does.
	Optimal, Smallest bool
}

// Best solves a problem. If the best reply needs more states than a machine file
// may have, it returns the steady one.
func Best(ctx context.Context, p Problem) (*Reply, error) { return best(ctx, p, searchStates, 1) }

// Within returns those of the best and the steady reply that have at most so
// many states. It spends one of some shares of the usual effort.
func Within(ctx context.Context, p Problem, states, shares int) ([]*fsm.Table, error) {
	r, err := best(ctx, p, min(states, searchStates), shares)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc([]*fsm.Table{r.Table, r.Steady}, func(t *fsm.Table) bool { return len(t.States) > states }), nil
}

func best(ctx context.Context, p Problem, searchUpTo, shares int) (*Reply, error) {
	m, err := newProcess(p)
	if err != nil {
		return nil, err
	}
	s, err := m.solve(ctx, min(p.Rounds, m.longestHorizon(maxWork/float64(shares))))
	if err != nil {
		return nil, err
	}
	r := &Reply{Steady: m.table(s.unroll(s.policies()[0], false).merge(ctx, mergeSteps/shares))}
	if s.horizon == p.Rounds {
		r.Optimum = s.value
		r.Table, r.Smallest = s.smallest(ctx, searchUpTo, shares)
	}
	r.Optimal = r.Table != nil
	if !r.Optimal {
		r.Table = r.Steady
	}
	return r, ctx.Err()
}

// smallest returns the smallest optimal machine that it finds, or nil, and whether none is smaller.
func (s *solution) smallest(ctx context.Context, searchUpTo, shares int) (best *fsm.Table, proven bool) {
	found, atLeast := s.search(ctx, searchUpTo, searchSteps/shares)
	if found != nil {
		return s.table(found), true
	}
	for _, policy := range s.policies() {
		if d := s.unroll(policy, true); d != nil {
			if t := s.table(d.merge(ctx, mergeSteps/shares)); fitsAFile(t) && (best == nil || len(t.States) < len(best.States)) {
				best = t
			}
		}
	}
	return best, best != nil && len(best.States) <= atLeast
}

func fitsAFile(t *fsm.Table) bool { return len(t.States) <= 100_000 && len(t.Next) <= 400_000 }
