package spatial

import (
	"fmt"
	"math"

	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"

	repeatedfamily "github.com/agon/agon/internal/family/repeated"
)

// widestPairings is the most agents whose matrix fits a screen.
const widestPairings = 10

// pairingTables lays the pairings out as a matrix, and says how they were found.
func pairingTables(all []repeatedfamily.Pairing, samples int) []report.Table {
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
		case repeatedfamily.ComputedPairing:
			cell = "~" + report.Fixed(p.Payoff, 4)
		case repeatedfamily.SampledPairing:
			cell = report.Fixed(p.Payoff, 4) + " ± " + report.Fixed(max(p.CI95[1]-p.Payoff, p.Payoff-p.CI95[0]), 4)
		}
		rows[i/n] = append(rows[i/n], cell)
	}
	t.Rows = report.Rows(rows...)
	if n > widestPairings {
		return []report.Table{report.Paragraph(fmt.Sprintf("Payoffs of pairings: %d exact, %d computed and %d sampled. --format json lists them.",
			methods[repeatedfamily.ExactPairing], methods[repeatedfamily.ComputedPairing], methods[repeatedfamily.SampledPairing]))}
	}
	var notes []string
	if methods[repeatedfamily.ComputedPairing] > 0 {
		notes = append(notes, "~ marks an expected value, computed without sampling.")
	}
	if methods[repeatedfamily.SampledPairing] > 0 {
		notes = append(notes, "± marks a mean sampled from "+report.Int(samples)+" matches in each seating, with its 95% interval.")
	}
	switch {
	case notes == nil:
		notes = []string{"Every payoff is exact."}
	case methods[repeatedfamily.ExactPairing] > 0:
		notes = append(notes, "The others are exact.")
	}
	return []report.Table{t, report.Paragraph(notes...)}
}
