package html

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
)

// describeCells names the point or the board that some cells stand for.
func describeCells(legend experiment.Legend, cells []report.Cell) string {
	if len(cells) > 0 && slices.EqualFunc(cells, legend.Labels, func(c report.Cell, label string) bool { return c.Name == label }) {
		return legend.Describe(cells)
	}
	var parts []string
	for _, c := range cells {
		parts = append(parts, c.Name+" = "+asFraction(c.Text))
	}
	return strings.Join(parts, ", ")
}

// asFraction gives back a fraction such as 1/3, which the database holds as the nearest float.
func asFraction(text string) string {
	if len(text) <= 16 || !strings.Contains(text, ".") {
		return text
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return text
	}
	for below := 3.0; below <= 300; below++ {
		if above := math.Round(x * below); above/below == x {
			return fmt.Sprintf("%.0f/%.0f", above, below)
		}
	}
	return text
}

func capitalize(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

// withFullStop ends a sentence, unless it already has an end.
func withFullStop(text string) string {
	if last, _ := utf8.DecodeLastRuneInString(text); unicode.Is(unicode.Sentence_Terminal, last) {
		return text
	}
	return text + "."
}

// title names a measure for a person.
func (m *measure) title() string {
	return cmp.Or(m.legend.Titles[m.name], capitalize(strings.ReplaceAll(m.name, "_", " ")))
}

// parseNumber reads a number in any of the ways that a file may write it.
func parseNumber(text string) (float64, bool) {
	r, err := num.Parse(text)
	if err != nil {
		return 0, false
	}
	return num.Float(r), true
}
