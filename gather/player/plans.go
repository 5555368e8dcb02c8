package player

import (
	"context"

	"github.com/agon/agon/gather"
)

// A teamPlan is a strategy that needs the whole team to follow it. It gives a
// player, and the turn by which such a team has finished. If the game lasts
// longer then someone is a stranger, and the player becomes a [Hunter].
type teamPlan func(gather.Board) (p gather.Player, deadline int)

func (start teamPlan) Prepare(ctx context.Context, b gather.Board) (func() gather.Player, error) {
	fresh, err := Hunter().Prepare(ctx, b)
	if err != nil {
		return nil, err
	}
	return func() gather.Player {
		p, deadline := start(b)
		h := fresh().(*hunter)
		return gather.PlayerFunc(func(v *gather.View) gather.Move {
			if v.Turn() > deadline {
				return h.Move(v)
			}
			// The hunter need not search again where the plan has taken it.
			h.chart.look(v.Turn())
			m := p.Move(v)
			h.chart.move(m)
			return m
		})
	}, nil
}

// Collector has player 1 walk the lanes of [Sweeper] and call on everyone else,
// who waits. Its time grows with the area of the board. If one sweep does not
// end the game, all play as [Hunter].
func Collector() gather.Strategy {
	return teamPlan(func(b gather.Board) (gather.Player, int) {
		laps := (min(b.L, b.W)+laneWidth-1)/laneWidth + 1 // one more for the slants
		return &collector{lanes: newLanes(b)}, laps*max(b.L, b.W) + 2*b.N
	})
}

// A collector is one player of [Collector].
type collector struct {
	lanes
	back gather.Move // to the lane, after a call
}

func (c *collector) Move(v *gather.View) gather.Move {
	if v.ID() != leader {
		return gather.Stay
	}
	if back := c.back; back != gather.Stay {
		c.back = gather.Stay
		return back
	}
	for id, place := range v.Others() {
		if !v.Units().Has(id) {
			dx, dy := place.Delta()
			c.back = gather.MoveBy(-dx, -dy)
			return place
		}
	}
	return c.advance()
}

// Cross has player 1 draw a ring round the shorter side of the torus. The others
// walk along the longer side until they see it, and follow it to its end. That
// takes up to l + w turns, after which all play as [Hunter].
func Cross() gather.Strategy {
	return teamPlan(func(b gather.Board) (gather.Player, int) {
		// A gap of two cells is too narrow to pass through unawares.
		l := line{draw: gather.South, length: min(b.L, b.W) - 3, search: gather.East}
		if b.W > b.L {
			l.draw, l.search = l.search, l.draw
		}
		return l, b.L + b.W
	})
}

// Diagonal is [Cross] turned by 45 degrees. Each step of player 1 then cuts two
// of the others' paths, so its line need be only half the longer side. The
// others come the opposite way along that side, and have all arrived after as
// many more turns as the shorter side has cells. After that all play as [Hunter].
func Diagonal() gather.Strategy {
	return teamPlan(func(b gather.Board) (gather.Player, int) {
		long, short := max(b.L, b.W), min(b.L, b.W)
		l := line{draw: gather.SouthEast, length: long/2 - 2, search: gather.NorthEast}
		if b.L > b.W {
			l.search = gather.SouthWest
		}
		return l, long/2 + short + 2
	})
}

// leader is the id that a team plan sets apart, and so also that player's unit.
const leader = 1

// A line is a player of a plan in which the leader draws a straight line
// and waits at its end. The others walk across its direction until they see it, and follow it.
type line struct {
	draw   gather.Move
	length int
	search gather.Move
}

func (l line) Move(v *gather.View) gather.Move {
	if v.ID() == leader {
		if v.Turn() <= l.length {
			return l.draw
		}
		return gather.Stay
	}
	// Take the marked place that is furthest along. At the end that is Stay.
	x, y := l.draw.Delta()
	best, furthest := l.search, -3
	for place := range gather.NumMoves {
		dx, dy := place.Delta()
		if along := dx*x + dy*y; along > furthest && v.Marks(place).Has(leader) {
			best, furthest = place, along
		}
	}
	return best
}
