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
	"github.com/agon/agon/internal/report"
)

// phrase says which point or board some cells describe.
func phrase(legend experiment.Legend, cells []report.Cell) string {
	if len(cells) > 0 && slices.EqualFunc(cells, legend.Labels, func(c report.Cell, label string) bool { return c.Name == label }) {
		return legend.Describe(cells)
	}
	var parts []string
	for _, c := range cells {
		parts = append(parts, c.Name+" = "+short(c.Text))
	}
	return strings.Join(parts, ", ")
}

// short gives back a fraction such as 1/3, which the database holds as the nearest float.
func short(text string) string {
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

func capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

// stopped ends a sentence, unless it has an end.
func stopped(text string) string {
	if last, _ := utf8.DecodeLastRuneInString(text); unicode.Is(unicode.Sentence_Terminal, last) {
		return text
	}
	return text + "."
}

// title names a measure for a person.
func (m *measure) title() string {
	return cmp.Or(m.legend.Titles[m.name], capital(strings.ReplaceAll(m.name, "_", " ")))
}
