package main

import "fmt"

// A plane reads one of a clause's planes, in columns 0 to 3.
type plane func(column, y int) *value

// openPlane points two registers at the plane that a field of the clause names.
func (w *writer) openPlane(field, left, right string) plane {
	w.line("IMUL3Q $%d, clause_%s(AX), %s", 8*w.Plane(), field, left)
	w.line("LEAQ (R15)(%s*1), %s", left, right)
	w.line("ADDQ R14, %s", left)
	return w.planeAt(left, right)
}

func (w *writer) planeAt(left, right string) plane {
	return func(column, y int) *value {
		return load(at([]string{left, right}[column/2], column%2*w.Column()+(y+1)*w.Lanes))
	}
}

// openRing points R14 and R15 at where plane 0 of each half would be.
func (w *writer) openRing() {
	for _, half := range [][2]string{{"left", "R14"}, {"right", "R15"}} {
		w.line("MOVQ brick_%s(%s), %s", half[0], brick, half[1])
		w.line("LEAQ %d(%s)(%s*8), %[3]s", -8*w.Plane(), scratch, half[1])
	}
}

// openThreePlanes opens all of a clause's planes. The last takes over the ring's
// registers, there being no others.
func (w *writer) openThreePlanes() (c, d, veto plane) {
	w.openRing()
	c, veto = w.openPlane("c", "CX", "DX"), w.openPlane("veto", "R12", "R13")
	w.line("IMUL3Q $%d, clause_d(AX), %s", 8*w.Plane(), brick)
	w.line("ADDQ %s, R14", brick)
	w.line("ADDQ %s, R15", brick)
	w.line("MOVQ b+0(FP), %s", brick)
	return c, w.planeAt("R14", "R15"), veto
}

// each runs body with AX at each element of a slice, which is not empty. The
// slice is the argument at that offset, and is named after its elements' type.
func (w *writer) each(element string, offset int, body func()) {
	w.line("MOVQ %ss_base+%d(FP), AX", element, offset)
	w.line("MOVQ %ss_len+%d(FP), BX", element, offset+8)
	w.label(element)
	body()
	w.line("ADDQ $%s__size, AX", element)
	w.line("DECQ BX")
	w.line("JNZ %s", element)
}

func (w *writer) eachClause(body func()) { w.each("clause", 8, body) }

func (w *writer) rowOfCells(y int) [4]*value {
	return [4]*value{w.cell(0, y), w.cell(1, y), w.cell(2, y), w.cell(3, y)}
}

// defectorsNear returns, for the brick's two columns, whether a defector in row
// y and at most one column away is marked in the plane.
func (w *writer) defectorsNear(p plane, cells [4]*value, y int) [2]*value {
	middle := w.orAndNot(w.andNot(p(1, y), cells[1]), p(2, y), cells[2])
	return [2]*value{w.orAndNot(middle, p(0, y), cells[0]), w.orAndNot(middle, p(3, y), cells[3])}
}

// A window holds a value for each column of the brick in up to four rows.
type window [][2]*value

// near returns, for the middle two rows of column x, the OR of three rows.
func (w *writer) near(rows window, x int) [2]*value {
	return w.orEach(rows[0][x], rows[1][x], rows[2][x], rows[3][x])
}

func (w *writer) win(x, y int, holds, vetoed *value) {
	w.save(w.won(x, y), w.orAndNot(load(w.won(x, y)), holds, vetoed))
}

// cooperatorsNear is defectorsNear for cooperators.
func (w *writer) cooperatorsNear(p plane, cells [4]*value, y int) [2]*value {
	middle := w.orAnd(w.and(p(1, y), cells[1]), p(2, y), cells[2])
	return [2]*value{w.orAnd(middle, p(0, y), cells[0]), w.orAnd(middle, p(3, y), cells[3])}
}

// anyNear is defectorsNear for cells of either strategy.
func (w *writer) anyNear(p plane, _ [4]*value, y int) [2]*value {
	return w.orEach(p(0, y), p(1, y), p(2, y), p(3, y))
}

// A finder looks along row y for the cells that a clause asks for.
type finder func(p plane, cells [4]*value, y int) [2]*value

// unrivalled writes a routine for clauses without rivals.
func (w *writer) unrivalled(name string, find finder) {
	w.begin(name, 4)
	w.openBrick(1)
	w.unrivalledClauses(find, w.win)
	w.end()
}

func (w *writer) unrivalledClauses(find finder, win func(x, y int, holds, vetoed *value)) {
	w.openRing()
	w.eachClause(func() {
		c, veto := w.openPlane("c", "CX", "DX"), w.openPlane("veto", "R12", "R13")
		var found, vetoed window
		for y := -1; y <= w.Depth; y++ {
			cells := w.rowOfCells(y)
			vetoed = append(vetoed, w.defectorsNear(veto, cells, y))
			found = append(found, find(c, cells, y))
			if len(found) < 4 {
				continue
			}
			for x := range 2 {
				f, v := w.near(found, x), w.near(vetoed, x)
				win(x, y-2, f[0], v[0])
				win(x, y-1, f[1], v[1])
			}
			found, vetoed = found[2:], vetoed[2:]
		}
	})
}

// settle is outright and store in one. It keeps the winners in the top registers.
func (w *writer) settle() {
	w.begin("settle", 4)
	w.openBrick(1)
	all := w.registers
	w.registers -= 2 * w.Depth
	winners := func(x, y int) string { return fmt.Sprint(w.prefix, all-1-x*w.Depth-y) }
	for i := range 2 * w.Depth {
		w.line("VPXORQ %s, %[1]s, %[1]s", winners(0, i))
	}
	w.line("CMPB brick_gathered(%s), $0", brick)
	w.line("JEQ start")
	w.line("VPXORQ Z0, Z0, Z0")
	for i := range 2 * w.Depth {
		w.line("%s %s, %s", w.copyOp, w.won(0, i), winners(0, i))
		w.line("%s Z0, %s", w.copyOp, w.won(0, i))
	}
	w.label("start")
	w.unrivalledClauses(w.anyNear, func(x, y int, holds, vetoed *value) { w.orAndNotInto(winners(x, y), holds, vetoed) })
	w.line("MOVQ brick_next(%s), R8", brick)
	w.line("MOVQ brick_at(%s), AX", brick)
	w.line("LEAQ (R8)(AX*8), R8")
	w.line("MOVQ brick_stride(%s), AX", brick)
	w.storeAndTally(func(x, y int) *value { return load(winners(x, y)) })
	w.end()
	w.registers = all
}

// A rowsBelow is what ordered remembers of the rows below, in one column. Going
// upward, each row overrules those before it, which takes the fewest registers.
type rowsBelow struct {
	first, firstOfTwo *value // whether a cooperator comes first in the last row, and the last two
	vetoed, lost      *value // by the last row; by the last two or by being a rival oneself
	own               *value // whether the cell in the last row is a cooperator with c
}

func (w *writer) ordered() {
	w.begin("ordered", 4)
	w.openBrick(1)
	w.eachClause(func() {
		c, d, veto := w.openThreePlanes()
		var below [2]rowsBelow
		for y := w.Depth; y >= -1; y-- {
			cells := w.rowOfCells(y)
			var cooperator, rival [4]*value
			classify := func(i int) { cooperator[i], rival[i] = w.and(cells[i], c(i, y)), w.andNot(d(i, y), cells[i]) }
			vetoedInMiddle := w.orAndNot(w.andNot(veto(1, y), cells[1]), veto(2, y), cells[2])
			classify(1)
			classify(2)
			for x, outer := range []int{0, 3} {
				classify(outer)
				old, now := below[x], rowsBelow{own: cooperator[x+1]}
				now.vetoed = w.orAndNot(vetoedInMiddle, veto(outer, y), cells[outer])
				now.first = w.orAndNot(cooperator[x], w.orAndNot(cooperator[x+1], cooperator[x+2], rival[x+1]), rival[x])
				anyRival := w.or3(rival[x], rival[x+1], rival[x+2])
				if old.firstOfTwo != nil {
					w.win(x, y+1, w.eitherUnless(old.own, w.orAndNot(now.first, old.firstOfTwo, anyRival), old.lost), now.vetoed)
				}
				if old.first != nil {
					now.firstOfTwo = w.orAndNot(now.first, old.first, anyRival)
					now.lost = w.or3(old.vetoed, now.vetoed, rival[x+1])
				}
				below[x] = now
			}
		}
	})
	w.end()
}
