package experiment

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/big"
	"strconv"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/stats"
)

type leagueRanking struct {
	*leagueTally
	repeats int64 // as planned
	firstFaults
	seedGames seedCounts
}

func newLeagueRanking(facts []byte) (Ranking, error) {
	f, err := parseLeagueFacts(facts)
	if err != nil {
		return nil, err
	}
	return &leagueRanking{newLeagueTally(f), int64(f.Repeats), make(firstFaults, len(f.Entrants)), newSeedCounts(f.LaterSeeds)}, nil
}

func (r *leagueRanking) Add(lane int, repeat int64, record []byte) error {
	if lane < 0 || lane >= len(r.lanes) {
		return fmt.Errorf("the tournament has no lane %d", lane)
	}
	f := r.lanes[lane]
	if scores, plain := plainScores(record); plain && r.facts.Unit.BitLen() == 1 && r.seedGames == nil {
		f.add(f.seating, scores)
		return nil
	}
	var m matchRecord
	if err := json.Unmarshal(record, &m); err != nil {
		return err
	}
	row, column := f.seated(f.seating)
	if r.seedGames != nil {
		r.seedGames.count(r.facts.seedNumber(r.facts.Entrants[row].Name, r.facts.Entrants[column].Name, repeat, m.Seed))
	}
	r.note(row, PlacedFault{m.RowFault, lane, int(game.Row), repeat})
	r.note(column, PlacedFault{m.ColumnFault, lane, int(game.Column), repeat})
	return r.count(f, &m)
}

// plainScores reads a record that has only a seed and small whole scores, as nearly all have.
// It is many times as fast as json.Unmarshal, and a leaderboard reads every record after each submission.
func plainScores(record []byte) (scores [2]int64, plain bool) {
	seed, rest, _ := bytes.Cut(record, []byte(`,"row_score":`))
	row, rest, _ := bytes.Cut(rest, []byte(`,"column_score":`))
	column, closed := bytes.CutSuffix(rest, []byte("}"))
	if !closed || !bytes.HasPrefix(seed, []byte(`{"seed":`)) || bytes.IndexByte(seed, ',') >= 0 {
		return scores, false
	}
	for role, text := range [2][]byte{row, column} {
		var err error
		if scores[role], err = strconv.ParseInt(string(text), 10, 61); err != nil {
			return scores, false
		}
	}
	return scores, true
}

func (r *leagueRanking) Seats(lane, entrant int) bool {
	return r.lanes[lane].entrants[0] == entrant || r.lanes[lane].entrants[1] == entrant
}

func (r *leagueRanking) Standings() Standings {
	all := Standings{Measure: PayoffMeasure, SeedGames: r.seedGames}
	var thin bool
	for entrant, views := range r.views() {
		var played playedMatches
		for _, v := range views {
			played.include(v)
		}
		s := Standing{
			Name: r.facts.Entrants[entrant].Name, Faults: r.discipline.records[entrant].Faults,
			Games: played.matches, Missed: played.seatings*r.repeats - played.matches,
		}
		if s.Games > 0 {
			var e stats.Estimate
			if r.facts.inCircle(entrant) {
				e = r.facts.estimateFull(views)
			} else {
				e = played.estimate(&r.facts)
			}
			s.Score, s.CI95 = new(num.Float(e.Mean)), &[2]float64{e.Low, e.High}
			thin = thin || played.thin
		}
		all.Entrants = append(all.Entrants, s)
	}
	if f := &r.facts; f.Opponents > 0 {
		all.Notes = append(all.Notes, fmt.Sprintf("Each agent meets the house and a random %d of the %d others, in %s. Its score and interval are for meeting them all.",
			f.Opponents, f.circleSize()-1, report.Count(r.repeats, "repeat")))
	}
	if thin {
		all.Notes = append(all.Notes, "Some pairs have played only one match in a seating, so the intervals err on the wide side.")
	}
	return all
}

func (r *leagueRanking) Parts(entrant int) (parts []Part) {
	for _, v := range r.views()[entrant] {
		var own, theirs playedMatches
		own.include(v)
		if own.matches == 0 {
			continue
		}
		name := "itself"
		if !v.selfPlay() {
			name, v.side = r.facts.Entrants[v.opponent()].Name, 1-v.side
		}
		theirs.include(v)
		parts = append(parts, Part{name, num.Float(own.estimate(&r.facts).Mean), new(num.Float(theirs.estimate(&r.facts).Mean)), own.matches})
	}
	return parts
}

// playedMatches are one entrant's, of which a seating may have had any number.
//
// One match shows nothing of its own variance, so such strata are collapsed, which
// can only widen an interval: a pair's two seatings into one, and those with no
// twin into another. What is then still alone may have any mean in the game's range.
type playedMatches struct {
	strata   []stats.Stratum
	unpaired stats.Sample
	// unknown is the sum of what is alone, which filled unknownSeats.
	unknown      big.Int
	unknownSeats int64
	// seatings counts those that are scheduled, and seats those filled in all the matches.
	seatings, matches, seats int64
	// thin says that some seating had one match, and could have gone otherwise.
	thin bool
}

func (p *playedMatches) include(v view) {
	var once []*stats.Sample
	for s := range v.seatings {
		seating := &v.seatings[s]
		if !seating.scheduled {
			continue
		}
		sample := &seating.totals[v.side]
		p.seatings, p.matches, p.seats = p.seatings+1, p.matches+sample.Len(), p.seats+sample.Len()
		if v.selfPlay() {
			p.seats += sample.Len()
		}
		if sample.Len() == 1 && !seating.certain {
			once, p.thin = append(once, sample), true
		} else {
			p.strata = append(p.strata, v.stratum(s, v.side))
		}
	}
	switch {
	case len(once) == 2:
		pair := new(stats.Sample)
		pair.Merge(once[0])
		pair.Merge(once[1])
		p.strata = append(p.strata, stats.Stratum{Sample: pair})
	case len(once) == 1 && v.selfPlay(): // whose observation is of two seats, and like no other
		p.leaveAlone(once[0], 2)
	case len(once) == 1:
		p.unpaired.Merge(once[0])
	}
}

func (p *playedMatches) leaveAlone(s *stats.Sample, seats int64) {
	p.strata = append(p.strata, stats.Stratum{Sample: s, Certain: true, Double: seats == 2})
	p.unknown.Add(&p.unknown, s.Sum())
	p.unknownSeats += seats
}

// estimate returns the mean payoff a round. It may be called once, after at least one match.
func (p *playedMatches) estimate(f *leagueFacts) stats.Estimate {
	if p.unpaired.Len() == 1 {
		p.leaveAlone(&p.unpaired, 1)
	} else {
		p.strata = append(p.strata, stats.Stratum{Sample: &p.unpaired})
	}
	divisor, least, most := big.NewInt(p.seats), f.Range[0], f.Range[1]
	divisor.Mul(divisor, big.NewInt(int64(f.Rounds))).Mul(divisor, f.Unit)
	e := stats.Mean(p.strata, divisor, least, most)
	if p.unknownSeats > 0 {
		share, seen := float64(p.unknownSeats)/float64(p.seats), num.Float(new(big.Rat).SetFrac(&p.unknown, divisor))
		e.Low = max(least, e.Low-max(0, seen-float64(share*least)))
		e.High = min(most, e.High+max(0, float64(share*most)-seen))
	}
	return e
}
