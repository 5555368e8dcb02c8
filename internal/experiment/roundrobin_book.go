package experiment

import (
	"encoding/json"
	"errors"
	"math/big"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/stats"
	"github.com/agon/agon/random"
)

// leagueFacts are all that standings need beside the scores. They are stored.
type leagueFacts struct {
	Game        string          `json:"game"`
	Seed        random.Seed     `json:"seed"`
	Rounds      int             `json:"rounds"`
	Noise       *big.Rat        `json:"noise"`
	Repeats     int             `json:"repeats"`
	SelfPlay    bool            `json:"self_play"`
	RetireAfter int             `json:"retire_after"`
	Entrants    []leagueEntrant `json:"entrants"`
	// Unit is the payoffs' common denominator, and Range their extremes.
	Unit     *big.Int   `json:"unit"`
	Range    [2]float64 `json:"range"`
	Decimals int        `json:"decimals"`
	// Expected holds each fixture's true mean payoffs a round, by role, or nil. It is empty if none is known.
	Expected []*[2]float64 `json:"expected,omitempty"`
	Sampling
	LaterSeeds LaterSeeds `json:"later_seeds,omitempty"`
}

func parseLeagueFacts(data []byte) (f leagueFacts, _ error) {
	if err := json.Unmarshal(data, &f); err != nil {
		return f, err
	}
	if f.Unit == nil || f.Unit.Sign() <= 0 || f.Noise == nil || f.Rounds < 1 || f.Opponents < 0 || f.House < 0 {
		return f, errors.New("a tournament's rules are missing")
	}
	return f, nil
}

// schedules reports whether a meeting plays one of its two seatings.
func (f *leagueFacts) schedules(row, column, seating int) bool {
	return f.Entrants[row].Plays[game.Row] && f.Entrants[column].Plays[game.Column] && (row != column || seating == 0 && f.SelfPlay)
}

// A leagueEntrant's pairs are by role.
type leagueEntrant struct {
	Name  string  `json:"name"`
	Plays [2]bool `json:"plays"`
	// Certain says that its matches against another such are all the same.
	Certain [2]bool `json:"certain"`
}

func (e leagueEntrant) role() string {
	for _, role := range roles() {
		if !e.Plays[role.Other()] {
			return role.String()
		}
	}
	return bothRoles
}

// A scorebook holds a round robin's schedule, and its scores so far.
type scorebook struct {
	facts      leagueFacts
	meetings   []meeting
	discipline *discipline
}

func newScorebook(f leagueFacts) *scorebook {
	b := &scorebook{facts: f, discipline: newDiscipline(len(f.Entrants), f.RetireAfter)}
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

// expect notes the fixtures' true means.
func (b *scorebook) expect(expected []*[2]float64) {
	if len(expected) == 0 {
		return
	}
	b.facts.Expected = expected
	for i, f := range b.fixtures() {
		if i < len(expected) {
			f.seatings[f.seating].expected = expected[i]
		}
	}
}

// A fixture is one seating of a meeting.
type fixture struct {
	*meeting
	seating int
}

// fixtures lists those that are scheduled. Stored lanes are in this order.
func (b *scorebook) fixtures() (all []fixture) {
	for i := range b.meetings {
		for s := range b.meetings[i].seatings {
			if b.meetings[i].seatings[s].scheduled {
				all = append(all, fixture{&b.meetings[i], s})
			}
		}
	}
	return all
}

// estimate returns the mean payoff a round of some strata, which fill this many seats in a repeat.
func (b *scorebook) estimate(seats int64, strata ...stats.Stratum) stats.Estimate {
	rounds := big.NewInt(seats * int64(b.facts.Repeats))
	rounds.Mul(rounds, big.NewInt(int64(b.facts.Rounds)))
	return stats.Mean(strata, rounds.Mul(rounds, b.facts.Unit), b.facts.Range[0], b.facts.Range[1])
}
