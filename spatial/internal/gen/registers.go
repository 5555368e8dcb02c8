package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agon/agon/spatial/internal/shape"
)

// The operands of VPTERNLOGQ, as columns of its truth table.
const (
	first  = 0b11110000
	second = 0b11001100
	third  = 0b10101010
)

// An allocator writes a circuit's gates in their order. It loads a vector when
// it is first needed, and when registers run out, gives up the one that is
// needed last.
type allocator struct {
	*writer
	holds  []*value         // by register
	spills []*value         // by slot
	uses   map[*value][]int // the gates still to read each value
}

// flush writes the waiting gates. No value stays in a register past it.
func (w *writer) flush() {
	circuit := w.circuit
	w.circuit = nil
	a := allocator{w, make([]*value, w.registers), make([]*value, shape.Spills), map[*value][]int{}}
	unused := func(v *value) bool { return v.address == "" && len(a.uses[v]) == 0 }
	for i, v := range slices.Backward(circuit) {
		if unused(v) {
			continue
		}
		for _, in := range v.inputs {
			a.uses[in] = slices.Insert(a.uses[in], 0, i)
		}
	}
	for _, v := range circuit {
		switch {
		case unused(v):
		case v.op == opStore && strings.HasPrefix(v.inputs[0].address, a.prefix):
			a.line("%s %s, %s", a.copyOp, v.inputs[0].address, v.address)
			a.release(v.inputs)
		case v.op == opStore:
			a.line("%s %s, %s", a.copyOp, a.fetch(v.inputs[0], v.inputs), v.address)
			a.release(v.inputs)
		case v.op == opPrefetch:
			a.line("%s %s", v.op, v.address)
		case v.op == opGather:
			x, y := a.fetch(v.inputs[0], v.inputs), a.fetch(v.inputs[1], v.inputs)
			a.line("%s $0x%02x, %s, %s, %s", opTernary, first|second&^third, y, x, v.address)
			a.release(v.inputs)
		case v.op == opTernary:
			a.writeTernary(v)
		case len(v.inputs) == 0:
			r := a.claim(v, nil)
			a.line("%s %s, %s, %s", v.op, r, r, r)
		default:
			a.writeBinary(v)
		}
	}
}

func (a *allocator) writeBinary(v *value) {
	left, right := v.inputs[0], v.inputs[1]
	commutes := slices.Contains([]string{"VPAND", "VPOR", "VPXOR"}, strings.TrimSuffix(v.op, "Q"))
	if commutes && a.streams(left) {
		left, right = right, left
	}
	x, y := a.fetch(left, v.inputs), a.operand(right, v.inputs)
	a.release(v.inputs)
	a.line("%s %s, %s, %s", v.op, y, x, a.claim(v, nil))
}

// writeTernary orders the inputs to suit the instruction, which overwrites the
// first and may read the last from memory.
func (a *allocator) writeTernary(v *value) {
	var in []*value
	least := 99
	for _, order := range [][3]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
		try := []*value{v.inputs[order[0]], v.inputs[order[1]], v.inputs[order[2]]}
		extra := 0
		if len(a.uses[try[0]]) > 1 {
			extra++
		}
		if !a.streams(try[2]) {
			extra++
		}
		if extra < least {
			in, least = try, extra
		}
	}
	column := map[*value]uint8{in[0]: first, in[1]: second, in[2]: third}
	table := v.truth(column[v.inputs[0]], column[v.inputs[1]], column[v.inputs[2]])
	out, y, z := a.fetch(in[0], in), a.fetch(in[1], in), a.operand(in[2], in)
	if len(a.uses[in[0]]) > 1 {
		original := out
		out = a.claim(v, in)
		a.line("%s %s, %s", a.copyOp, original, out)
	} else {
		a.holds[slices.Index(a.holds, in[0])] = v
	}
	a.release(in)
	a.line("%s $0x%02x, %s, %s, %s", v.op, table, z, y, out)
}

// streams reports whether v is best read straight from memory: it is in no
// register, and this is its last use.
func (a *allocator) streams(v *value) bool {
	return !slices.Contains(a.holds, v) && len(a.uses[v]) == 1
}

func (a *allocator) operand(v *value, busy []*value) string {
	if a.streams(v) {
		return v.address
	}
	return a.fetch(v, busy)
}

// fetch returns the register that holds v, loading it if need be.
func (a *allocator) fetch(v *value, busy []*value) string {
	if r := slices.Index(a.holds, v); r >= 0 {
		return a.register(r)
	}
	r := a.claim(v, busy)
	a.line("%s %s, %s", a.copyOp, v.address, r)
	return r
}

// claim finds a register for v, sparing those of the busy values.
func (a *allocator) claim(v *value, busy []*value) string {
	r := slices.Index(a.holds, nil)
	if r < 0 {
		for i, held := range a.holds {
			if !slices.Contains(busy, held) && (r < 0 || a.uses[held][0] > a.uses[a.holds[r]][0]) {
				r = i
			}
		}
		if evicted := a.holds[r]; evicted.address == "" {
			slot := slices.Index(a.spills, nil)
			a.spills[slot], evicted.address = evicted, at(scratch, a.Spill()+slot*a.Lanes)
			a.line("%s %s, %s", a.copyOp, a.register(r), evicted.address)
		}
	}
	a.holds[r] = v
	return a.register(r)
}

// release notes that the inputs have been read, and frees those that are done with.
func (a *allocator) release(inputs []*value) {
	for _, v := range inputs {
		if a.uses[v] = a.uses[v][1:]; len(a.uses[v]) > 0 {
			continue
		}
		for _, places := range [][]*value{a.holds, a.spills} {
			if i := slices.Index(places, v); i >= 0 {
				places[i] = nil
			}
		}
	}
}

func (a *allocator) register(r int) string { return fmt.Sprint(a.prefix, r) }
