package champion

import "github.com/agon/agon/gather"

// leader is the id that draws the line, and so also the unit that marks it.
const leader = 1

// The directions along the leader's line. Going up, both x and y rise.
const (
	up   = gather.SouthEast
	down = gather.NorthWest
)

// across returns the direction that crosses the line, and is against up along the longer side.
func across(b gather.Board) gather.Move {
	if b.L > b.W {
		return gather.SouthWest
	}
	return gather.NorthEast
}

// reach returns the length of the shortest line that nobody going across can
// miss for ever. Each step cuts two of their paths, and sight adds a cell at each end.
func reach(b gather.Board) int { return max(max(b.L, b.W)/2-2, 0) }

// A rightOfWay keeps two who walk the line head-on from swapping cells: the one
// who is going down waits a turn.
type rightOfWay struct{ waitedFor int }

func (c *rightOfWay) descend(s *sight) gather.Move {
	for id, place := range s.Others() {
		if place != down {
			continue
		}
		if id == c.waitedFor {
			break // it is not coming this way
		}
		c.waitedFor = id
		return gather.Stay
	}
	return down
}
