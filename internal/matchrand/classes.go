package matchrand

import (
	"slices"

	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/random"
)

const (
	guideBits  = 12
	maxClasses = 1 << guideBits
	// split marks a cell of the guide that holds draws of later classes too.
	split = 1 << 15
)

// Classes sorts draws into the few classes that some distributions can tell
// apart, so that what follows from a draw can be tabulated by its class.
type Classes struct {
	starts []uint64
	guide  *[1 << guideBits]uint16 // the first class for each value of a draw's top bits
}

// Classify returns the classes of these distributions, or nil if there are too many.
func Classify(dists ...*Dist) *Classes {
	starts := []uint64{0}
	for _, d := range dists {
		starts = append(starts, d.starts...)
	}
	slices.Sort(starts)
	c := &Classes{starts: slices.Compact(starts)}
	switch {
	case c.Len() > maxClasses:
		return nil
	case c.Len() == 1:
		return c
	}
	c.guide = new([1 << guideBits]uint16)
	class := uint16(0)
	for cell := range c.guide {
		const rest = 64 - guideBits
		class = c.search(class, uint64(cell)<<rest)
		c.guide[cell] = class
		if c.search(class, uint64(cell)<<rest|(1<<rest-1)) != class {
			c.guide[cell] |= split
		}
	}
	return c
}

// search returns a draw's class, given one that is no later.
func (c *Classes) search(class uint16, draw uint64) uint16 {
	for int(class)+1 < len(c.starts) && c.starts[class+1] <= draw {
		class++
	}
	return class
}

// Len returns the number of classes.
func (c *Classes) Len() int { return len(c.starts) }

// Example returns a draw of a class.
func (c *Classes) Example(class int) uint64 { return c.starts[class] }

// Append gives each number one more digit in base Len: the class of a fresh draw.
func (c *Classes) Append(numbers []uint16, from *random.Stream) {
	for base := uint16(c.Len()); len(numbers) > 0; {
		plain := appendPlain(numbers, from.State(), base, c.guide)
		from.Skip(uint64(plain))
		numbers = numbers[plain:]
		if len(numbers) > 0 {
			draw := from.Uint64()
			numbers[0] = numbers[0]*base + c.search(c.guide[draw>>(64-guideBits)]-split, draw)
			numbers = numbers[1:]
		}
	}
}

// appendPlain stops at the first draw that the guide does not settle, and
// returns how many it did. Apart from the rare case, its loop fits in registers.
//
//go:noinline
func appendPlain(numbers []uint16, state uint64, base uint16, guide *[1 << guideBits]uint16) int {
	_ = guide[0]
	for i, number := range numbers {
		state += num.SplitMixStep
		class := guide[num.SplitMix(state)>>(64-guideBits)]
		if class >= split {
			return i
		}
		numbers[i] = number*base + class
	}
	return len(numbers)
}

// Group is the number of draws whose top bits come from one random number.
const Group = 64 / guideBits

// Draws is a sequence of independent 64-bit draws that is cheap to classify.
// A draw's top bits nearly always settle its class, so one number of the stream
// supplies those of a whole group. The rest of each draw comes from the far side
// of the stream's cycle, and need not be computed unless it matters.
type Draws struct{ Stream random.Stream }

// At returns the draw with this index.
func (d Draws) At(i int) uint64 {
	top, rest := d.Stream, d.Stream
	top.Skip(uint64(i / Group))
	rest.Skip(1<<63 + uint64(i))
	return top.Uint64()>>(i%Group*guideBits)<<(64-guideBits) | rest.Uint64()>>guideBits
}

// Classify sets dst to the classes of the draws from first on. Both first and
// the length of dst are multiples of Group.
func (d Draws) Classify(dst []uint16, first int, c *Classes) {
	if c.guide == nil {
		clear(dst)
		return
	}
	stream := d.Stream
	stream.Skip(uint64(first / Group))
	if lookUp(dst, stream.State(), c.guide)&split == 0 {
		return
	}
	for i, class := range dst {
		if class >= split {
			dst[i] = c.search(class-split, d.At(first+i))
		}
	}
}

// lookUp fills dst from the guide alone, and returns the union of what it wrote.
func lookUp(dst []uint16, state uint64, guide *[1 << guideBits]uint16) (union uint16) {
	const cell = 1<<guideBits - 1
	for end := Group; end <= len(dst); end += Group {
		state += num.SplitMixStep
		bits, group := num.SplitMix(state), (*[Group]uint16)(dst[end-Group:end])
		c0, c1, c2 := guide[bits&cell], guide[bits>>guideBits&cell], guide[bits>>(2*guideBits)&cell]
		group[0], group[1], group[2], union = c0, c1, c2, union|c0|c1|c2
		c3, c4 := guide[bits>>(3*guideBits)&cell], guide[bits>>(4*guideBits)&cell]
		group[3], group[4], union = c3, c4, union|c3|c4
	}
	return union
}
