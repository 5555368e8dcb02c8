package automaton

import (
	"github.com/agon/agon/internal/chance"
	"github.com/agon/agon/internal/nature"
)

// maxJoint bounds a joint table's entries, to about the size of a core's cache.
const maxJoint = 1 << 18

// A joint is the product of two machines and nature. It has a row for each
// reachable pair of states, and a column for each class of the round's three
// draws. A round is then one load that waits on the round before.
type joint struct {
	// next holds the offset of the row that follows.
	next    []uint32
	payoffs [][2]int64
	classes [nature.NumStreams]*chance.Classes
}

// tabulate returns nil if the table would have more than limit entries.
func (p *Pair) tabulate(limit int) *joint {
	events, rows, columns := p.classes, p.sides[0].classes, p.sides[1].classes
	if events == nil || rows == nil || columns == nil {
		return nil
	}
	width := events.Len() * rows.Len() * columns.Len()
	j := &joint{classes: [...]*chance.Classes{events, rows, columns}}
	found := [][2]int{{p.sides[0].Start, p.sides[1].Start}}
	numbers := map[[2]int]int{found[0]: 0}
	for i := 0; i < len(found); i++ {
		if len(found)*width > limit {
			return nil
		}
		for e := range events.Len() {
			event := p.nature.Draw(events.Example(e))
			for r := range rows.Len() {
				for c := range columns.Len() {
					states := found[i]
					payoffs := p.step(&states, event, rows.Example(r), columns.Example(c))
					number, known := numbers[states]
					if !known {
						number = len(found)
						numbers[states], found = number, append(found, states)
					}
					j.next, j.payoffs = append(j.next, uint32(number*width)), append(j.payoffs, *payoffs)
				}
			}
		}
	}
	return j
}

// run plays rounds between machines that mix no actions.
func (j *joint) run(c *cursor, rounds int) {
	stream, events := c.streams[nature.Stream], j.classes[nature.Stream]
	next, payoffs := j.next, j.payoffs[:len(j.next)]
	at, row, column := uint(c.states[0]), c.totals[0], c.totals[1]
	for ; rounds > 0; rounds-- {
		entry := at + events.Of(stream.Uint64())
		at = uint(next[entry])
		row += payoffs[entry][0]
		column += payoffs[entry][1]
	}
	c.streams[nature.Stream], c.states[0], c.totals = stream, int(at), [2]int64{row, column}
}

// runMixed classifies the draws a batch at a time, one stream after another,
// since all three at once would not fit in registers.
func (j *joint) runMixed(c *cursor, rounds int) {
	var buffer [128]uint32
	next, payoffs := j.next, j.payoffs[:len(j.next)]
	for ; rounds > 0; rounds -= len(buffer) {
		batch := buffer[:min(rounds, len(buffer))]
		clear(batch)
		for i, classes := range j.classes {
			if classes.Len() > 1 {
				classes.Append(batch, &c.streams[i])
			}
		}
		at, row, column := uint(c.states[0]), c.totals[0], c.totals[1]
		for _, offset := range batch {
			entry := at + uint(offset)
			at = uint(next[entry])
			row += payoffs[entry][0]
			column += payoffs[entry][1]
		}
		c.states[0], c.totals = int(at), [2]int64{row, column}
	}
}
