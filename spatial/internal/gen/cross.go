package main

// The routines here are those of kernel/cross.go.

func (w *writer) countCross() {
	w.eachColumn("countCross", func() {
		up, own := w.cell(1, -2), w.cell(1, -1)
		for y := -2; y < w.Depth+2; y++ {
			w.prefetchRow(y)
			if y < -1 || y > w.Depth {
				continue
			}
			down := w.cell(1, y+1)
			ones, p := w.add(up, own, down)
			odd, q := w.add(ones, w.cell(0, y), w.cell(2, y))
			two, four := w.or(p, q), w.and(p, q)
			for i, v := range []*value{w.or(two, odd), two, w.orAnd(four, two, odd), four, w.and(four, odd)} {
				w.save(w.counted(i+1, y), v)
			}
			up, own = own, down
		}
	})
}

// A cross is what a walk down a brick remembers of one plane, in the brick's own columns.
type cross struct {
	mark    func(column, y int) *value
	up, own [2]*value
}

func newCross(mark func(column, y int) *value) *cross {
	return &cross{mark, [2]*value{mark(1, -1), mark(2, -1)}, [2]*value{mark(1, 0), mark(2, 0)}}
}

// anyIn returns whether the blocks of row y have a mark, and moves down a row.
func (w *writer) anyIn(c *cross, y int) (found [2]*value) {
	down, middle := [2]*value{c.mark(1, y+1), c.mark(2, y+1)}, w.or(c.own[0], c.own[1])
	for x, outer := range []int{0, 3} {
		found[x] = w.or(w.or3(c.up[x], middle, down[x]), c.mark(outer, y))
	}
	c.up, c.own = c.own, down
	return found
}

// marks returns functions that read a plane's cooperators and its defectors. They
// load each cell once.
func (w *writer) marks() (cooperators, defectors func(plane) plane) {
	loaded := map[[2]int]*value{}
	of := func(gate func(marked, cell *value) *value) func(plane) plane {
		return func(p plane) plane {
			return func(column, y int) *value {
				place := [2]int{column, y}
				if loaded[place] == nil {
					loaded[place] = w.cell(column, y)
				}
				return gate(p(column, y), loaded[place])
			}
		}
	}
	return of(w.and), of(w.andNot)
}

func (w *writer) guardedCross() {
	w.begin("guardedCross", 4)
	w.openBrick(1)
	w.openRing()
	w.eachClause(func() {
		c, veto := w.openPlane("c", "CX", "DX"), w.openPlane("veto", "R12", "R13")
		cooperators, defectors := w.marks()
		found, vetoed := newCross(cooperators(c)), newCross(defectors(veto))
		for y := range w.Depth {
			f, v := w.anyIn(found, y), w.anyIn(vetoed, y)
			w.win(0, y, f[0], v[0])
			w.win(1, y, f[1], v[1])
		}
	})
	w.end()
}

func (w *writer) orderedCross() {
	w.begin("orderedCross", 4)
	w.openBrick(1)
	w.eachClause(func() {
		c, d, veto := w.openThreePlanes()
		cooperators, defectors := w.marks()
		cooperator, rival, vetoed := newCross(cooperators(c)), newCross(defectors(d)), newCross(defectors(veto))
		for y := range w.Depth {
			v := w.anyIn(vetoed, y)
			var cDown, rDown [2]*value
			for x, outer := range []int{0, 3} {
				cDown[x], rDown[x] = cooperator.mark(x+1, y+1), rival.mark(x+1, y+1)
				beside := [2][2]*value{{cooperator.mark(outer, y), rival.mark(outer, y)}, {cooperator.own[1-x], rival.own[1-x]}}
				// From the last in the order to the first: right, left, up, the cell itself.
				first := cDown[x]
				for _, earlier := range [][2]*value{beside[1-x], beside[x], {cooperator.up[x], rival.up[x]}, {cooperator.own[x], rival.own[x]}} {
					first = w.orAndNot(earlier[0], first, earlier[1])
				}
				w.win(x, y, first, v[x])
			}
			cooperator.up, cooperator.own = cooperator.own, cDown
			rival.up, rival.own = rival.own, rDown
		}
	})
	w.end()
}
