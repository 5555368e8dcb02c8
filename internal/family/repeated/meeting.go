package repeated

import (
	"cmp"
	"math/big"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/stats"
)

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

// A sideTally is one entrant's side of some meetings.
type sideTally struct {
	strata []stats.Stratum
	// seats counts those that it filled in one repeat.
	seats               int64
	wins, draws, losses int64
}

func (t *sideTally) include(m *meeting, side int) {
	for s := range m.seatings {
		if m.seatings[s].scheduled {
			t.strata = append(t.strata, m.stratum(s, side))
		}
	}
	t.seats += m.seats()
	t.wins, t.draws, t.losses = t.wins+m.wins[side], t.draws+m.draws, t.losses+m.losses[side]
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
