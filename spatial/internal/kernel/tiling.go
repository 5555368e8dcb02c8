package kernel

import (
	"math"

	"github.com/agon/agon/spatial/internal/shape"
)

// A tiling cuts a lattice into tiles, one for each bit of a vector. A vector
// holds the cell at the same place in every tile, so a cell's neighbours are the
// same bit of neighbouring vectors, and the inner loops never shift.
//
// Vectors are stored column by column, with a halo: copies of the two nearest
// columns and rows of the tiles on each side.
type tiling struct {
	shape  shape.Shape
	x, y   axis
	stride int // words from one column to the next
}

// An axis is a side of the lattice, cut into tiles. The first few may be one
// cell shorter than the rest.
type axis struct {
	cells int
	tiles int // a power of two
	size  int // of a long tile
	short int // how many are not long

	long              vector // the long tiles
	notFirst, notLast vector // the tiles that do not touch each edge
	halo              []move // in the order in which to apply them

	inner int // the length of a block that is off the rim
	rim   []rimLine
}

func cut(cells, tiles int) axis {
	size := (cells + tiles - 1) / tiles
	return axis{cells: cells, tiles: tiles, size: size, short: size*tiles - cells, inner: 3}
}

// common returns the length of the shortest tile.
func (a *axis) common() int { return a.size - min(a.short, 1) }

// extent returns where a tile starts, and its length.
func (a *axis) extent(tile int) (start, length int) {
	if tile < a.short {
		return tile * (a.size - 1), a.size - 1
	}
	return tile*a.size - a.short, a.size
}

// locate returns the tile that holds a cell, and the cell's place in it.
// Pictures call it for every pixel, and 32-bit division is the quicker.
func (a *axis) locate(cell int) (tile, place int) {
	size := a.size - 1
	if cell >= a.short*size {
		cell, size = cell+a.short, a.size
	}
	tile = int(uint32(cell) / uint32(size))
	return tile, cell - tile*size
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }

// newTiling picks the cut that wastes the least on halos and part-filled bricks.
func newTiling(s shape.Shape, width, height int, wrap bool) *tiling {
	t := &tiling{shape: s}
	least := math.Inf(1)
	for across := 1; across <= min(width, 64*s.Lanes); across *= 2 {
		for down := 1; down <= min(height, 64*s.Lanes/across); down *= 2 {
			x, y := cut(width, across), cut(height, down)
			bricks := float64(roundUp(x.size, 2)+1) * float64(roundUp(y.size, s.Depth))
			if cost := bricks + float64(x.size+y.size); cost < least {
				least, t.x, t.y = cost, x, y
			}
		}
	}
	t.stride = (t.y.size + 4) * s.Lanes
	t.x.connect(1, t.tiles(), wrap)
	t.y.connect(t.x.tiles, t.tiles(), wrap)
	if !wrap {
		t.x.findRim(1, t.tiles())
		t.y.findRim(t.x.tiles, t.tiles())
	}
	return t
}

// tiles counts the bits of a vector that are in use. The others stay 0.
func (t *tiling) tiles() int { return t.x.tiles * t.y.tiles }

// offset returns where the vector for place (x, y) starts. Each may be as low as -2.
func (t *tiling) offset(x, y int) int { return (x+2)*t.stride + (y+2)*t.shape.Lanes }

// words is the size of a lattice, with room for a part-filled brick to read on.
func (t *tiling) words() int { return t.offset(roundUp(t.x.size, 2)+2, t.shape.Depth) }

// A rimLine is a row or column of vectors that holds, in some tiles, cells of the
// rim: those along a fixed edge, whose blocks are smaller than the others'.
type rimLine struct {
	place int
	tiles vector
}

// findRim works out the span and rim of an axis with fixed ends. Tiles that are
// neighbours along it are pitch bits apart.
func (a *axis) findRim(pitch, tiles int) {
	a.inner = min(a.cells, 3)
	if a.cells < 3 {
		return // all its cells are alike
	}
	// When tiles are tiny, the rim shows in the halos of the second and the last but one.
	for _, place := range []int{-1, 0, a.size - 1, a.size} {
		line := rimLine{place: place}
		for tile := range tiles {
			if start, _ := a.extent(tile / pitch % a.tiles); start+place == 0 || start+place == a.cells-1 {
				line.tiles.set(tile)
			}
		}
		if line.tiles != (vector{}) && a.rimAt(place) == nil {
			a.rim = append(a.rim, line)
		}
	}
}

// span returns how many cells long a block is, off the rim (0) or on it (1).
func (a *axis) span(rim int) int {
	if len(a.rim) == 0 {
		return a.inner
	}
	return a.inner - rim
}

// rimAt returns the tiles that have the rim at a place, or nil if none has.
func (a *axis) rimAt(place int) *vector {
	for i := range a.rim {
		if a.rim[i].place == place {
			return &a.rim[i].tiles
		}
	}
	return nil
}

// meetsRim returns 1 if some tile has the rim between two places or at either, else 0.
func (a *axis) meetsRim(first, last int) int {
	for i := range a.rim {
		if place := a.rim[i].place; first <= place && place <= last {
			return 1
		}
	}
	return 0
}
