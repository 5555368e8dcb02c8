package champion

import "github.com/agon/agon/gather"

// chartCells limits the cells in the charts of a whole team, to 128 MiB.
const chartCells = 1 << 25

// The ground is what all hunters on a board can share.
type ground struct {
	board  gather.Board
	sheet  gather.Board
	swaths [gather.NumMoves][]patch
}

type patch struct {
	offset gather.Point
	weight int
}

var kDepth, kCap, kNever = 6, 100, 2

func newGround(b gather.Board) *ground {
	g := &ground{board: b, sheet: b}
	for g.sheet.L*g.sheet.W > chartCells/b.N {
		if g.sheet.L > g.sheet.W {
			g.sheet.L /= 2
		} else {
			g.sheet.W /= 2
		}
	}
	for direction := gather.North; direction < gather.NumMoves; direction++ {
		seen := map[gather.Point]bool{}
		var p gather.Point
		for step := range kDepth + 1 {
			for place := range gather.NumMoves {
				if q := g.sheet.Step(p, place); !seen[q] {
					seen[q] = true
					if step > 0 {
						g.swaths[direction] = append(g.swaths[direction], patch{q, kDepth + 1 - step})
					}
				}
			}
			p = g.sheet.Step(p, direction)
		}
	}
	return g
}

// A chart is a player's own map of the torus, with its start as the origin.
type chart struct {
	*ground
	here  gather.Point
	now   int32
	cells []cell
	lacks []bool
	cap   int32
	warm  int32
}

type cell struct {
	seen  int32
	scent uint16
	stood bool
}

var kWarm, kTau = 10, int32(30)

func newChart(g *ground) chart {
	return chart{ground: g, cap: int32(max(g.sheet.L*g.sheet.W*kCap/100, g.sheet.L+g.sheet.W+1)), cells: make([]cell, g.sheet.L*g.sheet.W), lacks: make([]bool, 1+g.board.N)}
}

func (c *chart) at(p gather.Point) *cell { return &c.cells[p.Y*c.sheet.L+p.X] }

func (c *chart) look(turn int) {
	c.now = int32(turn)
	for place := range gather.NumMoves {
		c.at(c.sheet.Step(c.here, place)).seen = c.now
	}
	c.at(c.here).stood = true
}

func (c *chart) move(m gather.Move) { c.here = c.sheet.Step(c.here, m) }

func (c *chart) stoodOn(place gather.Move) bool { return c.at(c.sheet.Step(c.here, place)).stood }

func (c *chart) ahead(offset gather.Point) gather.Point {
	p := gather.Point{X: c.here.X + offset.X, Y: c.here.Y + offset.Y}
	if p.X >= c.sheet.L {
		p.X -= c.sheet.L
	}
	if p.Y >= c.sheet.W {
		p.Y -= c.sheet.W
	}
	return p
}

func (c *chart) age(x *cell) int32 {
	if x.seen == 0 {
		return c.cap * int32(kNever)
	}
	return min(c.now-x.seen, c.cap)
}

func (c *chart) opens(place gather.Move) int {
	there, count := c.sheet.Step(c.here, place), 0
	for m := range gather.NumMoves {
		if int(c.age(c.at(c.sheet.Step(there, m)))) > c.sheet.L+c.sheet.W {
			count++
		}
	}
	return count
}

func (c *chart) worth(direction gather.Move) int64 {
	var stale, warm int64
	for _, p := range c.swaths[direction] {
		x := c.at(c.ahead(p.offset))
		age := c.age(x)
		stale += int64(p.weight) * int64(age)
		if c.lacks[x.scent] {
			warm += int64(p.weight) * int64(min(age, kTau))
		}
	}
	return stale + warm*int64(c.cap)*int64(kNever*kWarm)/int64(kTau)
}
