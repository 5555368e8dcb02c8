package pattern

import "encoding/binary"

// reach is the greatest distance, in king's moves, at which two patterns can
// affect each other in a step. Only a neighbour of one can join it, and that
// cell's choice depends on nothing more than two cells further.
const reach = 3

func union(patterns ...Pattern) Pattern {
	var box Pattern
	for _, f := range patterns {
		if box.empty() {
			box = f
		} else if !f.empty() {
			x, y := min(box.X, f.X), min(box.Y, f.Y)
			box = Pattern{X: x, Y: y, Width: max(box.X+box.Width, f.X+f.Width) - x, Height: max(box.Y+box.Height, f.Y+f.Height) - y}
		}
	}
	all := blank(box.X, box.Y, box.Width, box.Height, nil)
	for _, f := range patterns {
		all.draw(f)
	}
	return all
}

// without returns the cells of f that are not in g.
func (f Pattern) without(g Pattern) Pattern {
	rest := blank(f.X, f.Y, f.Width, f.Height, nil)
	rest.draw(g)
	for i, word := range f.words {
		rest.words[i] = word &^ rest.words[i]
	}
	return rest.trimmed(nil)
}

// near returns the cells of f within a distance of some cell of g.
func (f Pattern) near(g Pattern, distance int) Pattern {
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

// pieces divides a pattern wherever its cells are more than a distance apart.
func (f Pattern) pieces(distance int) []Pattern {
	var all []Pattern
	for !f.empty() {
		piece := Pattern{Width: 1, Height: 1, words: []uint64{1}}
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

func (s symmetry) pattern(f Pattern) Pattern {
	a, b := s.point(Point{f.X, f.Y}), s.point(Point{f.X + f.Width - 1, f.Y + f.Height - 1})
	x, y := min(a.X, b.X), min(a.Y, b.Y)
	image := blank(x, y, max(a.X, b.X)-x+1, max(a.Y, b.Y)-y+1, nil)
	for p := range f.points() {
		p = s.point(p)
		image.words[(p.X-x)/64*image.Height+p.Y-y] |= 1 << ((p.X - x) % 64)
	}
	return image
}

// key is the same for two patterns just when their shapes are.
func (f Pattern) key() string {
	key := binary.AppendUvarint(make([]byte, 0, 64), uint64(f.Height))
	for _, word := range f.words {
		key = binary.AppendUvarint(key, word)
	}
	return string(key)
}
