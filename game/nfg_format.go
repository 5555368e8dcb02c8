package game

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
)

// An NFGVariant is one of the two ways in which a .nfg file gives payoffs.
type NFGVariant int

// The variants.
const (
	// NFGPayoffs lists the payoffs of every cell.
	NFGPayoffs NFGVariant = iota
	// NFGOutcomes lists outcomes, and then the number of every cell's.
	NFGOutcomes
)

// NFG returns the game in Gambit's strategic game format. That has no types, so
// it holds the [Game.StrategicForm], which is the only source of errors.
// Its texts are in the form that Gambit takes: see [Game.NFGChanges].
func (g *Game) NFG(variant NFGVariant) ([]byte, error) {
	g, err := g.StrategicForm()
	if err != nil {
		return nil, err
	}
	var b bytes.Buffer
	l := g.nfgLabels()
	fmt.Fprintf(&b, "NFG 1 R %s { %s }\n\n", nfgStrings(l.title), nfgStrings(l.players...))
	fmt.Fprintf(&b, "{ { %s }\n  { %s } }\n%s\n\n", nfgStrings(l.actions[Row]...), nfgStrings(l.actions[Column]...), nfgStrings(l.description))
	if variant == NFGPayoffs {
		g.writeCells(&b, "  ", func(_ int, row, column string) string { return row + " " + column })
		return b.Bytes(), nil
	}
	// Each cell has its own outcome, so that editing one in Gambit changes no other.
	b.WriteString("{\n")
	g.writeCells(&b, "\n", func(_ int, row, column string) string { return `{ "" ` + row + ", " + column + " }" })
	b.WriteString("}\n")
	g.writeCells(&b, " ", func(k int, _, _ string) string { return fmt.Sprint(k + 1) })
	return b.Bytes(), nil
}

// writeCells writes column by column, and ends a line after each.
func (g *Game) writeCells(b *bytes.Buffer, between string, text func(k int, row, column string) string) {
	texts := make([]string, g.NumActions(Row))
	for column := range g.NumActions(Column) {
		for row := range texts {
			cell := g.payoffs[g.Index(Outcome{Actions: [2]int{row, column}})]
			texts[row] = text(column*len(texts)+row, num.String(cell[Row]), num.String(cell[Column]))
		}
		fmt.Fprintln(b, strings.Join(texts, between))
	}
}

func nfgStrings(texts ...string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = `"` + strings.ReplaceAll(text, `"`, `\"`) + `"`
	}
	return strings.Join(quoted, " ")
}

// The nfgLabels are a game's texts as Gambit 16.7 takes them, with a sentence for each that changed.
type nfgLabels struct {
	title, description string
	players            []string
	actions            [2][]string
	changes            []string
}

// NFGChanges returns a sentence for each text that [Game.NFG] writes in another form.
// Gambit 16.7 takes only labels of printable ASCII, with single spaces inside them.
func (g *Game) NFGChanges() []string {
	g, err := g.StrategicForm()
	if err != nil {
		return nil
	}
	return g.nfgLabels().changes
}

func (g *Game) nfgLabels() *nfgLabels {
	l := &nfgLabels{title: gambitText(g.name), description: gambitText(g.description)}
	l.noteChange("title", g.name, l.title)
	l.noteChange("description", g.description, l.description)
	l.players = l.distinct("player", []string{g.players[Row].Name, g.players[Column].Name})
	for role, p := range g.players {
		l.actions[role] = l.distinct("action", p.Actions)
	}
	return l
}

func (l *nfgLabels) noteChange(what, from, to string) {
	if from == to {
		return
	}
	change := fmt.Sprintf("for Gambit, the %s %s is written as %s", what, input.Quote(from), input.Quote(to))
	if !slices.Contains(l.changes, change) {
		l.changes = append(l.changes, change)
	}
}

// distinct numbers the labels that would come out alike. Those that need no change keep their names.
func (l *nfgLabels) distinct(what string, names []string) []string {
	labels, taken := make([]string, len(names)), map[string]bool{}
	for i, name := range names {
		labels[i] = gambitText(name)
		// While it reads, Gambit calls the later ones by their positions, and refuses a name twice.
		if n, _ := strconv.Atoi(labels[i]); labels[i] == strconv.Itoa(n) && n > i+1 && n <= len(names) {
			labels[i] = "#" + labels[i]
		}
		if labels[i] == name {
			taken[input.Fold(name)] = true
		}
	}
	for i, name := range names {
		if labels[i] == name {
			continue
		}
		// Spelling out can pass the limit on names, so this leaves room for a number.
		stem := strings.TrimRight(shortened(labels[i], input.MaxName-len("_99999")), ` \`)
		labels[i] = stem
		for n := 2; labels[i] == "" || taken[input.Fold(labels[i])]; n++ {
			labels[i] = stem + "_" + strconv.Itoa(n)
		}
		taken[input.Fold(labels[i])] = true
		l.noteChange(what, name, labels[i])
	}
	return labels
}

// asciiSpellings covers the common letters and signs that are more than a letter with an accent.
var asciiSpellings = strings.NewReplacer(
	"ß", "ss", "æ", "ae", "Æ", "AE", "œ", "oe", "Œ", "OE", "ø", "o", "Ø", "O", "ł", "l", "Ł", "L",
	"đ", "d", "Đ", "D", "ð", "d", "Ð", "D", "þ", "th", "Þ", "Th", "ı", "i",
	"‘", "'", "’", "'", "“", `"`, "”", `"`, "„", `"`, "–", "-", "—", "-", "−", "-", "×", "x", "⁄", "/", "€", "EUR", "£", "GBP",
)

// Gambit's reader takes a backslash before a quotation mark for an escape, and adds one to a run of several.
var unreadableBackslashes = regexp.MustCompile(`\\{2,}|\\("|$)`)

// gambitText drops the accents of Latin letters, and gives other characters by number, as in <U+732B>.
func gambitText(text string) string {
	var b strings.Builder
	afterASCII := false
	for _, r := range asciiSpellings.Replace(norm.NFKD.String(input.Line(text))) {
		switch {
		case r <= '~':
			b.WriteRune(r)
			afterASCII = true
		case !afterASCII || !unicode.Is(unicode.Mn, r):
			fmt.Fprintf(&b, "<%U>", r)
			afterASCII = false
		}
	}
	return unreadableBackslashes.ReplaceAllStringFunc(input.Line(b.String()), func(run string) string {
		return strings.ReplaceAll(run, `\`, "<U+005C>")
	})
}
