package player

import "github.com/agon/agon/gather"

// Collector has player 1 walk the lanes of [Sweeper] and call on everyone else,
// who waits. Its time grows with the area of the board. If one sweep does not
// end the game, all play as [Hunter].
func Collector() gather.Strategy {
	return protocol(func(b gather.Board) (gather.Player, int) {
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
