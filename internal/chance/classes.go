package chance

import (
	"slices"

	"github.com/agon/agon/random"
)

const (
	guideBits = 11
	// split marks a cell of the guide that holds draws of more than one class.
	split = 255
)

// Classes sorts draws into the few classes that some distributions can tell
// apart, so that what follows from a draw can be tabulated by its class.
type Classes struct {
	starts []uint64
	guide  [1 << guideBits]uint8 // by a draw's top bits
}

// Classify returns the classes of these distributions, or nil if there are too many.
func Classify(dists ...*Dist) *Classes {
	starts := []uint64{0}
	for _, d := range dists {
		starts = append(starts, d.starts...)
	}
	slices.Sort(starts)
	if starts = slices.Compact(starts); len(starts) > split {
		return nil
	}
	c := &Classes{starts: starts}
	for cell := range c.guide {
		const rest = 64 - guideBits
		first := uint64(cell) << rest
		c.guide[cell] = split
		if class := interval(starts, first); class == interval(starts, first|(1<<rest-1)) {
			c.guide[cell] = uint8(class)
		}
	}
	return c
}

// Len returns the number of classes.
func (c *Classes) Len() int { return len(c.starts) }

// Example returns a draw of a class.
func (c *Classes) Example(class int) uint64 { return c.starts[class] }

// Of returns a draw's class. It makes no call and seldom branches, for use in inner loops.
func (c *Classes) Of(draw uint64) uint {
	class := uint(c.guide[draw>>(64-guideBits)])
	if class == split {
		for class = uint(len(c.starts) - 1); c.starts[class] > draw; {
			class--
		}
	}
	return class
}

// Append draws once for each number, and makes the draw's class its last digit in base Len.
func (c *Classes) Append(numbers []uint32, from *random.Stream) {
	stream, base := *from, uint32(c.Len())
	for i := range numbers {
		numbers[i] = numbers[i]*base + uint32(c.Of(stream.Uint64()))
	}
	*from = stream
}
