package fsm

import (
	"context"
	"math"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/matchrand"
	"github.com/agon/agon/random"
)

// maxContender bounds the entries of a contender's table.
const maxContender = 1 << 22

// An Arena holds what all matches between machines share, under one set of rules.
type Arena struct {
	model  *matchrand.Model
	rounds int
	events *matchrand.Classes
	// packed holds each outcome's payoffs in one word, or is nil if a batch's sums might not fit.
	packed []int64
}

// NewArena returns nil for a game that is too large to tabulate, or whose totals need more than 64 bits.
func NewArena(m *matchrand.Model, rounds int) *Arena {
	a := &Arena{model: m, rounds: rounds, events: matchrand.Classify(m.Dist)}
	if m.Small == nil || a.events == nil {
		return nil
	}
	if max(m.Lowest.BitLen(), m.Highest.BitLen())+batchBits < 32 {
		for _, p := range m.Small {
			a.packed = append(a.packed, p[0]<<32+p[1])
		}
	}
	return a
}

func unpack(sum int64) (row, column int64) {
	column = int64(int32(sum))
	return (sum - column) >> 32, column
}

// A Contender is a table laid out for one seat of an arena. Each state has a
// row, in two parts. The first gives the offset of the next state's row for
// each outcome. The second gives, for each class of the match's draw and of the
// machine's own, this seat's share of the outcome's index.
type Contender struct {
	rows         []uint32
	start, width int
	draws        *matchrand.Classes
}

// Contender returns nil if there is no arena, or if the table would be too large.
func (a *Arena) Contender(t *Table, seat game.Role) *Contender {
	dists := make([]*matchrand.Dist, len(t.Mixes))
	for i, mix := range t.Mixes {
		dists[i] = mix.dist
	}
	c := &Contender{draws: matchrand.Classify(dists...)}
	if a == nil || c.draws == nil {
		return nil
	}
	g := a.model.Game
	c.width = g.NumOutcomes() + a.events.Len()*c.draws.Len()
	if c.width > min(math.MaxUint16, maxContender/len(t.States)) {
		return nil
	}
	c.start, c.rows = t.Start*c.width, make([]uint32, 0, len(t.States)*c.width)
	for state := range t.States {
		for outcome := range g.NumOutcomes() {
			c.rows = append(c.rows, uint32(t.After(state, g.Outcome(outcome).Play(seat))*c.width))
		}
		for class := range a.events.Len() {
			event := a.model.Draw(a.events.Example(class))
			for draw := range c.draws.Len() {
				var chosen [2]int
				chosen[seat] = t.choose(state, int(event.Types[seat]), c.draws.Example(draw))
				o := a.model.Outcome(event, chosen)
				o.Actions[seat.Other()], o.Types[seat.Other()] = 0, 0
				c.rows = append(c.rows, uint32(g.Index(o)))
			}
		}
	}
	return c
}

func (c *Contender) mixes() bool { return c.draws.Len() > 1 }

// Deterministic reports whether two agents are machines whose every match is the same.
func Deterministic(m *matchrand.Model, row, column *Table) bool {
	return row != nil && column != nil && len(row.Mixes)+len(column.Mixes) == 0 && m.Dist.Certain()
}

const (
	// Matches are played in batches of rounds: first all the draws, which do
	// not wait for each other, and then the rounds, which do.
	batchBits = 8
	batch     = 1 << batchBits / matchrand.Group * matchrand.Group
	// Several matches advance in step, each in a slot, so that the CPU has work while each waits for its load.
	slots = 4
)

// A Pair is two machines in their seats.
type Pair struct {
	*Arena
	Row, Column *Contender
}

// A Runner plays pairs, one at a time, and keeps its memory from one to the
// next. The zero Runner is ready to use.
type Runner struct{ *workspace }

// A workspace is a Runner's memory, which is too large to make before it is needed.
type workspace struct {
	Pair
	joint joint
	// classes holds a batch of each slot's draws as the row and the column see
	// them. For a joint table, the column's include the row's.
	classes [2][slots][1 << batchBits]uint16
	streams [slots][matchrand.NumStreams]random.Stream
	at      [slots][2]uint32
	totals  [slots][2]int64
}

// Play plays the matches of seed, seed+1 and so on, and reports each one's
// scores times the game's denominator, in order.
func (r *Runner) Play(ctx context.Context, p Pair, seed random.Seed, matches int, report func([2]int64)) error {
	if r.workspace == nil {
		r.workspace = new(workspace)
	}
	r.Pair = p
	joint := r.joint.tabulate(p, int64(matches)*int64(p.rounds)/4)
	streams := matchrand.ChanceStream + 1
	if p.Row.mixes() || p.Column.mixes() {
		streams = matchrand.NumStreams
	}
	for match, batches := 0, 0; match < matches; match += slots {
		active := min(slots, matches-match)
		for slot := range active {
			seed.Plus(uint64(match + slot)).Streams(r.streams[slot][:streams])
			r.at[slot] = [2]uint32{uint32(p.Row.start), uint32(p.Column.start)}
			if joint {
				r.at[slot][0] = r.joint.start
			}
		}
		r.totals = [slots][2]int64{}
		for first := 0; first < p.rounds; first += batch {
			batches++
			if batches%1024 == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
			rounds := min(batch, p.rounds-first)
			for slot := range active {
				r.draw(slot, first, rounds, joint)
			}
			if joint {
				r.runJoint(uint8(rounds))
			} else {
				r.walk(active, rounds)
			}
		}
		for _, totals := range r.totals[:active] {
			report(totals)
		}
	}
	return nil
}

func (w *workspace) draw(slot, first, rounds int, joint bool) {
	streams, rows, columns := &w.streams[slot], w.classes[0][slot][:rounds], w.classes[1][slot][:rounds]
	matchrand.Draws{Stream: streams[matchrand.ChanceStream]}.Classify(columns[:(rounds+matchrand.Group-1)/matchrand.Group*matchrand.Group], first, w.events)
	if joint {
		rows = columns
	} else {
		copy(rows, columns)
	}
	if w.Row.mixes() {
		w.Row.draws.Append(rows, &streams[matchrand.AgentStream])
	}
	if w.Column.mixes() {
		w.Column.draws.Append(columns, &streams[matchrand.AgentStream+1])
	}
}

// walk plays a batch on the two machines' own tables.
func (w *workspace) walk(active, rounds int) {
	payoffs := w.model.Small
	rows, columns, outcomes := w.Row.rows, w.Column.rows, uint32(len(payoffs))
	for i := range uint8(rounds) {
		for slot := range min(active, slots) {
			at := &w.at[slot]
			outcome := rows[at[0]+outcomes+uint32(w.classes[0][slot][i])] + columns[at[1]+outcomes+uint32(w.classes[1][slot][i])]
			at[0], at[1], w.classes[0][slot][i] = rows[at[0]+outcome], columns[at[1]+outcome], uint16(outcome)
		}
	}
	// One loop for both would run out of registers.
	for slot := range active {
		row, column := w.totals[slot][0], w.totals[slot][1]
		for _, outcome := range w.classes[0][slot][:rounds] {
			row, column = row+payoffs[outcome][0], column+payoffs[outcome][1]
		}
		w.totals[slot] = [2]int64{row, column}
	}
}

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

// runJoint plays a batch in every slot. An idle slot wanders harmlessly.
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
	for slot, sum := range [slots]int64{s0, s1, s2, s3} {
		row, column := unpack(sum)
		w.totals[slot][0] += row
		w.totals[slot][1] += column
	}
}
