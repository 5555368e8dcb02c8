package main

import "fmt"

// A value is a vector: one in memory, or the output of a gate.
type value struct {
	op      string // the instruction; empty for a vector in memory
	inputs  []*value
	truth   func(a, b, c uint8) uint8 // for VPTERNLOGQ
	address string                    // where it is in memory or in a reserved register; for a store, where to
}

const (
	opStore    = "store"
	opGather   = "gather"
	opTernary  = "VPTERNLOGQ"
	opPrefetch = "PREFETCHT0"
)

// at returns the address of a word past a register.
func at(base string, words int) string { return fmt.Sprintf("%d(%s)", 8*words, base) }

func load(address string) *value { return &value{address: address} }

func (w *writer) emit(v *value) *value {
	w.circuit = append(w.circuit, v)
	return v
}

func (w *writer) save(address string, v *value) {
	w.emit(&value{op: opStore, inputs: []*value{v}, address: address})
}

func (w *writer) prefetch(address string) { w.emit(&value{op: opPrefetch, address: address}) }

// gate is an instruction whose second input may be in memory.
func (w *writer) gate(op string, inputs ...*value) *value {
	return w.emit(&value{op: op, inputs: inputs})
}

func (w *writer) logic(op string, inputs ...*value) *value {
	if w.ternary {
		op += "Q"
	}
	return w.gate(op, inputs...)
}

func (w *writer) zero() *value              { return w.logic("VPXOR") }
func (w *writer) and(a, b *value) *value    { return w.logic("VPAND", a, b) }
func (w *writer) or(a, b *value) *value     { return w.logic("VPOR", a, b) }
func (w *writer) xor(a, b *value) *value    { return w.logic("VPXOR", a, b) }
func (w *writer) andNot(a, b *value) *value { return w.logic("VPANDN", b, a) }

func (w *writer) gate3(a, b, c *value, truth func(a, b, c uint8) uint8) *value {
	return w.emit(&value{op: opTernary, inputs: []*value{a, b, c}, truth: truth})
}

// orAnd returns a | b&c.
func (w *writer) orAnd(a, b, c *value) *value {
	if w.ternary {
		return w.gate3(a, b, c, func(a, b, c uint8) uint8 { return a | b&c })
	}
	return w.or(a, w.and(b, c))
}

// orAndNot returns a | b&^c.
func (w *writer) orAndNot(a, b, c *value) *value {
	if w.ternary {
		return w.gate3(a, b, c, func(a, b, c uint8) uint8 { return a | b&^c })
	}
	return w.or(a, w.andNot(b, c))
}

// orAndNotInto does register |= a&^b, for a register that the allocator leaves alone.
func (w *writer) orAndNotInto(register string, a, b *value) {
	w.emit(&value{op: opGather, inputs: []*value{a, b}, address: register})
}

// eitherUnless returns (a|b) &^ c.
func (w *writer) eitherUnless(a, b, c *value) *value {
	if w.ternary {
		return w.gate3(a, b, c, func(a, b, c uint8) uint8 { return (a | b) &^ c })
	}
	return w.andNot(w.or(a, b), c)
}

func (w *writer) or3(a, b, c *value) *value {
	if w.ternary {
		return w.gate3(a, b, c, func(a, b, c uint8) uint8 { return a | b | c })
	}
	return w.or(a, w.or(b, c))
}

// orEach returns a|b|c and b|c|d.
func (w *writer) orEach(a, b, c, d *value) [2]*value {
	if w.ternary {
		return [2]*value{w.or3(a, b, c), w.or3(b, c, d)}
	}
	middle := w.or(b, c)
	return [2]*value{w.or(a, middle), w.or(middle, d)}
}

// add is a full adder.
func (w *writer) add(a, b, c *value) (sum, carry *value) {
	if w.ternary {
		sum = w.gate3(a, b, c, func(a, b, c uint8) uint8 { return a ^ b ^ c })
		// Working from the sum frees a for the first gate to overwrite.
		return sum, w.gate3(sum, b, c, func(sum, b, c uint8) uint8 { return b&c | (b^c)&^sum })
	}
	odd, both := w.xor(b, c), w.and(b, c)
	return w.xor(odd, a), w.orAnd(both, odd, a)
}

// addEach returns the sums and carries of a+b+c and b+c+d.
func (w *writer) addEach(a, b, c, d *value) (sums, carries [2]*value) {
	if w.ternary {
		sums[0], carries[0] = w.add(a, b, c)
		sums[1], carries[1] = w.add(b, c, d)
		return sums, carries
	}
	odd, both := w.xor(b, c), w.and(b, c)
	for i, outer := range []*value{a, d} {
		sums[i], carries[i] = w.xor(odd, outer), w.orAnd(both, odd, outer)
	}
	return sums, carries
}

// evens returns whether p + q + 2r is at least 1, 2, 3 and 4.
func (w *writer) evens(p, q, r *value) [4]*value {
	either, both := w.or(p, q), w.and(p, q)
	return [4]*value{w.or(either, r), w.or(both, r), w.and(either, r), w.and(both, r)}
}
