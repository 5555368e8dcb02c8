package repeated

import (
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
)

// A roundRobinTally counts only the repeats that every seating has played, since
// standings from any others would favour those with the easier opponents.
type roundRobinTally struct {
	*scoreboard
	lanes  []matchLane
	repeat int64
	// waiting holds the matches of the repeat in hand, until it is complete.
	waiting []matchResult
}

// Tally makes RoundRobin a [Planner].
func (*RoundRobin) Tally(metadata []byte) (experiment.Tally, error) {
	f, err := parseMetadata(metadata)
	if err != nil {
		return nil, err
	}
	return newRoundRobinTally(f), nil
}

func newRoundRobinTally(f roundRobinMetadata) *roundRobinTally {
	f.Repeats = 0
	b := newScoreboard(f)
	return &roundRobinTally{scoreboard: b, lanes: b.listLanes()}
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
			Labels: report.Object{}.With("agent", s.Agent), Name: "payoff", Mean: num.Float(s.mean), Low: s.CI95[0], High: s.CI95[1],
		}
	}
	for _, f := range t.lanes {
		measures[f.entrants[0]].Jobs += int64(t.metadata.Repeats)
		if !f.selfPlay() {
			measures[f.entrants[1]].Jobs += int64(t.metadata.Repeats)
		}
	}
	return measures
}
