package html

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agon/agon/internal/report"
)

// phrase says which point or board some cells describe.
func phrase(cells []report.Cell) string {
	if len(cells) == 4 && cells[0].Name == "n" && cells[1].Name == "l" && cells[2].Name == "w" && cells[3].Name == "teams" {
		return boardPhrase(cells[0].Text, cells[1].Text, cells[2].Text, cells[3].Text)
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

func boardPhrase[T int | string](n, l, w T, teams string) string {
	return fmt.Sprintf("%v players on %v × %v, %s", n, l, w, teamsPhrase(teams))
}

func teamsPhrase(kind string) string {
	if kind == "among" {
		return "among teammates"
	}
	return kind + " teams"
}

// measureTitle names a measure for a person.
func measureTitle(family, name string) string {
	switch family + " " + name {
	case "repeated payoff":
		return "Mean payoff a round"
	case "repeated scores_0":
		return "The first agent's score"
	case "repeated scores_1":
		return "The second agent's score"
	case "spatial cooperators":
		return "Cooperators at the end"
	case "spatial count":
		return "Cells at the end"
	case "spatial relative_fixation":
		return "N × fixation probability"
	case "gather mean":
		return "Mean turns a game"
	case "gather overall_mean":
		return "Turns, in multiples of the reference"
	case "gather effect":
		return "Effect on a mixed team's turns"
	case "gather overall_effect":
		return "Effect, in multiples of the reference"
	}
	return capital(strings.ReplaceAll(name, "_", " "))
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

// lessIsBetter says which way a family's agents are ranked.
func lessIsBetter(family string) bool { return family == "gather" }

func sentences(all ...string) string {
	return strings.Join(strings.Fields(strings.Join(all, " ")), " ")
}

// grouped writes a count with its thousands apart.
func grouped[N int | int64](n N) string {
	text := report.Int(n)
	for i := len(text) - 3; i > 0; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

// spread returns at most so many of the numbers below n, evenly from the first to the last.
func spread(n, most int) []int {
	chosen := make([]int, min(n, most))
	for i := 1; i < len(chosen); i++ {
		chosen[i] = (i*(n-1) + (len(chosen)-1)/2) / (len(chosen) - 1)
	}
	return chosen
}
