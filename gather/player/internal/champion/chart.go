package champion

import "github.com/agon/agon/gather"

// teamCells limits the cells in the charts of a whole team, to 128 MiB.
const teamCells = 1 << 24

// A layout holds the size of the charts and their swaths, which all champions on a board share.
type layout struct {
	board gather.Board
	// The sheet is the size of a chart. If the board is larger, its chart wraps
	// round early. Hunting is then less tidy, but no less sure.
	sheet  gather.Board
	swaths swaths
}

func newLayout(b gather.Board) *layout {
	sheet := b
	for sheet.L*sheet.W > teamCells/b.N {
		if sheet.L > sheet.W {
			sheet.L /= 2
		} else {
			sheet.W /= 2
		}
	}
	return &layout{b, sheet, newSwaths(sheet)}
}

// A chart is a player's own map of the torus, with its start as the origin.
type chart struct {
	*layout
	here  gather.Point
	now   uint32
	cells []cell
}

// A cell is what a player remembers of one cell of the torus.
type cell struct {
	seen   uint32 // the last turn in which it was, or 0
	scent  uint16 // a unit whose tangle is next to it, or 0
	combed uint8  // the times that it has come back into view since
	stood  bool   // on, by the player
}

func newChart(g *layout) chart { return chart{layout: g, cells: make([]cell, g.sheet.L*g.sheet.W)} }

// follow records the player's last move, and the cells now in view.
func (c *chart) follow(s *sight) {
	c.here, c.now = c.sheet.Step(c.here, s.last), uint32(s.turn)
	for _, cell := range c.around(gather.Stay) {
		if cell.scent != 0 && cell.seen+1 < c.now && cell.combed < maxCombings {
			cell.combed++
		}
		cell.seen = c.now
	}
	c.at(c.here).stood = true
}

func (c *chart) at(p gather.Point) *cell { return &c.cells[p.Y*c.sheet.L+p.X] }

// around returns the cells that would be in view from a place.
func (c *chart) around(place gather.Move) [9]*cell {
	p := c.sheet.Step(c.here, place)
	lo, hi := c.sheet.Step(p, gather.NorthWest), c.sheet.Step(p, gather.SouthEast)
	top, middle, bottom := c.cells[lo.Y*c.sheet.L:], c.cells[p.Y*c.sheet.L:], c.cells[hi.Y*c.sheet.L:]
	return [...]*cell{
		&top[lo.X], &top[p.X], &top[hi.X],
		&middle[lo.X], &middle[p.X], &middle[hi.X],
		&bottom[lo.X], &bottom[p.X], &bottom[hi.X],
	}
}

// ahead returns the cell at an offset, itself on the sheet, from the player.
func (c *chart) ahead(offset gather.Point) *cell {
	p := gather.Point{X: c.here.X + offset.X, Y: c.here.Y + offset.Y}
	if p.X >= c.sheet.L {
		p.X -= c.sheet.L
	}
	if p.Y >= c.sheet.W {
		p.Y -= c.sheet.W
	}
	return c.at(p)
}

// age returns the turns since a cell was seen. The most, as if it never was, is the number of cells.
func (c *chart) age(x *cell) int {
	if x.seen == 0 {
		return len(c.cells)
	}
	return int(min(c.now-x.seen, uint32(len(c.cells))))
}

// distance returns the steps between two cells.
func (c *chart) distance(p, q gather.Point) int {
	x, y := max(p.X-q.X, q.X-p.X), max(p.Y-q.Y, q.Y-p.Y)
	return max(min(x, c.sheet.L-x), min(y, c.sheet.W-y))
}
