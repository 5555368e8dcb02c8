package fsm

// A joint is the product of two machines. It has a row for each pair of states,
// and an entry for each class of the round's three draws, so a round is one
// step. Every uint16 is an index into it, which spares the bounds checks.
type joint struct {
	next    [1 << 16]uint16 // the offset of the row that follows
	payoffs [1 << 16]int64  // packed
	start   uint32
}

// tabulate reports false if the table would not fit, or would have more entries than are worth making.
func (j *joint) tabulate(p Pair, worth int64) bool {
	row, column, outcomes := p.Row, p.Column, len(p.packed)
	rows, columns := len(row.rows)/row.width, len(column.rows)/column.width
	width := int64(p.events.Len()) * int64(row.draws.Len()) * int64(column.draws.Len())
	if p.packed == nil || width > min(int64(len(j.next)), worth)/int64(rows)/int64(columns) {
		return false
	}
	offset := func(r, c uint32) uint32 {
		return (r/uint32(row.width)*uint32(columns) + c/uint32(column.width)) * uint32(width)
	}
	j.start = offset(uint32(row.start), uint32(column.start))
	entry := 0
	for r := 0; r < len(row.rows); r += row.width {
		for c := 0; c < len(column.rows); c += column.width {
			for event := range p.events.Len() {
				for _, rowShare := range row.rows[r+outcomes+event*row.draws.Len():][:row.draws.Len()] {
					for _, columnShare := range column.rows[c+outcomes+event*column.draws.Len():][:column.draws.Len()] {
						o := int(rowShare + columnShare)
						j.next[entry], j.payoffs[entry] = uint16(offset(row.rows[r+o], column.rows[c+o])), p.packed[o]
						entry++
					}
				}
			}
		}
	}
	return true
}

// runJoint plays a batch in every lane. An idle lane wanders harmlessly.
func (w *workspace) runJoint(rounds uint8) {
	a0, a1, a2, a3 := uint16(w.at[0][0]), uint16(w.at[1][0]), uint16(w.at[2][0]), uint16(w.at[3][0])
	var s0, s1, s2, s3 int64
	for i := range uint(rounds) {
		a0 += w.classes[1][0][i]
		a0, s0 = w.joint.next[a0], s0+w.joint.payoffs[a0]
		a1 += w.classes[1][1][i]
		a1, s1 = w.joint.next[a1], s1+w.joint.payoffs[a1]
		a2 += w.classes[1][2][i]
		a2, s2 = w.joint.next[a2], s2+w.joint.payoffs[a2]
		a3 += w.classes[1][3][i]
		a3, s3 = w.joint.next[a3], s3+w.joint.payoffs[a3]
	}
	w.at[0][0], w.at[1][0], w.at[2][0], w.at[3][0] = uint32(a0), uint32(a1), uint32(a2), uint32(a3)
	for lane, sum := range [lanes]int64{s0, s1, s2, s3} {
		row, column := unpack(sum)
		w.totals[lane][0] += row
		w.totals[lane][1] += column
	}
}
