package classify

import (
	"fmt"
	"strings"

	spatialfamily "github.com/agon/agon/internal/family/spatial"
	"github.com/agon/agon/internal/family/spatial/pattern"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/spatial"
)

// backgrounds names the cells of each strategy.
func backgrounds() []string {
	return []string{spatial.Cooperate: "cooperators", spatial.Defect: "defectors"}
}

// ruleSettings are the settings of a run that make a [pattern.Rule].
func ruleSettings(run *spatialfamily.Lattice) []*setting.Setting {
	settings := setting.Pick(run.Settings(), "b", "ties", "neighbors", "self")
	settings[1].Help, settings[1].Choices = "whom a cell copies when the best disagree: first or stay", settings[1].Choices[:2]
	settings[2].Help, settings[2].Choices = "a cell's 8 or 4 neighbours: moore or von-neumann", settings[2].Choices[:2]
	settings[3].Help = "let each cell play itself too"
	return settings
}

// patternRule returns a run's rule, on a background of cooperators.
func patternRule(run *spatialfamily.Lattice) (pattern.Rule, error) {
	m := run.Model
	if m.Ties == spatial.TiesRandom {
		return pattern.Rule{}, setting.Errorf("ties", "under random ties a pattern has no one fate; use first or stay")
	}
	if m.Neighbors == spatial.NeighborsHex {
		return pattern.Rule{}, setting.Errorf("neighbors", "patterns are followed only on a square lattice; use moore or von-neumann")
	}
	return pattern.Rule{B: m.B, Stay: m.Ties == spatial.TiesStay, VonNeumann: m.Neighbors == spatial.NeighborsVonNeumann, NoSelf: !run.PlaysSelf()}, nil
}

func ruleJSON(run *spatialfamily.Lattice) report.Object {
	m := run.Model
	return report.Object{}.With("b", report.Number(m.B)).With("ties", m.Ties).With("neighbors", m.Neighbors).With("self", run.PlaysSelf())
}

// ruleWords describes all of a rule but b.
func ruleWords(run *spatialfamily.Lattice) string {
	words := fmt.Sprintf("ties %v", run.Model.Ties)
	if run.Model.Neighbors != spatial.NeighborsMoore {
		words += fmt.Sprintf(", %v neighbours", run.Model.Neighbors)
	}
	if run.PlaysSelf() {
		return words + ", with self-play"
	}
	return words + ", no self-play"
}

// ruleFlags gives a run the same rule.
func ruleFlags(run *spatialfamily.Lattice) []string {
	flags := []string{"--b", num.String(run.Model.B)}
	if run.Model.Ties != spatial.TiesFirst {
		flags = append(flags, "--ties", run.Model.Ties.String())
	}
	if run.Model.Neighbors != spatial.NeighborsMoore {
		flags = append(flags, "--neighbors", run.Model.Neighbors.String())
	}
	if run.PlaysSelf() {
		return append(flags, "--self")
	}
	return append(flags, "--self=false")
}

// patternRows draws a pattern in C and D, amid margins of the background.
func patternRows(f pattern.Pattern, background spatial.Strategy, margin pattern.Point) []string {
	var rows []string
	for y := f.Y - margin.Y; y < f.Y+f.Height+margin.Y; y++ {
		var row []byte
		for x := f.X - margin.X; x < f.X+f.Width+margin.X; x++ {
			if f.Has(x, y) {
				row = append(row, "DC"[background])
			} else {
				row = append(row, "CD"[background])
			}
		}
		rows = append(rows, string(row))
	}
	return rows
}

// sketch draws a pattern on dots, with some lines of text beside it.
func sketch(f pattern.Pattern, background spatial.Strategy, beside ...string) report.Table {
	rows := patternRows(f, background, pattern.Point{})
	lines := make([]string, max(len(rows), len(beside)))
	for i := range lines {
		var row, text string
		if i < len(rows) {
			row = strings.ReplaceAll(rows[i], "CD"[background:][:1], ".")
		}
		if i < len(beside) {
			text = beside[i]
		}
		lines[i] = strings.TrimRight(fmt.Sprintf("  %-*s   %s", max(f.Width, 10), row, text), " ")
	}
	return report.Paragraph(lines...)
}

// among says what a pattern is made of, as in "4 defectors among cooperators".
func among(cells int, background spatial.Strategy) string {
	return report.Count(cells, strings.TrimSuffix(backgrounds()[1-background], "s")) + " among " + backgrounds()[background]
}

// motion describes a cycle, as in "walks 2 right every 2 steps".
func motion(period int, shift pattern.Point) string {
	var moves []string
	for i, cells := range []int{shift.X, -shift.X, shift.Y, -shift.Y} {
		if cells > 0 {
			moves = append(moves, fmt.Sprint(cells, []string{" right", " left", " down", " up"}[i]))
		}
	}
	switch {
	case moves != nil:
		return "walks " + strings.Join(moves, " and ") + " every " + strings.TrimPrefix(report.Count(period, "step"), "1 ")
	case period > 1:
		return fmt.Sprint("oscillates with period ", period)
	}
	return "stands still"
}

func intervalColumns() []report.Column {
	return report.Words("b_low", "b_high", "low_closed", "high_closed")
}

// intervalCells gives the ends as fractions, since most are not decimals. It goes with [intervalColumns].
func intervalCells(i pattern.Interval) []string {
	return []string{i.Low.RatString(), report.OrEmpty(highEnd(i)), fmt.Sprint(i.LowClosed), fmt.Sprint(i.HighClosed)}
}

func intervalJSON(i pattern.Interval) report.Object {
	return report.Object{}.With("low", i.Low.RatString()).With("high", highEnd(i)).
		With("low_closed", i.LowClosed).With("high_closed", i.HighClosed).With("text", i.String())
}

func highEnd(i pattern.Interval) *string {
	if i.High == nil {
		return nil
	}
	return new(i.High.RatString())
}
