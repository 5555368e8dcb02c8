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
