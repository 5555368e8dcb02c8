package kernel

// These are the portable routines for von Neumann's block, which is a cross.

// countCross fills in planes 1 to 5 of columns 1 and 2. The rest stay empty.
func countCross(b *brick) {
	planes := (*half)(b.scratch[b.right:])
	for x := 1; x <= 2; x++ {
		left, right := b.column(x-1), b.column(x+1)
		middle := (*[span + 2]uint64)(b.cells[b.at+x*b.stride-2:])
		out := (*[second]uint64)(planes[(x-1)*second:])
		for y := range span {
			// The block holds odd + 2(p + q) cooperators.
			ones, p := add(middle[y], middle[y+1], middle[y+2])
			odd, q := add(ones, left[y], right[y])
			two, four := p|q, p&q
			out[y], out[span+y] = two|odd, two
			out[2*span+y], out[3*span+y] = four|two&odd, four
			out[4*span+y] = four & odd
		}
	}
}

// A crossMarks value marks the cells of a brick whose block has a mark.
type crossMarks [2][depth]uint64

// find looks for cells in plane n: cooperators, or defectors if flip is all ones.
func (c *crossMarks) find(b *brick, n int, flip uint64) {
	left, right := b.planes(n)
	s0, s1, s2, s3 := b.column(-1), b.column(0), b.column(1), b.column(2)
	up1, up2 := left[second]&(s1[0]^flip), right[0]&(s2[0]^flip)
	own1, own2 := left[second+1]&(s1[1]^flip), right[1]&(s2[1]^flip)
	for y := range depth {
		down1, down2 := left[second+y+2]&(s1[y+2]^flip), right[y+2]&(s2[y+2]^flip)
		c[0][y] = own1 | own2 | up1 | down1 | left[y+1]&(s0[y+1]^flip)
		c[1][y] = own1 | own2 | up2 | down2 | right[second+y+1]&(s3[y+1]^flip)
		up1, up2, own1, own2 = own1, own2, down1, down2
	}
}

// guardedCross is guarded for a cross.
func guardedCross(b *brick, clauses []clause) {
	won := b.won()
	var found, vetoed crossMarks
	for _, k := range clauses {
		found.find(b, k.c, 0)
		vetoed.find(b, k.veto, ^uint64(0))
		for y := range depth {
			won[y] |= found[0][y] &^ vetoed[0][y]
			won[depth+y] |= found[1][y] &^ vetoed[1][y]
		}
	}
}

// orderedCross is ordered for a cross: the cell itself, then up, left, right and down.
func orderedCross(b *brick, clauses []clause) {
	won := b.won()
	var vetoed crossMarks
	var sides contenders
	for _, k := range clauses {
		vetoed.find(b, k.veto, ^uint64(0))
		sides.find(b, k)
		for x := range 2 {
			c, r := (*[3]plane)(sides.cooperator[x:]), (*[3]plane)(sides.rival[x:])
			v, w := &vetoed[x], (*[depth]uint64)(won[x*depth:])
			for y := range depth {
				first := c[2][y+1] | c[1][y+2]&^r[2][y+1]
				first = c[0][y+1] | first&^r[0][y+1]
				first = c[1][y] | first&^r[1][y]
				w[y] |= (c[1][y+1] | first&^r[1][y+1]) &^ v[y]
			}
		}
	}
}
