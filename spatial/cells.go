package spatial

import (
	"encoding/binary"
	"slices"
)

// AppendCells appends each cell's [Strategy] as a byte, in reading order.
// It is many times faster than calling [Lattice.At] for each.
func (l *Lattice) AppendCells(dst []byte) []byte {
	if l.wide() != nil {
		return append(dst, l.wide()...)
	}
	const ones = 0x0101010101010101
	end := len(dst) + l.cells.Width*l.cells.Height
	dst = slices.Grow(dst, end-len(dst))
	for i := 0; len(dst) < end; i++ {
		// Each byte keeps its own bit of eight, and a carry brings that to a fixed place.
		defects := uint64(uint8(^l.cells.Words[i/8] >> (i % 8 * 8)))
		eight := (defects*ones&0x8040201008040201 + 0x7f*ones) >> 7 & ones
		if end-len(dst) >= 8 {
			dst = binary.LittleEndian.AppendUint64(dst, eight)
		} else {
			dst = append(dst, binary.LittleEndian.AppendUint64(nil, eight)[:end-len(dst)]...)
		}
	}
	return dst
}
