package champion

import "github.com/agon/agon/gather"

// lookahead is how many steps of a direction a hunter weighs up.
const lookahead = 6

// swaths holds, for each direction, the cells that walking it brings into view:
// three a step along an axis, and five along a diagonal.
type swaths [gather.NumMoves][]patch

// A patch is one cell of a swath.
type patch struct {
	offset gather.Point
	weight int64 // more for the nearer
}

func newSwaths(sheet gather.Board) (s swaths) {
	for direction := gather.North; direction < gather.NumMoves; direction++ {
		var p gather.Point
		seen := map[gather.Point]bool{}
		for step := range lookahead + 1 {
			for place := range gather.NumMoves {
				q := sheet.Step(p, place)
				if step > 0 && !seen[q] {
					s[direction] = append(s[direction], patch{q, int64(lookahead + 1 - step)})
				}
				seen[q] = true
			}
			p = sheet.Step(p, direction)
		}
	}
	return s
}

// A scented cell regains the worth of one never seen in every scentRecovery
// turns, for up to scentSpan turns. A random walker is soon back where it was.
// A cell that has been combed a few times in vain smells no more.
const (
	scentRecovery = 8
	scentSpan     = 150
	maxCombings   = 3
)

// A sweep heads for the cells where someone is likeliest to be: those seen
// longest ago, and above all those that smell of a unit which the player lacks.
type sweep struct {
	heading gather.Move
	steps   int // left to take on this heading
}

func (w *sweep) move(s *sight, c *chart, sinceNews int) gather.Move {
	if w.steps == 0 {
		w.heading, w.steps = w.nextLeg(s, c, sinceNews)
	}
	w.steps--
	return w.heading
}

func (w *sweep) nextLeg(s *sight, c *chart, sinceNews int) (gather.Move, int) {
	b, stream := c.board, s.Random()
	long := max(b.L, b.W)
	// Hunters that follow one rule can circle the torus in step for ever, so
	// one that is stuck breaks away along a diagonal about once a lap.
	if sinceNews > b.L*b.W/4 && stream.IntN(long/2+1) == 0 {
		return diagonalFor(stream.IntN(4)), 1 + stream.IntN(long)
	}
	if w.heading == gather.Stay {
		w.heading = diagonalFor(s.ID())
	}
	return w.best(s, c, ^places(0)), 2
}

// towards takes the most promising of the steps that bring a cell nearer.
func (w *sweep) towards(s *sight, c *chart, to gather.Point) gather.Move {
	var nearer places
	for m := range gather.NumMoves {
		if c.distance(c.sheet.Step(c.here, m), to) < c.distance(c.here, to) {
			nearer.add(m)
		}
	}
	w.heading, w.steps = w.best(s, c, nearer), 0
	return w.heading
}

// best returns the most promising of some directions.
func (w *sweep) best(s *sight, c *chart, allowed places) gather.Move {
	best, most := gather.North, int64(-1)
	for direction := gather.North; direction < gather.NumMoves; direction++ {
		if !allowed.has(direction) {
			continue
		}
		// Going straight on earns 10% more, and 4% of noise either way parts equals.
		score := promise(s, c, direction) * int64(960+s.Random().IntN(81))
		if direction == w.heading {
			score += score / 10
		}
		if score > most {
			best, most = direction, score
		}
	}
	return best
}

// promise returns the worth of the cells that lie in a direction.
func promise(s *sight, c *chart, direction gather.Move) int64 {
	var stale, scented int64
	for _, p := range c.swaths[direction] {
		cell := c.ahead(p.offset)
		age := int64(c.age(cell))
		stale += p.weight * age
		if cell.scent != 0 && cell.combed < maxCombings && !s.units.Has(int(cell.scent)) {
			scented += p.weight * min(age, scentSpan)
		}
	}
	return stale + scented*int64(len(c.cells))/scentRecovery
}
