package repeated

import (
	"math/big"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/stats"
	"github.com/agon/agon/internal/tournament"
)

// A scoreboard holds a round robin's schedule, and its scores so far.
type scoreboard struct {
	metadata roundRobinMetadata
	meetings []meeting
	// records is by entrant.
	records []tournament.FaultRecord
	// simulated counts the matches that were really played, and not taken to be like another.
	simulated int64
}

func newScoreboard(f roundRobinMetadata) *scoreboard {
	b := &scoreboard{metadata: f, records: make([]tournament.FaultRecord, len(f.Entrants))}
	b.meetings = make([]meeting, 0, (f.Seatings(len(f.Entrants))+len(f.Entrants))/2)
	for first, second := range f.pairs() {
		m := meeting{entrants: [2]int{first, second}}
		for s := range m.seatings {
			i, j := m.seated(s)
			if row, column := &f.Entrants[i], &f.Entrants[j]; f.schedules(i, j, s) {
				m.seatings[s].scheduled, m.seatings[s].certain = true, row.Certain[game.Row] && column.Certain[game.Column]
			}
		}
		if m.seatings[0].scheduled || m.seatings[1].scheduled {
			b.meetings = append(b.meetings, m)
		}
	}
	b.expect(f.Expected)
	return b
}

// expect notes the lanes' true means.
func (b *scoreboard) expect(expected []*[2]float64) {
	if len(expected) == 0 {
		return
	}
	b.metadata.Expected = expected
	for i, f := range b.listLanes() {
		if i < len(expected) {
			f.seatings[f.seating].expected = expected[i]
		}
	}
}

// A matchLane is one seating of a meeting.
type matchLane struct {
	*meeting
	seating int
}

func (l matchLane) entrantsByRole() (row, column int) { return l.seated(l.seating) }

// listLanes lists those that are scheduled. Stored lanes are in this order.
func (b *scoreboard) listLanes() (all []matchLane) {
	for i := range b.meetings {
		for s := range b.meetings[i].seatings {
			if b.meetings[i].seatings[s].scheduled {
				all = append(all, matchLane{&b.meetings[i], s})
			}
		}
	}
	return all
}

// estimate returns the mean payoff a round of some strata, which fill this many seats in a repeat.
func (b *scoreboard) estimate(seats int64, strata ...stats.Stratum) stats.Estimate {
	rounds := big.NewInt(seats * int64(b.metadata.Repeats))
	rounds.Mul(rounds, big.NewInt(int64(b.metadata.Rounds)))
	return stats.Mean(strata, rounds.Mul(rounds, b.metadata.Unit), b.metadata.Range[0], b.metadata.Range[1])
}

// count adds a match to a meeting, and its faults to the records of its two roles.
func (b *scoreboard) count(lane matchLane, r *matchResult, records [2]*tournament.FaultRecord) {
	if r.large[0] == nil && r.times == 1 && r.faults == [2]*fault.Error{} {
		lane.add(lane.seating, r.small)
		return
	}
	lane.addBig(lane.seating, r.totals(), [2]bool{r.faults[0].Forfeits(), r.faults[1].Forfeits()}, r.times)
	row, column := lane.entrantsByRole()
	for role, f := range r.faults {
		switch {
		case r.retired[role] && role == 1 && row == column: // In self-play it forfeits one match, not two.
		case r.retired[role]:
			records[role].Forfeits++
		case f != nil:
			names := []string{b.metadata.Entrants[row].Name, b.metadata.Entrants[column].Name}
			records[role].Merge(tournament.FaultRecord{Faults: 1, First: &tournament.Incident{Error: f, Entrants: names, Seed: r.seed}})
		}
	}
}

// add counts a match straight into the scoreboard.
func (b *scoreboard) add(lane matchLane, r *matchResult) {
	row, column := lane.entrantsByRole()
	b.count(lane, r, [2]*tournament.FaultRecord{&b.records[row], &b.records[column]})
}

// A subtotal holds a block of one lane's matches, until it is merged into the scoreboard.
type subtotal struct {
	board *scoreboard
	lane  matchLane
	sums  meeting
	// records is by role. In self-play both roles count in the first.
	records   [2]tournament.FaultRecord
	simulated int64
}

func (b *scoreboard) newSubtotal(lane matchLane) *subtotal {
	return &subtotal{board: b, lane: lane, sums: meeting{entrants: lane.entrants}}
}

func (s *subtotal) Add(_ int64, r *matchResult) {
	records := [2]*tournament.FaultRecord{&s.records[0], &s.records[1]}
	if s.sums.selfPlay() {
		records[1] = records[0]
	}
	s.board.count(matchLane{&s.sums, s.lane.seating}, r, records)
	s.simulated++
}

func (s *subtotal) Merge() {
	row, column := s.lane.entrantsByRole()
	s.lane.merge(&s.sums)
	s.board.records[row].Merge(s.records[0])
	s.board.records[column].Merge(s.records[1])
	s.board.simulated += s.simulated
}

// explainFaults lists each entrant's first fault, or returns nothing.
func (b *scoreboard) explainFaults() []report.Table {
	names := make([]string, len(b.metadata.Entrants))
	for i, e := range b.metadata.Entrants {
		names[i] = e.Name
	}
	return tournament.FaultRules{Policy: faultPolicy, Turn: "round", RetireAfter: b.metadata.RetireAfter}.Explain(names, b.records)
}
