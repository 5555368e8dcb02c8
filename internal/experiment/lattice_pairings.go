package experiment

import (
	"context"
	"fmt"
	"math"
	"math/big"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
)

// The ways in which a pairing's payoff is found.
const (
	exactPairing    = "exact"    // nothing in the match is left to chance
	computedPairing = "computed" // the expected value of two machines' Markov chain
	sampledPairing  = "sampled"
)

// computedParts is the parts of a match's whole score to which an expected value is
// rounded. That is far coarser than its error, so values that are equal still tie.
const computedParts = 1_000_000

// A pairing is what a cell with one agent earns, a round, from a neighbour with another.
type pairing struct {
	Agent    string      `json:"agent"`
	Opponent string      `json:"opponent"`
	Payoff   float64     `json:"payoff"`
	Fraction *big.Rat    `json:"fraction"`
	Method   string      `json:"method"`
	CI95     *[2]float64 `json:"ci95,omitempty"`
}

// pairings works out what each agent of a symmetric game earns against each, row by row.
func (t *RoundRobin) pairings(ctx context.Context, rt Runtime) ([]pairing, error) {
	l, err := t.league(ctx, rt)
	if err != nil {
		return nil, err
	}
	p := newPayoffMatrix(l)
	// A match that is played gives a fraction, where a computed one would be rounded.
	err = p.settle(ctx, l, rt.Threads, func(ctx context.Context, row, column int) (payoffCell, error) {
		a, b := l.agents[row].tables[game.Row], l.agents[column].tables[game.Column]
		if a != nil && b != nil && len(a.Mixes)+len(b.Mixes) > 0 { // Machines that mix are always computed.
			return payoffCell{}, nil
		}
		return playCertain(ctx, l.selfMatch, l.nature, l.agents[row], l.agents[column])
	})
	if err != nil {
		return nil, err
	}
	if err := p.fill(ctx, rt, l); err != nil {
		return nil, err
	}
	var all []pairing
	for a, cells := range p.cells {
		for b, cell := range cells {
			one := pairing{Agent: p.names[a], Opponent: p.names[b], Fraction: cell.fraction[game.Row], Method: exactPairing}
			switch mean := cell.mean[game.Row]; {
			case !cell.exact:
				one.Method, one.CI95 = sampledPairing, &cell.ci95[game.Row]
			case one.Fraction == nil:
				unit := l.game.Denominator()
				one.Method, one.Fraction = computedPairing, nearest(new(big.Rat).SetFloat64(mean), unit.Mul(unit, big.NewInt(computedParts*int64(l.Rounds))))
			}
			one.Payoff = num.Float(one.Fraction)
			all = append(all, one)
		}
	}
	return all, nil
}

// needsSampling reports whether any pairing is neither exact nor computed. It spends the league's schedule.
func (l *league) needsSampling(ctx context.Context, threads int) (bool, error) {
	p := newPayoffMatrix(l)
	if err := p.compute(ctx, l, threads); err != nil {
		return false, err
	}
	for i := range l.meetings {
		if m := &l.meetings[i]; m.seatings[0].scheduled || m.seatings[1].scheduled {
			return true, nil
		}
	}
	return false, nil
}

// nearest returns the fraction with this denominator that is nearest to x.
func nearest(x *big.Rat, denominator *big.Int) *big.Rat {
	r := new(big.Rat).SetInt(denominator)
	r.Mul(r, x).Add(r, big.NewRat(1, 2))
	return r.SetFrac(new(big.Int).Div(r.Num(), r.Denom()), denominator)
}

// widestPairings is the most agents whose matrix fits a screen.
const widestPairings = 10

// pairingTables lays the pairings out as a matrix, and says how they were found.
func pairingTables(all []pairing, samples int) []report.Table {
	if len(all) == 0 {
		return nil
	}
	n := int(math.Sqrt(float64(len(all))))
	t := report.Table{Title: "Payoff a round, to the row's agent", Columns: report.Words("")}
	rows, methods := make([][]string, n), map[string]int{}
	for i, p := range all {
		if i < n {
			t.Columns = append(t.Columns, report.Numbers(p.Opponent)...)
		}
		if i%n == 0 {
			rows[i/n] = []string{p.Agent}
		}
		cell := num.String(p.Fraction)
		methods[p.Method]++
		switch p.Method {
		case computedPairing:
			cell = "~" + report.Fixed(p.Payoff, 4)
		case sampledPairing:
			cell = report.Fixed(p.Payoff, 4) + " ± " + report.Fixed(max(p.CI95[1]-p.Payoff, p.Payoff-p.CI95[0]), 4)
		}
		rows[i/n] = append(rows[i/n], cell)
	}
	t.Rows = report.Rows(rows...)
	if n > widestPairings {
		return []report.Table{report.Paragraph(fmt.Sprintf("Payoffs of pairings: %d exact, %d computed and %d sampled. --format json lists them.",
			methods[exactPairing], methods[computedPairing], methods[sampledPairing]))}
	}
	var notes []string
	if methods[computedPairing] > 0 {
		notes = append(notes, "~ marks an expected value, computed without sampling.")
	}
	if methods[sampledPairing] > 0 {
		notes = append(notes, "± marks a mean sampled from "+report.Int(samples)+" matches in each seating, with its 95% interval.")
	}
	switch {
	case notes == nil:
		notes = []string{"Every payoff is exact."}
	case methods[exactPairing] > 0:
		notes = append(notes, "The others are exact.")
	}
	return []report.Table{t, report.Paragraph(notes...)}
}
