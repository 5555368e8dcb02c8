package fsm

import (
	"context"

	"github.com/agon/agon/internal/matchrand"
	"github.com/agon/agon/random"
)

const (
	// Matches are played in batches of rounds: first all the draws, which do
	// not wait for each other, and then the rounds, which do.
	batchBits = 8
	batch     = 1 << batchBits / matchrand.Group * matchrand.Group
	// Several matches advance in step, so that the CPU has work while each waits for its load.
	lanes = 4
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
	// classes holds a batch of each lane's draws as the row and the column see
	// them. For a joint table, the column's include the row's.
	classes [2][lanes][1 << batchBits]uint16
	streams [lanes][matchrand.NumStreams]random.Stream
	at      [lanes][2]uint32
	totals  [lanes][2]int64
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
	for match, batches := 0, 0; match < matches; match += lanes {
		active := min(lanes, matches-match)
		for lane := range active {
			seed.Plus(uint64(match + lane)).Streams(r.streams[lane][:streams])
			r.at[lane] = [2]uint32{uint32(p.Row.start), uint32(p.Column.start)}
			if joint {
				r.at[lane][0] = r.joint.start
			}
		}
		r.totals = [lanes][2]int64{}
		for first := 0; first < p.rounds; first += batch {
			batches++
			if batches%1024 == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
			rounds := min(batch, p.rounds-first)
			for lane := range active {
				r.draw(lane, first, rounds, joint)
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

func (w *workspace) draw(lane, first, rounds int, joint bool) {
	streams, rows, columns := &w.streams[lane], w.classes[0][lane][:rounds], w.classes[1][lane][:rounds]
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
		for lane := range min(active, lanes) {
			at := &w.at[lane]
			outcome := rows[at[0]+outcomes+uint32(w.classes[0][lane][i])] + columns[at[1]+outcomes+uint32(w.classes[1][lane][i])]
			at[0], at[1], w.classes[0][lane][i] = rows[at[0]+outcome], columns[at[1]+outcome], uint16(outcome)
		}
	}
	// One loop for both would run out of registers.
	for lane := range active {
		row, column := w.totals[lane][0], w.totals[lane][1]
		for _, outcome := range w.classes[0][lane][:rounds] {
			row, column = row+payoffs[outcome][0], column+payoffs[outcome][1]
		}
		w.totals[lane] = [2]int64{row, column}
	}
}
