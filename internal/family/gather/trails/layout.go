package trails

import (
	"image"
	"math"

	"github.com/agon/agon/gather"
)

// Sizes in pixels.
const (
	longSide                       = 960 // of the board, at most
	shortSide                      = 144 // at least, if cells can be stretched to it
	roomySide                      = 480 // of a small board, whose cells grow to fill it
	usualCell                      = 48
	minGridCell                    = 6   // cell with a grid, since a closer one is only a grey wash
	minWidth                       = 640 // of the space for captions
	margin                         = 32
	headerHeight                   = 100
	titleSize, bodySize, smallSize = 22, 14, 11

	maxNameWidth = 260
	rowHeight    = 26 // in the legend
)

// A layout places the board's cells in the picture.
type layout struct {
	gather.Board
	cell  vec
	area  image.Rectangle
	width int // between the margins
}

func newLayout(b gather.Board) layout {
	cells := float64(max(b.L, b.W))
	side := min(max(usualCell, roomySide/cells), shortSide, longSide/cells)
	// Square cells would leave a thin board no room to tell trails apart.
	stretch := func(cells int) float64 {
		size := max(side, shortSide/float64(cells))
		if size >= 4 {
			return math.Floor(size) // for an even grid
		}
		return size
	}
	l := layout{Board: b, cell: vec{stretch(b.L), stretch(b.W)}}
	size := image.Pt(int(math.Round(l.cell.x*float64(b.L))), int(math.Round(l.cell.y*float64(b.W))))
	l.width = max(size.X, minWidth)
	l.area = image.Rectangle{Max: size}.Add(image.Pt(margin+(l.width-size.X)/2, headerHeight))
	return l
}

// center returns the middle of a cell.
func (l layout) center(p gather.Point) vec {
	return vec{
		float64(l.area.Min.X) + (float64(p.X)+0.5)*l.cell.x,
		float64(l.area.Min.Y) + (float64(p.Y)+0.5)*l.cell.y,
	}
}

// square returns a cell's pixels, without its grid lines. There is at least one.
func (l layout) square(p gather.Point) image.Rectangle {
	span := func(at int, size float64) (from, to int) {
		from, to = int(float64(at)*size), int(float64(at+1)*size)
		if size >= minGridCell {
			from++
		}
		return from, max(to, from+1)
	}
	left, right := span(p.X, l.cell.x)
	top, bottom := span(p.Y, l.cell.y)
	return image.Rect(left, top, right, bottom).Add(l.area.Min).Intersect(l.area)
}

// spot returns where in a cell the player of an index is drawn. Each has its
// own, so that one trail does not hide another that it follows.
func (l layout) spot(p gather.Point, i int) vec {
	// The slight turn keeps a pair off a common row, column or diagonal.
	angle := 2 * math.Pi * (float64(i) + 0.125) / float64(l.N)
	offset := vec{0.22 * l.cell.x * math.Cos(angle), 0.22 * l.cell.y * math.Sin(angle)}
	band := 0.8 * ((float64(i)+0.5)/float64(l.N) - 0.5)
	switch {
	case l.cell.y > 2*l.cell.x:
		offset = vec{0, band * l.cell.y}
	case l.cell.x > 2*l.cell.y:
		offset = vec{band * l.cell.x, 0}
	}
	return l.center(p).plus(offset)
}

// scale returns a share of a cell's shorter side, kept within limits.
func (l layout) scale(share, least, most float64) float64 {
	return min(max(share*min(l.cell.x, l.cell.y), least), most)
}

// steps returns how many steps of trail to keep: what can be drawn in about a
// second, and at most 2 MiB of them.
func (l layout) steps() int {
	return min(1<<21, int(1e8/((l.cell.x+6)*(l.cell.y+6))))
}
