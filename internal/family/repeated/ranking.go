package repeated

import (
	"fmt"
	"math/big"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/stats"
	"github.com/agon/agon/internal/tournament"
)

// A roundRobinRanking is a [tournament.Ranking] of stored matches.
type roundRobinRanking struct {
	*scoreboard
	lanes []matchLane
	tournament.FirstFaults
	seedGames tournament.SeedCounts
}

// NewRanking makes Format a [tournament.Format].
func (Format) NewRanking(metadata []byte) (tournament.Ranking, error) {
	f, err := parseMetadata(metadata)
	if err != nil {
		return nil, err
	}
	b := newScoreboard(f)
	return &roundRobinRanking{b, b.listLanes(), make(tournament.FirstFaults, len(f.Entrants)), tournament.NewSeedCounts(f.LaterSeeds)}, nil
}

func (r *roundRobinRanking) Add(lane int, repeat int64, record []byte) error {
	if lane < 0 || lane >= len(r.lanes) {
		return fmt.Errorf("the tournament has no lane %d", lane)
	}
	result, err := parseRecord(record, r.metadata.Unit)
	if err != nil {
		return err
	}
	r.add(r.lanes[lane], &result)
	row, column := r.lanes[lane].entrantsByRole()
	entrants := [2]int{row, column}
	if r.seedGames != nil {
		r.seedGames.Count(r.metadata.seedNumber(r.metadata.Entrants[row].Name, r.metadata.Entrants[column].Name, repeat, result.seed))
	}
	for role, f := range result.faults {
		if f == nil {
			continue
		}
		opponent := "itself"
		if row != column {
			opponent = r.metadata.Entrants[entrants[1-role]].Name
		}
		where := fmt.Sprintf("as %v against %s", game.Role(role), opponent)
		r.Note(entrants[role], tournament.PlacedFault{Error: f, Lane: lane, Seat: role, Repeat: repeat, Where: where})
	}
	return nil
}

func (r *roundRobinRanking) Seats(lane, entrant int) bool {
	return r.lanes[lane].entrants[0] == entrant || r.lanes[lane].entrants[1] == entrant
}

func (r *roundRobinRanking) Standings() tournament.Standings {
	all := tournament.Standings{Measure: payoffMeasure, SeedGames: r.seedGames}
	var thin bool
	for entrant, sides := range r.sides() {
		var played playedMatches
		for _, v := range sides {
			played.include(v)
		}
		s := tournament.Standing{
			Name: r.metadata.Entrants[entrant].Name, FaultRecord: r.records[entrant],
			Games: played.matches, Missed: played.seatings*int64(r.metadata.Repeats) - played.matches,
		}
		if s.Games > 0 {
			var e stats.Estimate
			if r.metadata.inCircle(entrant) {
				e = r.metadata.estimateFull(sides)
			} else {
				e = played.estimate(&r.metadata)
			}
			s.Score, s.CI95 = new(num.Float(e.Mean)), &[2]float64{e.Low, e.High}
			thin = thin || played.thin
		}
		all.Entrants = append(all.Entrants, s)
	}
	if f := &r.metadata; f.Opponents > 0 {
		all.Notes = append(all.Notes, fmt.Sprintf("Each agent meets the house and a random %d of the %d others, in %s. Its score and interval are for meeting them all.",
			f.Opponents, f.circleSize()-1, report.Count(f.Repeats, "repeat")))
	}
	if thin {
		all.Notes = append(all.Notes, "Some pairs have played only one match in a seating, so the intervals err on the wide side.")
	}
	return all
}

func (r *roundRobinRanking) Parts(entrant int) (parts []tournament.Part) {
	for _, v := range r.sides()[entrant] {
		var own, theirs playedMatches
		own.include(v)
		if own.matches == 0 {
			continue
		}
		name := "itself"
		if !v.selfPlay() {
			name, v.side = r.metadata.Entrants[v.opponent()].Name, 1-v.side
		}
		theirs.include(v)
		parts = append(parts, tournament.Part{
			Name: name, Games: own.matches,
			Mean: num.Float(own.estimate(&r.metadata).Mean), Theirs: new(num.Float(theirs.estimate(&r.metadata).Mean)),
		})
	}
	return parts
}

// playedMatches sums up one entrant's matches, of which a seating may have had any number.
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

func (p *playedMatches) include(v meetingSide) {
	var once []*stats.Sample
	for s := range v.seatings {
		seating := &v.seatings[s]
		if !seating.scheduled {
			continue
		}
		sample := &seating.totals[v.side]
		p.seatings++
		p.matches += sample.Len()
		p.seats += sample.Len()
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
func (p *playedMatches) estimate(f *roundRobinMetadata) stats.Estimate {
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

// A roundRobinTally counts only the repeats that every seating has played, since
// standings from any others would favour those with the easier opponents.
type roundRobinTally struct {
	*scoreboard
	lanes  []matchLane
	repeat int64
	// waiting holds the matches of the repeat in hand, until it is complete.
	waiting []matchResult
}

// Tally makes RoundRobin a [experiment.Planner].
func (*RoundRobin) Tally(metadata []byte) (experiment.Tally, error) {
	f, err := parseMetadata(metadata)
	if err != nil {
		return nil, err
	}
	f.Repeats = 0
	b := newScoreboard(f)
	return &roundRobinTally{scoreboard: b, lanes: b.listLanes()}, nil
}

func (t *roundRobinTally) Add(_ int, repeat int64, record []byte) error {
	if repeat != t.repeat {
		t.repeat, t.waiting = repeat, t.waiting[:0]
	}
	result, err := parseRecord(record, t.metadata.Unit)
	if err != nil {
		return err
	}
	t.waiting = append(t.waiting, result)
	if len(t.waiting) != len(t.lanes) {
		return nil
	}
	t.metadata.Repeats++
	for lane := range t.waiting {
		t.add(t.lanes[lane], &t.waiting[lane])
	}
	t.waiting = nil
	return nil
}

func (t *roundRobinTally) Report() report.Report {
	if t.metadata.Repeats == 0 {
		return nil
	}
	return t.standings()
}

func (t *roundRobinTally) Measures() []experiment.Measure {
	if t.metadata.Repeats == 0 {
		return nil
	}
	r := t.standings()
	measures := make([]experiment.Measure, len(r.table))
	for _, s := range r.table {
		measures[s.entrant] = experiment.Measure{
			Labels: report.Object{}.With("agent", s.Agent), Name: "payoff", Mean: num.Float(s.mean), Low: s.CI95[0], High: s.CI95[1], Jobs: r.matches(s.entrant),
		}
	}
	return measures
}
