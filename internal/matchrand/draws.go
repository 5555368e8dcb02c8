package matchrand

import (
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/random"
)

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
