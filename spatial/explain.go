package spatial

import (
	"context"
	"math/big"
	"slices"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/spatial/internal/network"
)

// A Choice says why a cell took the strategy that it did in one step.
type Choice struct {
	// Block is the cell and its neighbours before the step, in reading order.
	Block []Place
	// Own is the cell's index in Block.
	Own int
	// Copied is the index of the one that it copied, which is Own if it kept to
	// its own. After a random tie it is the first of the best that play Next.
	Copied int
	// Tie reports that the best played different strategies, so that [Model.Ties] decided.
	Tie  bool
	Next Strategy
	// Mirror is set if reading order decided, and a cell nearby whose block is
	// this one turned or flipped chose otherwise. It is the nearest such cell's choice.
	Mirror *Choice
}

// mirrorReach is how many cells away a [Choice.Mirror] may be.
const mirrorReach = 16

// A Place is one cell of a block. On a torus with a side of 1 or 2, several places are the same cell.
type Place struct {
	X, Y     int
	DX, DY   int // from the middle of the block
	Strategy Strategy
	Payoff   *big.Rat
	Best     bool // nobody in the block earns more
	// Meets counts the strategies in this cell's own block, itself included only if it plays itself.
	Meets []int
}

// CheckExplain refuses a model in which a cell's choice is more than a matter of its block's payoffs.
func (m Model) CheckExplain() error {
	switch {
	case m.Graph != nil:
		return input.Errorf("only a cell of a lattice can be explained; leave out the graph")
	case m.Update != UpdateSync || m.rule() != Best() || m.mutates():
		return input.Errorf("only the best rule with sync updates and no mutation can be explained, since chance decides the others")
	}
	return nil
}

// Explain takes one step, as [Simulation.Run] does, and says why the cell in
// column x of row y chose as it did.
func (s *Simulation) Explain(ctx context.Context, x, y int) (*Choice, error) {
	if err := s.model.CheckExplain(); err != nil {
		return nil, err
	}
	if x < 0 || x >= s.width || y < 0 || y >= s.height {
		return nil, input.Errorf("there is no cell %d,%d; x runs from 0 to %d and y from 0 to %d", x, y, s.width-1, s.height-1)
	}
	c := s.choice(x, y)
	if c.Tie && s.model.Ties == TiesFirst && c.Copied != c.Own {
		c.Mirror = s.mirror(c)
	}
	if err := s.Run(ctx, 1, nil); err != nil {
		return nil, err
	}
	if c.Tie && s.model.Ties == TiesRandom {
		c.Next = s.Current().At(x, y)
		c.Copied = slices.IndexFunc(c.Block, func(p Place) bool { return p.Best && p.Strategy == c.Next })
	}
	return c, nil
}

func (s *Simulation) choice(x, y int) *Choice {
	c := &Choice{Block: s.block(x, y)}
	for i := range c.Block {
		p := &c.Block[i]
		p.Payoff, p.Meets = s.Payoff(p.X, p.Y), make([]int, s.model.Strategies())
		for _, other := range s.block(p.X, p.Y) {
			if !other.middle() || s.model.monteCarloGame().Self {
				p.Meets[other.Strategy]++
			}
		}
	}
	c.choose(s.model.Ties)
	return c
}

func (s *Simulation) mirror(c *Choice) *Choice {
	own := c.Block[c.Own]
	for far := 1; far <= mirrorReach; far++ {
		for dy := -far; dy <= far; dy++ {
			for dx := -far; dx <= far; dx++ {
				x, y := own.X+dx, own.Y+dy
				if max(dx, -dx, dy, -dy) != far || x < 0 || x >= s.width || y < 0 || y >= s.height ||
					s.Current().At(x, y) != own.Strategy || s.Payoff(x, y).Cmp(own.Payoff) != 0 {
					continue
				}
				if other := s.choice(x, y); other.Next != c.Next && c.mirrors(other) {
					return other
				}
			}
		}
	}
	return nil
}

// mirrors tries the symmetries of a square on two blocks.
func (c *Choice) mirrors(other *Choice) bool {
	for symmetry := 1; symmetry < 8 && len(c.Block) == len(other.Block); symmetry++ {
		unmatched := func(p Place) bool {
			d := [2]int{p.DX * (1 - symmetry&1*2), p.DY * (1 - symmetry&2)}
			return !slices.ContainsFunc(other.Block, func(q Place) bool {
				return q.DX == d[symmetry/4] && q.DY == d[1-symmetry/4] && q.Strategy == p.Strategy && q.Payoff.Cmp(p.Payoff) == 0
			})
		}
		if !slices.ContainsFunc(c.Block, unmatched) {
			return true
		}
	}
	return false
}

func (p Place) middle() bool { return p.DX == 0 && p.DY == 0 }

// block returns the places around a cell, with their strategies.
func (s *Simulation) block(x, y int) []Place {
	shifts := s.model.Neighbors.shifts()
	var places []Place
	for _, d := range slices.Insert(shifts, len(shifts)/2, network.Shift{}) {
		p := Place{X: (x + d.X + s.width) % s.width, Y: (y + d.Y + s.height) % s.height, DX: d.X, DY: d.Y}
		if s.model.Edges == EdgesWrap || p.X == x+d.X && p.Y == y+d.Y {
			p.Strategy = s.Current().At(p.X, p.Y)
			places = append(places, p)
		}
	}
	return places
}

// choose applies the rule as it is written, all but a random draw.
func (c *Choice) choose(ties Ties) {
	c.Own = slices.IndexFunc(c.Block, Place.middle)
	c.Copied = c.Own
	for i, p := range c.Block {
		if p.Payoff.Cmp(c.Block[c.Copied].Payoff) > 0 {
			c.Copied = i
		}
	}
	leader := c.Block[c.Copied]
	for i, p := range c.Block {
		c.Block[i].Best = p.Payoff.Cmp(leader.Payoff) == 0
		c.Tie = c.Tie || c.Block[i].Best && p.Strategy != leader.Strategy
	}
	if c.Tie && ties == TiesStay {
		c.Copied = c.Own
	}
	c.Next = c.Block[c.Copied].Strategy
}
