package repeated

import (
	"cmp"
	"math/big"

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
			if row, column := m.seated(s); f.schedules(row, column, s) {
				m.seatings[s].scheduled = true
				m.seatings[s].certain = f.Entrants[row].Certain[game.Row] && f.Entrants[column].Certain[game.Column]
			}
		}
		if m.seatings[0].scheduled || m.seatings[1].scheduled {
			b.meetings = append(b.meetings, m)
		}
	}
	if len(f.Expected) > 0 {
		lanes := b.listLanes()
		for i := range min(len(lanes), len(f.Expected)) {
			lanes[i].own().expected = f.Expected[i]
		}
	}
	return b
}

// A matchLane is one seating of a meeting.
type matchLane struct {
	*meeting
	seating int
}

// own returns the lane's seating, of the meeting's two.
func (l matchLane) own() *seating { return &l.seatings[l.seating] }

func (l matchLane) entrantsByRole() (row, column int) { return l.seated(l.seating) }

// listLanes lists those that are scheduled. Stored lanes are in this order.
func (b *scoreboard) listLanes() []matchLane {
	all := make([]matchLane, 0, 2*len(b.meetings))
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

// meanOf returns an entrant's mean payoff a round in some of its meetings.
func (b *scoreboard) meanOf(sides ...meetingSide) stats.Estimate {
	var strata []stats.Stratum
	var seats int64
	for _, v := range sides {
		for s := range v.seatings {
			if v.seatings[s].scheduled {
				strata = append(strata, v.stratum(s, v.side))
			}
		}
		seats += v.seats()
	}
	return b.estimate(seats, strata...)
}

// add counts one stored match.
func (b *scoreboard) add(lane matchLane, r *matchResult) {
	s := b.newSubtotal(lane)
	s.Add(0, r)
	s.Merge()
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

// fewMatches is the most alike that are quicker to add one by one than to multiply as big numbers.
const fewMatches = 32

func (s *subtotal) Add(_ int64, r *matchResult) {
	s.simulated++
	if r.large[0] == nil && r.times <= fewMatches && r.faults[0] == nil && r.faults[1] == nil {
		for range r.times {
			s.sums.add(s.lane.seating, r.small)
		}
		return
	}
	s.sums.addBig(s.lane.seating, r.totals(), [2]bool{r.faults[0].Forfeits(), r.faults[1].Forfeits()}, r.times)
	s.addFaults(r)
}

func (s *subtotal) addFaults(r *matchResult) {
	row, column := s.lane.entrantsByRole()
	for role, f := range r.faults {
		record := &s.records[role]
		if row == column {
			record = &s.records[0]
		}
		switch {
		case r.retired[role] && role == 1 && row == column: // In self-play it forfeits one match, not two.
		case r.retired[role]:
			record.Forfeits++
		case f != nil:
			names := []string{s.board.metadata.Entrants[row].Name, s.board.metadata.Entrants[column].Name}
			record.Merge(tournament.FaultRecord{Faults: 1, First: &tournament.Incident{Error: f, Entrants: names, Seed: r.seed}})
		}
	}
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
	return tournament.ExplainFaults(faultPolicy, "round", b.metadata.RetireAfter, names, b.records)
}

// sides returns each entrant's meetings, in the order of its opponents.
func (b *scoreboard) sides() [][]meetingSide {
	against := make([][]meetingSide, len(b.metadata.Entrants))
	for i := range b.meetings {
		m := &b.meetings[i]
		against[m.entrants[0]] = append(against[m.entrants[0]], meetingSide{m, 0})
		if !m.selfPlay() {
			against[m.entrants[1]] = append(against[m.entrants[1]], meetingSide{m, 1})
		}
	}
	return against
}

// A meeting is all the matches between two entrants, which may be one and the
// same. Its pairs are in the order of entrants, whatever their roles.
type meeting struct {
	entrants [2]int
	// In seating s, entrants[s] plays row.
	seatings [2]seating
	// A match with a fault is a loss for whoever faulted, and may be so for both.
	wins, losses [2]int64
	draws        int64
}

// A seating is the matches of a meeting in which one of its two entrants plays row.
type seating struct {
	scheduled, certain bool
	// totals holds each match's score, times the game's denominator. In self-play
	// the two seats are one observation, so their sum goes in totals[0]; the
	// second seating, which is not played, then holds them apart, by role.
	totals [2]stats.Sample
	// expected holds the true mean payoffs a round, by role. It is nil if they are not known.
	expected *[2]float64
}

func (m *meeting) seated(s int) (row, column int) { return m.entrants[s], m.entrants[1-s] }

func (m *meeting) selfPlay() bool { return m.entrants[0] == m.entrants[1] }

// seats counts those that either entrant fills in one repeat.
func (m *meeting) seats() (n int64) {
	for s := range m.seatings {
		if m.seatings[s].scheduled {
			n++
		}
	}
	if m.selfPlay() {
		return 2 * n
	}
	return n
}

// add counts one match, whose totals are by role.
func (m *meeting) add(s int, totals [2]int64) {
	samples := &m.seatings[s].totals
	if m.selfPlay() {
		samples[0].Add(totals[0] + totals[1])
		m.seatings[1].totals[0].Add(totals[0])
		m.seatings[1].totals[1].Add(totals[1])
		return
	}
	samples[s].Add(totals[0])
	samples[1-s].Add(totals[1])
	m.judge(s, cmp.Compare(totals[0], totals[1]), 1)
}

// addBig counts a match some number of times. Its totals and faults are by role.
func (m *meeting) addBig(s int, totals [2]*big.Int, faulted [2]bool, times int64) {
	samples := &m.seatings[s].totals
	if m.selfPlay() {
		samples[0].AddBig(new(big.Int).Add(totals[0], totals[1]), times)
		m.seatings[1].totals[0].AddBig(totals[0], times)
		m.seatings[1].totals[1].AddBig(totals[1], times)
		return
	}
	samples[s].AddBig(totals[0], times)
	samples[1-s].AddBig(totals[1], times)
	switch faulted {
	case [2]bool{false, false}:
		m.judge(s, totals[0].Cmp(totals[1]), times)
	case [2]bool{true, false}:
		m.judge(s, -1, times)
	case [2]bool{false, true}:
		m.judge(s, 1, times)
	default:
		m.losses[0] += times
		m.losses[1] += times
	}
}

// judge counts matches in which the row did better (1), as well (0) or worse (-1).
func (m *meeting) judge(s, verdict int, times int64) {
	if verdict == 0 {
		m.draws += times
		return
	}
	winner := s
	if verdict < 0 {
		winner = 1 - s
	}
	m.wins[winner] += times
	m.losses[1-winner] += times
}

func (m *meeting) merge(part *meeting) {
	for i := range 2 {
		m.seatings[0].totals[i].Merge(&part.seatings[0].totals[i])
		m.seatings[1].totals[i].Merge(&part.seatings[1].totals[i])
		m.wins[i] += part.wins[i]
		m.losses[i] += part.losses[i]
	}
	m.draws += part.draws
}

// stratum returns one entrant's scores in a seating.
func (m *meeting) stratum(s, side int) stats.Stratum {
	seating := &m.seatings[s]
	stratum := stats.Stratum{Sample: &seating.totals[side], Certain: seating.certain, Double: m.selfPlay(), Brittle: true}
	switch {
	case seating.expected == nil:
	case m.selfPlay():
		stratum.Expected = new((seating.expected[game.Row] + seating.expected[game.Column]) / 2)
	case side == s:
		stratum.Expected = &seating.expected[game.Row]
	default:
		stratum.Expected = &seating.expected[game.Column]
	}
	return stratum
}

// A meetingSide is a meeting from one entrant's side.
type meetingSide struct {
	*meeting
	side int
}

func (v meetingSide) opponent() int { return v.entrants[1-v.side] }
