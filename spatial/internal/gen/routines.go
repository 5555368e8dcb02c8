package main

import "fmt"

// The routines here are those of kernel/portable.go, unrolled down a brick so
// that what one row leaves for the next stays in registers.

// Registers with the same use in every routine that takes a brick.
const (
	brick   = "DI"
	scratch = "SI"
)

// cellColumn returns the register that openBrick points at a column, from 0 to 3.
func cellColumn(i int) string { return fmt.Sprint("R", 8+i) }

// openBrick points at the top of four columns of cells, the first of them
// that many to the left of the brick.
func (w *writer) openBrick(toLeft int) {
	w.line("MOVQ b+0(FP), %s", brick)
	w.line("MOVQ brick_scratch(%s), %s", brick, scratch)
	w.line("MOVQ brick_cells(%s), AX", brick)
	w.line("MOVQ brick_at(%s), BX", brick)
	w.line("MOVQ brick_stride(%s), CX", brick)
	for range toLeft {
		w.line("SUBQ CX, BX")
	}
	w.line("LEAQ (AX)(BX*8), %s", cellColumn(0))
	for i := 1; i < 4; i++ {
		w.line("LEAQ (%s)(CX*8), %s", cellColumn(i-1), cellColumn(i))
	}
}

func (w *writer) cell(column, y int) *value { return load(at(cellColumn(column), y*w.Lanes)) }

func (w *writer) won(x, y int) string { return at(scratch, w.Won()+(x*w.Depth+y)*w.Lanes) }

// eachColumn writes a routine that counts. It runs body for two columns, with
// the column in the middle of cell columns 0 to 2.
func (w *writer) eachColumn(name string, body func()) {
	w.begin(name, 1)
	w.openBrick(0)
	w.line("MOVQ brick_right(%s), AX", brick)
	w.line("LEAQ (%s)(AX*8), AX", scratch)
	w.line("MOVQ brick_next(%s), R12", brick)
	w.line("LEAQ (R12)(BX*8), R12")
	w.line("LEAQ (%s)(CX*8), R13", cellColumn(3))
	w.line("MOVQ $2, DX")
	w.label("column")
	body()
	for _, pointer := range []string{cellColumn(0), cellColumn(1), cellColumn(2), "R12", "R13"} {
		w.line("LEAQ (%s)(CX*8), %[1]s", pointer)
	}
	w.line("ADDQ $%d, AX", 8*w.Column())
	w.line("DECQ DX")
	w.line("JNZ column")
	w.end()
}

// counted returns where eachColumn keeps row y of plane n.
func (w *writer) counted(n, y int) string { return at("AX", (n-1)*w.Plane()+(y+1)*w.Lanes) }

// prefetchRow prefetches for the next brick: no CPU foresees a walk across
// columns, and a store that misses the cache holds up all those behind it.
func (w *writer) prefetchRow(y int) {
	if y*w.Lanes%8 == 0 {
		w.prefetch(at("R13", y*w.Lanes))
		if y >= 0 && y < w.Depth {
			w.prefetch(at("R12", y*w.Lanes))
		}
	}
}

// count fills in the planes that it is asked for.
func (w *writer) count(name string, wanted func(plane int) bool) {
	w.eachColumn(name, func() {
		var ones, twos []*value // of each row's three cells
		for y := -2; y < w.Depth+2; y++ {
			w.prefetchRow(y)
			sum, carry := w.add(w.cell(0, y), w.cell(1, y), w.cell(2, y))
			ones, twos = append(ones, sum), append(twos, carry)
			if len(ones) < 4 {
				continue
			}
			odd, p := w.addEach(ones[0], ones[1], ones[2], ones[3])
			q, r := w.addEach(twos[0], twos[1], twos[2], twos[3])
			for i := range 2 {
				save := func(n int, v *value) {
					if wanted(n) {
						w.save(w.counted(n, y-2+i), v)
					}
				}
				even := w.evens(p[i], q[i], r[i])
				for k, plane := range even {
					save(2*k+2, plane)
				}
				save(1, w.or(even[0], odd[i]))
				for k := 1; k < 4; k++ {
					save(2*k+1, w.orAnd(even[k], even[k-1], odd[i]))
				}
				save(9, w.and(even[3], odd[i]))
			}
			ones, twos = ones[2:], twos[2:]
		}
	})
}

func (w *writer) grade() {
	w.begin("grade", 10)
	w.line("MOVQ planes_base+0(FP), %s", scratch)
	w.line("MOVQ cells_base+24(FP), %s", cellColumn(0))
	w.line("MOVQ stride+48(FP), CX")
	w.line("LEAQ (%s)(CX*8), %s", cellColumn(0), cellColumn(1))
	w.each("grade", 56, func() {
		open := func(field, register string) func(x, y int) string {
			w.line("MOVQ grade_%s(AX), %s", field, register)
			w.line("LEAQ (%s)(%s*8), %[2]s", scratch, register)
			return func(x, y int) string { return at(register, x*w.Column()+y*w.Lanes) }
		}
		to, cooperator, defector := open("to", "CX"), open("cooperator", "DX"), open("defector", "DI")
		flipCooperator, flipDefector := load("grade_flipCooperator(AX)"), load("grade_flipDefector(AX)")
		for x := range 2 {
			for y := range w.Depth + 2 {
				c, d, cell := w.xor(flipCooperator, load(cooperator(x, y))), w.xor(flipDefector, load(defector(x, y))), w.cell(x, y)
				w.save(to(x, y), w.orAndNot(w.and(c, cell), d, cell))
			}
		}
	})
	w.end()
}

func (w *writer) keep() {
	w.begin("keep", 1)
	w.openBrick(0)
	for x := range 2 {
		for y := range w.Depth {
			w.save(w.won(x, y), w.and(w.cell(x, y), load(w.won(x, y))))
		}
	}
	w.end()
}

func (w *writer) store() {
	w.begin("store", 5)
	w.line("MOVQ b+0(FP), %s", brick)
	w.line("MOVQ brick_scratch(%s), %s", brick, scratch)
	w.line("MOVQ to_base+8(FP), R8")
	w.line("MOVQ stride+32(FP), AX")
	w.storeAndTally(func(x, y int) *value { return load(w.won(x, y)) })
	zero := w.zero()
	for i := range 2 * w.Depth {
		w.save(w.won(0, i), zero)
	}
	w.end()
}

// storeAndTally stores the winners at R8, in columns AX words apart. It counts
// them with carry-save adders, since few CPUs count the bits of a vector.
func (w *writer) storeAndTally(winners func(x, y int) *value) {
	w.line("LEAQ (R8)(AX*8), R9")
	// The top digit is the carry of the last brick. Counting it a brick late
	// avoids waiting for that store to reach the cache.
	top := w.Digits() - 1
	w.line("XORL AX, AX")
	for lane := range w.Lanes {
		w.line("POPCNTQ %s, BX", at(scratch, w.Tally()+top*w.Lanes+lane))
		w.line("ADDQ BX, AX")
	}
	w.line("SHLQ $%d, AX", top)
	w.line("ADDQ AX, brick_cooperators(%s)", brick)

	digit := func(i int) string { return at(scratch, w.Tally()+i*w.Lanes) }
	tally, waiting := make([]*value, top), make([]*value, top+1)
	for i := range tally {
		tally[i] = load(digit(i))
	}
	for x, to := range []string{"R8", "R9"} {
		for y := range w.Depth {
			v := winners(x, y)
			w.save(at(to, y*w.Lanes), v)
			i := 0
			for ; waiting[i] != nil; i++ {
				tally[i], v = w.add(tally[i], waiting[i], v)
				waiting[i] = nil
			}
			waiting[i] = v
		}
	}
	for i, v := range append(tally, waiting[top]) {
		w.save(digit(i), v)
	}
}

// eachVector writes a loop of CX turns that moves the pointers on by DX words.
func (w *writer) eachVector(pointers []string, body func()) {
	w.label("vector")
	body()
	for _, p := range pointers {
		w.line("LEAQ (%s)(DX*8), %[1]s", p)
	}
	w.line("DECQ CX")
	w.line("JNZ vector")
	w.end()
}

func (w *writer) mask() {
	w.begin("mask", 6)
	w.line("MOVQ words_base+0(FP), AX")
	w.line("MOVQ n+24(FP), CX")
	w.line("MOVQ step+32(FP), DX")
	w.line("MOVQ mask+40(FP), BX")
	w.eachVector([]string{"AX"}, func() { w.save("(AX)", w.and(load("(AX)"), load("(BX)"))) })
}

func (w *writer) move() {
	w.begin("move", 12)
	w.line("MOVQ m+0(FP), DI")
	w.line("MOVQ to_base+8(FP), R8")
	w.line("MOVQ from_base+32(FP), R9")
	w.line("MOVQ other_base+56(FP), R10")
	w.line("MOVQ n+80(FP), CX")
	w.line("MOVQ step+88(FP), DX")
	field := func(name string) *value { return load("move_" + name + "(DI)") }
	shift := func(v *value, part string) *value {
		return w.gate("VPSRLVQ", w.gate("VPSLLVQ", v, field(part+"Up")), field(part+"Down"))
	}
	w.eachVector([]string{"R8", "R9", "R10"}, func() {
		pick := field("pick")
		v := w.orAnd(w.andNot(load("(R10)"), pick), load("(R9)"), pick)
		out := w.orAnd(w.and(load("(R8)"), field("keep")), shift(v, "near"), field("near"))
		w.save("(R8)", w.orAnd(out, shift(w.gate("VPERMD", field("farWord"), v), "far"), field("far")))
	})
}
