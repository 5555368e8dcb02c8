// Package champion is agon's own entrant in gather.
package champion

import (
	"context"

	"github.com/agon/agon/gather"
)

// Strategy is the champion.
type Strategy struct{}

// Prepare chooses the plan for a board.
func (Strategy) Prepare(ctx context.Context, b gather.Board) (func() gather.Player, error) {
	if err := b.Check(); err != nil {
		return nil, err
	}
	g := newGround(b)
	p, err := choose(ctx, g)
	if err != nil {
		return nil, err
	}
	return g.seat(p), nil
}

// A plan is how a team of champions gathers. It depends only on the board, and never changes.
type plan interface {
	// join returns one player's part in one game.
	join() part
}

// A part is what one player does in a plan.
type part interface {
	// move returns false when the plan cannot work, because someone is not following it.
	move(*sight) (gather.Move, bool)
}

// seat returns the maker of players who try a plan, if there is one, and then hunt.
func (g *ground) seat(p plan) func() gather.Player {
	return func() gather.Player {
		c := &player{hunt: newHunt(g)}
		if p != nil {
			c.part = p.join()
		}
		return c
	}
}

type player struct {
	sight sight
	part  part // nil once given up
	hunt  hunt
}

func (p *player) Move(v *gather.View) gather.Move {
	p.sight.look(v)
	p.hunt.observe(&p.sight)
	m := p.choose()
	p.hunt.chart.move(m)
	return m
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
