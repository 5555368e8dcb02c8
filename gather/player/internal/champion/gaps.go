package champion

import "github.com/agon/agon/gather"

// A spot is a cell as one number, such that the gap a + b - c between spots can
// be looked up without wrapping it round the torus.
type spot int32

// gaps measures the gaps between spots.
type gaps struct {
	board  gather.Board
	zero   spot
	steps  []uint16 // by zero + gap
	places []places // at which a cell so far off is in view
}

func newGaps(b gather.Board) gaps {
	g := gaps{board: b, steps: make([]uint16, 9*b.L*b.W), places: make([]places, 9*b.L*b.W)}
	g.zero = g.spot(gather.Point{X: b.L, Y: b.W})
	for y := range 3 * b.W {
		for x := range 3 * b.L {
			at, p := g.spot(gather.Point{X: x, Y: y}), gather.Point{X: x % b.L, Y: y % b.W}
			g.steps[at] = uint16(max(min(p.X, b.L-p.X), min(p.Y, b.W-p.Y)))
			for place := range gather.NumMoves {
				if b.Step(gather.Point{}, place) == p {
					g.places[at].add(place)
				}
			}
		}
	}
	return g
}

func (g *gaps) spot(p gather.Point) spot { return spot(p.Y*3*g.board.L + p.X) }

func (g *gaps) distance(gap spot) int { return int(g.steps[g.zero+gap]) }

// seen returns the places at which a trail is in view, if it starts at a gap from the viewer.
func (g *gaps) seen(start spot, trail []spot) (p places) {
	for i := 0; i < len(trail); {
		p |= g.places[g.zero+start+trail[i]]
		i += max(g.distance(start+trail[i])-1, 1) // it cannot come into view sooner
	}
	return p
}

// intercept returns the time, in half turns, to meet a player who walks a route
// and stops at its end. Coming alongside counts half a turn more than landing on it.
func (g *gaps) intercept(start spot, route []spot) int {
	for turns := 0; ; {
		short := g.distance(start+route[min(turns, len(route)-1)]) - turns
		if short <= 1 {
			return 1 + 2*turns + max(short, 0)
		}
		turns += short / 2 // each turn makes up two at most
	}
}
