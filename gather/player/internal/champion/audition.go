package champion

import (
	"context"
	"slices"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/random"
)

// Limits on an audition.
const (
	auditionWork = 1 << 20 // players' turns
	maxGames     = 256
)

// candidates returns the plans worth trying on a board, the likeliest first. A nil plan is to hunt from the start.
func candidates(ctx context.Context, b gather.Board) ([]plan, error) {
	long, short := max(b.L, b.W), min(b.L, b.W)
	if pairFits(b) {
		p, err := newPair(ctx, b)
		return []plan{p}, err
	}
	if short <= 3 {
		return []plan{nil}, nil
	}
	var one, two []plan
	for _, back := range []int{short / 2, short / 4} {
		one = append(one, oneArm{across(b), long/2 - 2, back, short / 2, long/2 + short + 2})
	}
	for _, muster := range []int{long, (3*long + short) / 4, (long + short) / 2} {
		p := twoArms{reverse(across(b)), long/2 - 2, muster - 3, muster * 9 / 10, long*150/100 + 4}
		if long == short {
			p.search = across(b)
		}
		if !slices.Contains(two, plan(p)) {
			two = append(two, p)
		}
	}
	if 2*short < long {
		two = nil
	}
	if b.N >= 4 && 3*short >= 2*long {
		return append(append(two, one...), nil), nil
	}
	return append(append(one, two...), nil), nil
}

type entry struct {
	plan  plan
	team  []func() gather.Player
	turns int64
}

// choose holds an audition: teams play the same games with each candidate, and those that fall behind drop out.
func choose(ctx context.Context, g *ground) (plan, error) {
	b := g.board
	plans, err := candidates(ctx, b)
	if err != nil {
		return nil, err
	}
	limit := 3*max(b.L, b.W) + 10
	charts := b.N * b.L * b.W / 256 // clearing them counts as work too
	if len(plans) == 1 || len(plans)*(b.N*max(b.L, b.W)+charts) > auditionWork/2 {
		return plans[0], nil
	}
	game, err := gather.NewGame(b)
	if err != nil {
		return nil, err
	}
	var field []entry
	for _, p := range plans {
		field = append(field, entry{plan: p, team: []func() gather.Player{g.seat(p)}})
	}
	var best entry
	for games, work := 1, 0; len(field) > 1 && games <= maxGames && work < auditionWork; games++ {
		for i := range field {
			e := &field[i]
			result, err := game.Play(ctx, e.team, gather.Setup{Seed: random.NewSeed(uint64(games)), MaxTurns: limit})
			if err != nil {
				return nil, err
			}
			e.turns += int64(result.Turns)
			work += b.N*result.Turns + charts
		}
		best = slices.MinFunc(field, func(a, b entry) int { return int(a.turns - b.turns) })
		field = slices.DeleteFunc(field, func(e entry) bool {
			behind := e.turns - best.turns
			return games >= 8 && 4*behind*behind*int64(games) > best.turns*best.turns
		})
	}
	return best.plan, nil
}
