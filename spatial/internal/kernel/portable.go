package kernel

import (
	"math/bits"

	"github.com/agon/agon/spatial/internal/shape"
)

const (
	depth = shape.PortableDepth
	span  = depth + 2
)

// A plane is a bit for each cell in a brick's column, and in the rows just above
// and below it.
type plane = [span]uint64

// A half is the planes of two columns, one column after the other.
type half = [2 * shape.Planes * span]uint64

// A pair is the same plane of two columns: at 0, and at second.
type pair = [second + span]uint64

const second = shape.Planes * span

// Portable returns the routines in Go, whose vectors are one word.
func Portable() *Routines {
	return &Routines{
		shape.Portable(),
		blockRoutines{count, count, outright, guarded, ordered, settleInTwoPasses(outright, store)},
		crossRoutines(countCross, guardedCross, orderedCross, store),
		gradeWords, keep, store, mask, moveWords,
	}
}

func (b *brick) won() *[2 * depth]uint64 { return (*[2 * depth]uint64)(b.scratch) }

// column returns the cells of column x, from -1 to 2.
func (b *brick) column(x int) *plane { return (*plane)(b.cells[b.at+x*b.stride-1:]) }

// planes returns plane n of columns -1 and 0, and of columns 1 and 2.
func (b *brick) planes(n int) (left, right *pair) {
	return (*pair)(b.scratch[b.left+(n-1)*span:]), (*pair)(b.scratch[b.right+(n-1)*span:])
}

// add is a full adder on each bit.
func add(a, b, c uint64) (sum, carry uint64) {
	odd := a ^ b
	return odd ^ c, a&b | odd&c
}

// count fills in the planes of columns 1 and 2.
func count(b *brick) {
	planes := (*half)(b.scratch[b.right:])
	for x := 1; x <= 2; x++ {
		var ones, twos [span + 2]uint64 // each row's three cells, added
		column := func(x int) *[span + 2]uint64 { return (*[span + 2]uint64)(b.cells[b.at+x*b.stride-2:]) }
		left, middle, right := column(x-1), column(x), column(x+1)
		for y := range ones {
			ones[y], twos[y] = add(left[y], middle[y], right[y])
		}
		out := (*[second]uint64)(planes[(x-1)*second:])
		for y := range span {
			// The block holds odd + 2(p + q) + 4r cooperators.
			odd, p := add(ones[y], ones[y+1], ones[y+2])
			q, r := add(twos[y], twos[y+1], twos[y+2])
			either, both := p|q, p&q
			two, four, six, eight := either|r, both|r, either&r, both&r
			out[y], out[span+y] = two|odd, two
			out[2*span+y], out[3*span+y] = four|two&odd, four
			out[4*span+y], out[5*span+y] = six|four&odd, six
			out[6*span+y], out[7*span+y] = eight|six&odd, eight
			out[8*span+y] = eight & odd
		}
	}
}

// gradeWords makes graded planes for two columns of cells, stride words apart.
func gradeWords(planes, cells []uint64, stride int, grades []grade) {
	for x := range 2 {
		s, planes := (*plane)(cells[x*stride:]), planes[x*second:]
		for i := range grades {
			g := &grades[i]
			to, c, d := (*plane)(planes[g.to:]), (*plane)(planes[g.cooperator:]), (*plane)(planes[g.defector:])
			for y := range span {
				to[y] = g.of(s[y], c[y], d[y])
			}
		}
	}
}

// A rowMarks value marks, for a brick's two columns, the rows that have a mark in that
// column or the next on either side.
type rowMarks [2]plane

func (n *rowMarks) set(y int, a, b, c, d uint64) { n[0][y], n[1][y] = a|(b|c), d|(b|c) }

// vetoes looks for defectors with at least veto cooperators.
func (n *rowMarks) vetoes(b *brick, veto int) {
	left, right := b.planes(veto)
	s0, s1, s2, s3 := b.column(-1), b.column(0), b.column(1), b.column(2)
	for y := range span {
		n.set(y, left[y]&^s0[y], left[second+y]&^s1[y], right[y]&^s2[y], right[second+y]&^s3[y])
	}
}

// outright adds to the winners the cells where one of the clauses holds. Each
// must have no rivals, and every defector in its plane c must veto it.
func outright(b *brick, clauses []clause) {
	var found, vetoed rowMarks
	for _, k := range clauses {
		vetoed.vetoes(b, k.veto)
		left, right := b.planes(k.c)
		for y := range span {
			found.set(y, left[y], left[second+y], right[y], right[second+y])
		}
		b.win(&found, &vetoed)
	}
}

// guarded is outright for any clauses without rivals.
func guarded(b *brick, clauses []clause) {
	var found, vetoed rowMarks
	s0, s1, s2, s3 := b.column(-1), b.column(0), b.column(1), b.column(2)
	for _, k := range clauses {
		vetoed.vetoes(b, k.veto)
		left, right := b.planes(k.c)
		for y := range span {
			found.set(y, left[y]&s0[y], left[second+y]&s1[y], right[y]&s2[y], right[second+y]&s3[y])
		}
		b.win(&found, &vetoed)
	}
}

// win adds to the winners the cells with something found, and no veto, within a row.
func (b *brick) win(found, vetoed *rowMarks) {
	won := b.won()
	for x := range 2 {
		f, v, w := &found[x], &vetoed[x], (*[depth]uint64)(won[x*depth:])
		for y := 0; y < depth-1; y += 2 {
			f12, v12 := f[y+1]|f[y+2], v[y+1]|v[y+2]
			w[y] |= (f12 | f[y]) &^ (v12 | v[y])
			w[y+1] |= (f12 | f[y+3]) &^ (v12 | v[y+3])
		}
	}
}

// contenders marks a clause's cooperators and rivals in columns -1 to 2.
type contenders struct{ cooperator, rival [4]plane }

func (n *contenders) find(b *brick, k clause) {
	cLeft, cRight := b.planes(k.c)
	dLeft, dRight := b.planes(k.d)
	for x, planes := range [4][2][]uint64{
		{cLeft[:], dLeft[:]}, {cLeft[second:], dLeft[second:]}, {cRight[:], dRight[:]}, {cRight[second:], dRight[second:]},
	} {
		s, c, d := b.column(x-1), (*plane)(planes[0]), (*plane)(planes[1])
		cs, rs := &n.cooperator[x], &n.rival[x]
		for y := range span {
			cs[y], rs[y] = c[y]&s[y], d[y]&^s[y]
		}
	}
}

// ordered is outright for any clauses. It puts the cell itself first, and then
// its block in reading order.
func ordered(b *brick, clauses []clause) {
	won := b.won()
	var vetoed rowMarks
	var sides contenders
	for _, k := range clauses {
		vetoed.vetoes(b, k.veto)
		sides.find(b, k)
		for x := range 2 {
			c, r := (*[3]plane)(sides.cooperator[x:]), (*[3]plane)(sides.rival[x:])
			var first, anyRival plane // by row
			for y := range span {
				first[y] = c[0][y] | (c[1][y]|c[2][y]&^r[1][y])&^r[0][y]
				anyRival[y] = r[0][y] | r[1][y] | r[2][y]
			}
			v, w := &vetoed[x], (*[depth]uint64)(won[x*depth:])
			for y := range depth {
				inBlock := first[y] | (first[y+1]|first[y+2]&^anyRival[y+1])&^anyRival[y]
				w[y] |= (c[1][y+1] | inBlock&^r[1][y+1]) &^ (v[y] | v[y+1] | v[y+2])
			}
		}
	}
}

// keep drops from the winners the cells that now defect.
func keep(b *brick) {
	won, s0, s1 := b.won(), b.column(0), b.column(1)
	for y := range depth {
		won[y] &= s0[y+1]
		won[depth+y] &= s1[y+1]
	}
}

// store copies the winners to two columns, counts them and clears them.
func store(b *brick, to []uint64, stride int) {
	won, to0, to1 := b.won(), (*[depth]uint64)(to), (*[depth]uint64)(to[stride:])
	n := 0
	for y := range depth {
		to0[y], to1[y] = won[y], won[depth+y]
		n += bits.OnesCount64(won[y]) + bits.OnesCount64(won[depth+y])
	}
	clear(won[:])
	b.cooperators += n
}

// mask clears the bits that m lacks in n vectors, step words apart.
func mask(words []uint64, n, step int, m *vector) {
	for i := range n {
		words[i*step] &= m[0]
	}
}

// moveWords applies m to n vectors, step words apart.
func moveWords(m *move, to, from, other []uint64, n, step int) {
	for i := 0; i < n*step; i += step {
		v := from[i]&m.pick[0] | other[i]&^m.pick[0]
		near := v << (m.nearUp[0] & 63) >> (m.nearDown[0] & 63) & m.near[0]
		far := v << (m.farUp[0] & 63) >> (m.farDown[0] & 63) & m.far[0]
		to[i] = to[i]&m.keep[0] | near | far
	}
}
