package pattern

import "encoding/binary"

// reach is the greatest distance, in king's moves, at which two figures can
// affect each other in a step. Only a neighbour of one can join it, and that
// cell's choice depends on nothing more than two cells further.
const reach = 3

func union(figures ...Figure) Figure {
	var box Figure
	for _, f := range figures {
		if box.empty() {
			box = f
		} else if !f.empty() {
			x, y := min(box.X, f.X), min(box.Y, f.Y)
			box = Figure{X: x, Y: y, Width: max(box.X+box.Width, f.X+f.Width) - x, Height: max(box.Y+box.Height, f.Y+f.Height) - y}
		}
	}
	all := blank(box.X, box.Y, box.Width, box.Height, nil)
	for _, f := range figures {
		all.draw(f)
	}
	return all
}

// without returns the cells of f that are not in g.
func (f Figure) without(g Figure) Figure {
	rest := blank(f.X, f.Y, f.Width, f.Height, nil)
	rest.draw(g)
	for i, word := range f.words {
		rest.words[i] = word &^ rest.words[i]
	}
	return rest.trimmed(nil)
}

// near returns the cells of f within a distance of some cell of g.
func (f Figure) near(g Figure, distance int) Figure {
	found := blank(g.X-distance, g.Y-distance, g.Width+2*distance, g.Height+2*distance, nil)
	wide := make([]uint64, found.Height+2*distance)
	for i := range found.strips() {
		x, rows := found.X+64*i, found.strip(i)
		clear(wide)
		for dx := -distance; dx <= distance; dx++ {
			g.read(wide, x+dx, found.Y-distance)
		}
		f.read(rows, x, found.Y)
		for y := range rows {
			var around uint64
			for _, word := range wide[y:][:2*distance+1] {
				around |= word
			}
			rows[y] &= around
		}
	}
	return found.trimmed(nil)
}

// pieces divides a figure wherever its cells are more than a distance apart.
func (f Figure) pieces(distance int) []Figure {
	var all []Figure
	for !f.empty() {
		piece := Figure{Width: 1, Height: 1, words: []uint64{1}}
		for p := range f.points() {
			piece.X, piece.Y = p.X, p.Y
			break
		}
		for grown := f.near(piece, distance); !grown.equal(piece); grown = f.near(piece, distance) {
			piece = grown
		}
		all, f = append(all, piece), f.without(piece)
	}
	return all
}

// A symmetry is one of the eight of a square. 0 changes nothing.
type symmetry int

const symmetries = 8

func (s symmetry) point(p Point) Point {
	if s&1 != 0 {
		p.X = -p.X
	}
	if s&2 != 0 {
		p.Y = -p.Y
	}
	if s&4 != 0 {
		p.X, p.Y = p.Y, p.X
	}
	return p
}

func (s symmetry) figure(f Figure) Figure {
	a, b := s.point(Point{f.X, f.Y}), s.point(Point{f.X + f.Width - 1, f.Y + f.Height - 1})
	x, y := min(a.X, b.X), min(a.Y, b.Y)
	image := blank(x, y, max(a.X, b.X)-x+1, max(a.Y, b.Y)-y+1, nil)
	for p := range f.points() {
		p = s.point(p)
		image.words[(p.X-x)/64*image.Height+p.Y-y] |= 1 << ((p.X - x) % 64)
	}
	return image
}

// key is the same for two figures just when their shapes are.
func (f Figure) key() string {
	key := binary.AppendUvarint(make([]byte, 0, 64), uint64(f.Height))
	for _, word := range f.words {
		key = binary.AppendUvarint(key, word)
	}
	return string(key)
}
