package champion

import (
	"cmp"
	"context"
	"slices"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/random"
)

// candidates returns the plans worth trying on a board, the likeliest first.
func candidates(ctx context.Context, b gather.Board) ([]plan, error) {
	var plans []plan
	if pairFits(b) {
		p, err := newPair(ctx, b)
		if err != nil {
			return nil, err
		}
		plans = append(plans, p)
	}
	if isRing(b) || b.N == 1 {
		return append(plans, nil), nil
	}
	crowd := []plan{mingle{b, 1}, mingle{b, 2}}
	switch room, short := b.L*b.W/b.N, min(b.L, b.W); {
	case room < 2:
		slices.Reverse(crowd)
		fallthrough
	case room <= max(8, short/3):
		return slices.Concat(plans, crowd, armPlans(b)), nil
	case room <= max(32, short):
		return slices.Concat(plans, armPlans(b), crowd[:1]), nil
	}
	return append(plans, armPlans(b)...), nil
}

func armPlans(b gather.Board) []plan {
	long, short := max(b.L, b.W), min(b.L, b.W)
	if long > 2*short {
		return []plan{oneArm{b, short / 2}, oneArm{b, short / 4}}
	}
	one := []plan{oneArm{b, short / 4}, oneArm{b, short / 2}}
	two := []plan{twoArms{b, across(b), long - 3}}
	if long > short {
		// Here searchers do better to go the leader's way along the longer side,
		// and the best lower arm may be shorter than the upper.
		with := reverse(across(b))
		two = slices.Compact([]plan{
			twoArms{b, with, (3*long+short)/4 - 3}, twoArms{b, with, (long+short)/2 - 3}, twoArms{b, with, long - 3},
		})
	}
	if b.N > 2 && 2*long <= 3*short {
		return append(two, one...)
	}
	return append(one, two...)
}

// Limits on an audition. They count work, not time, so that every machine picks the same plan.
const (
	auditionWork = 1 << 19 // players' turns
	cellWork     = 256     // the same for each cell, so that a small board is quick
	leastSeats   = 64      // played by a plan, and in 4 games or more, before it may be dropped
	mostGames    = 256
	mostCells    = 1 << 20 // a game on more takes much memory, and too few can be played to tell plans apart
)

// A candidate is a plan, and the turns that it has taken so far.
type candidate struct {
	plan  plan
	team  []func() gather.Player
	turns int64
}

// audition plays the same games with each plan, drops those that fall behind,
// and returns the quickest. If even a few games cost too much, it returns the first.
func audition(ctx context.Context, g *layout, plans []plan) (plan, error) {
	b := g.board
	long := max(b.L, b.W)
	setupWork := b.N * (g.sheet.L * g.sheet.W / 256) // for fresh charts
	turnWork := b.N * (1 + b.N/256)                  // a player's turn costs more in a great crowd
	if len(plans) == 1 || b.L*b.W > mostCells || len(plans)*(turnWork*long+setupWork) > auditionWork {
		return plans[0], ctx.Err()
	}
	game, err := gather.NewGame(b)
	if err != nil {
		return nil, err
	}
	var field []candidate
	for _, p := range plans {
		field = append(field, candidate{plan: p, team: []func() gather.Player{seat(g, p)}})
	}
	best, budget := field[0], min(auditionWork, cellWork*b.L*b.W)
	for games, work := 1, 0; len(field) > 1 && games <= mostGames && work < budget; games++ {
		// Every plan has ended well before this cap, so a game that reaches it is a long hunt.
		setup := gather.Setup{Seed: random.NewSeed(uint64(games)), MaxTurns: 3*long + 10}
		for i := range field {
			result, err := game.Play(ctx, field[i].team, setup)
			if err != nil {
				return nil, err
			}
			field[i].turns += int64(result.Turns)
			if !result.Finished {
				field[i].turns += int64(huntTurns(b))
			}
			work += turnWork*result.Turns + setupWork
		}
		best = slices.MinFunc(field, func(a, b candidate) int { return cmp.Compare(a.turns, b.turns) })
		field = slices.DeleteFunc(field, func(c candidate) bool {
			// Luck explains a lag of up to half the total over the root of the games.
			lag := c.turns - best.turns
			return games >= max(4, leastSeats/b.N) && 4*lag*lag*int64(games) > best.turns*best.turns
		})
	}
	return best.plan, nil
}
