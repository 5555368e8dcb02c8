package experiment

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/big"
	"strconv"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
)

// A leagueTally counts only the repeats that every seating has played, since
// standings from any others would favour those with the easier opponents.
type leagueTally struct {
	*scorebook
	lanes   []fixture
	repeat  int64
	waiting []matchRecord
}

// Tally makes RoundRobin a [Planner].
func (*RoundRobin) Tally(facts []byte) (Tally, error) {
	f, err := parseLeagueFacts(facts)
	if err != nil {
		return nil, err
	}
	return newLeagueTally(f), nil
}

func newLeagueTally(f leagueFacts) *leagueTally {
	f.Repeats = 0
	b := newScorebook(f)
	return &leagueTally{scorebook: b, lanes: b.fixtures()}
}

func (t *leagueTally) Add(_ int, repeat int64, record []byte) error {
	if repeat != t.repeat {
		t.repeat, t.waiting = repeat, t.waiting[:0]
	}
	t.waiting = append(t.waiting, matchRecord{})
	if err := json.Unmarshal(record, &t.waiting[len(t.waiting)-1]); err != nil || len(t.waiting) != len(t.lanes) {
		return err
	}
	t.facts.Repeats++
	for lane := range t.waiting {
		if err := t.count(t.lanes[lane], &t.waiting[lane]); err != nil {
			return err
		}
	}
	t.waiting = nil
	return nil
}

func (t *leagueTally) count(f fixture, r *matchRecord) error {
	// Nearly every match has small whole scores and no fault.
	if t.facts.Unit.BitLen() == 1 && r.RowFault == nil && r.ColumnFault == nil {
		row, rowErr := strconv.ParseInt(string(r.RowScore), 10, 61)
		column, columnErr := strconv.ParseInt(string(r.ColumnScore), 10, 61)
		if rowErr == nil && columnErr == nil {
			f.add(f.seating, [2]int64{row, column})
			return nil
		}
	}
	var totals [2]*big.Int
	for role, text := range [2]string{cmp.Or(r.RowExact, string(r.RowScore)), cmp.Or(r.ColumnExact, string(r.ColumnScore))} {
		score, ok := new(big.Rat).SetString(text)
		if !ok {
			return fmt.Errorf("the score %q is no number", text)
		}
		totals[role] = num.Scale(score, t.facts.Unit)
	}
	row, column := f.seated(f.seating)
	for role, failure := range [2]*fault.Error{r.RowFault, r.ColumnFault} {
		if failure != nil {
			own := &t.discipline.records[[2]int{row, column}[role]]
			own.Faults++
			own.First = cmp.Or(own.First, &incident{failure, []string{t.facts.Entrants[row].Name, t.facts.Entrants[column].Name}, r.Seed})
		}
	}
	if faulted := [2]bool{r.RowFault.Forfeits(), r.ColumnFault.Forfeits()}; faulted == [2]bool{} && max(totals[0].BitLen(), totals[1].BitLen()) < 62 {
		f.add(f.seating, [2]int64{totals[0].Int64(), totals[1].Int64()})
	} else {
		f.addBig(f.seating, totals, faulted, 1)
	}
	return nil
}

func (t *leagueTally) Report() report.Report {
	if t.facts.Repeats == 0 {
		return nil
	}
	return t.standings()
}

func (t *leagueTally) Measures() []Measure {
	if t.facts.Repeats == 0 {
		return nil
	}
	r := t.standings()
	measures := make([]Measure, len(r.table))
	for _, s := range r.table {
		measures[s.entrant] = Measure{
			Labels: report.Object{}.With("agent", s.Agent), Name: "payoff", Mean: num.Float(s.mean), Low: s.CI95[0], High: s.CI95[1],
		}
	}
	for _, f := range t.lanes {
		measures[f.entrants[0]].Jobs += int64(t.facts.Repeats)
		if !f.selfPlay() {
			measures[f.entrants[1]].Jobs += int64(t.facts.Repeats)
		}
	}
	return measures
}
