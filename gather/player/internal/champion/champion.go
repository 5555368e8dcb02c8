// Package champion is agon's own entrant in gather. docs/researchers/champion.md has pictures.
//
// A champion first follows a plan, by which a team of champions gathers quickly:
// [oneArm], [twoArms], [pair] or [mingle]. An audition picks the plan for a board. When
// the plan shows signs of a stranger, or if the board is a [ring], it turns to
// the [hunt], which needs no help from anyone.
package champion

import (
	"context"

	"github.com/agon/agon/gather"
)

// Strategy is the champion.
type Strategy struct{}

// Prepare picks the plan for a board.
func (Strategy) Prepare(ctx context.Context, b gather.Board) (func() gather.Player, error) {
	if err := b.Check(); err != nil {
		return nil, err
	}
	plans, err := candidates(ctx, b)
	if err != nil {
		return nil, err
	}
	g := newLayout(b)
	best, err := audition(ctx, g, plans)
	if err != nil {
		return nil, err
	}
	return seat(g, best), nil
}

// A plan depends only on the board, and never changes. A nil plan is to hunt from the start.
type plan interface {
	// join returns one player's part in one game.
	join() part
}

// A part is what one player does in a plan.
type part interface {
	// move returns false when it is plain that someone is not following the plan.
	move(*sight) (gather.Move, bool)
}

// seat returns the maker of players who follow a plan.
func seat(g *layout, p plan) func() gather.Player {
	return func() gather.Player {
		c := &player{hunt: newHunt(g)}
		if p != nil {
			c.part = p.join()
		}
		return c
	}
}

// A player is one champion in one game.
type player struct {
	sight sight
	part  part // nil once given up
	hunt  hunt
}

func (p *player) Move(v *gather.View) gather.Move {
	p.sight.look(v)
	p.hunt.observe(&p.sight) // during the plan too, so that no search is wasted
	p.sight.last = p.choose()
	return p.sight.last
}

func (p *player) choose() gather.Move {
	if p.part != nil {
		if m, ok := p.part.move(&p.sight); ok {
			return m
		}
		p.part = nil
	}
	return p.hunt.move(&p.sight)
}
