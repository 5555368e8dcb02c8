package picture

import "image"

// thinnest is the fewest pixels across a picture, to which a thin lattice is stretched to stay in sight.
const thinnest = 8

// squares is a tiling. It holds the lattice's column for each of the picture's, and its row for each row.
type squares struct{ columns, rows []int }

func newSquares(width, height, most int) squares {
	longer := max(width, height)
	zoom, skip := max(1, smallSide/longer), (longer+most-1)/most
	cellsOf := func(side int) []int {
		pixels := side * zoom / skip
		if pixels < thinnest {
			pixels = min(side, thinnest) * ((thinnest + side - 1) / side)
		}
		cells := make([]int, pixels)
		for i := range cells {
			cells[i] = int(int64(2*i+1) * int64(side) / int64(2*len(cells)))
		}
		return cells
	}
	return squares{cellsOf(width), cellsOf(height)}
}

func (s squares) size() image.Point { return image.Pt(len(s.columns), len(s.rows)) }

func (s squares) paint(picture *image.Paletted, colorAt func(x, y int) uint8) {
	for j, y := range s.rows {
		pixels := picture.Pix[j*picture.Stride:][:len(s.columns)]
		if j > 0 && y == s.rows[j-1] {
			copy(pixels, picture.Pix[(j-1)*picture.Stride:])
			continue
		}
		for i, x := range s.columns {
			if i > 0 && x == s.columns[i-1] {
				pixels[i] = pixels[i-1]
			} else {
				pixels[i] = colorAt(x, y)
			}
		}
	}
}

// Distances among hexagons are whole numbers, so that every CPU draws the same picture.
const (
	across = 1 << 16 // from a centre to the next in its row
	down   = 56756   // from a row to the next: across times the root of 3/4
	tip    = down / 3
)

// hexagons is a tiling whose cells stand on their tips. Each row lies half a cell right of the one above,
// so that the cells which touch are those that play each other.
type hexagons struct {
	width, height int64
	extent        [2]int64
	pixels        image.Point
}

func newHexagons(width, height, most int) hexagons {
	h := hexagons{width: int64(width), height: int64(height)}
	h.extent = [2]int64{h.width*across + (h.height-1)*across/2, h.height*down + tip}
	// A hexagon needs more pixels than a square to show its shape, and an even number to sit on two others.
	longer := max(h.extent[0], h.extent[1])
	zoom := max(2, 3*smallSide/2*across/longer&^1)
	side := min(longer*zoom/across, int64(most))
	scaled := func(extent int64) int { return int(max(thinnest, (extent*side+longer/2)/longer)) }
	h.pixels = image.Pt(scaled(h.extent[0]), scaled(h.extent[1]))
	return h
}

func (h hexagons) size() image.Point { return h.pixels }

// cellAt returns the cell whose centre is nearest to a point. It may be off the lattice.
func (hexagons) cellAt(u, v int64) (x, y int64) {
	nearest := int64(1 << 62)
	for row := v/down - 1; row <= v/down; row++ {
		column := (u - row*across/2) >> 16
		du, dv := u-row*across/2-column*across-across/2, v-row*down-2*tip
		if distance := du*du + dv*dv; distance < nearest {
			x, y, nearest = column, row, distance
		}
	}
	return x, y
}

func (h hexagons) paint(picture *image.Paletted, colorAt func(x, y int) uint8) {
	us := make([]int64, h.pixels.X)
	for i := range us {
		us[i] = int64(2*i+1) * h.extent[0] / int64(2*len(us))
	}
	for j := range h.pixels.Y {
		pixels, v := picture.Pix[j*picture.Stride:], int64(2*j+1)*h.extent[1]/int64(2*h.pixels.Y)
		last, color := [2]int64{-1, -1}, uint8(0)
		for i, u := range us {
			x, y := h.cellAt(u, v)
			if x < 0 || x >= h.width || y < 0 || y >= h.height {
				continue
			}
			if cell := [2]int64{x, y}; cell != last {
				last, color = cell, colorAt(int(x), int(y))
			}
			pixels[i] = color
		}
	}
}
