package input

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// MaxName is the longest name of a game, agent, action, type or state, in characters.
const MaxName = 200

// Fold returns the form in which names are compared: without regard to letter
// case, to spaces around them, or to how accents are encoded.
func Fold(name string) string {
	return strings.ToLower(norm.NFC.String(strings.TrimSpace(name)))
}

// CheckName refuses a name that could not be shown on one line of a table.
func CheckName(name string) error {
	switch {
	case strings.TrimSpace(name) == "":
		return Errorf("a name is empty; write one")
	case utf8.RuneCountInString(name) > MaxName:
		return Errorf("the name %s is past the limit of %d characters", Quote(name), MaxName)
	case strings.ContainsFunc(name, unicode.IsControl):
		return Errorf("the name %s holds a line break or control character; remove it", Quote(name))
	}
	return nil
}

// Line returns text with each run of spaces, line breaks and control
// characters made one space, so that it cannot break a table or drive a terminal.
func Line(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// Lines returns text with no control characters but line breaks and tabs.
func Lines(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

// Stem returns the name that a file gives to what it holds.
func Stem(path string) string {
	base := filepath.Base(path)
	return Line(cmp.Or(strings.TrimSuffix(base, filepath.Ext(base)), base))
}

// Find returns the index of name in names, or -1.
func Find(names []string, name string) int {
	name = Fold(name)
	return slices.IndexFunc(names, func(n string) bool { return Fold(n) == name })
}

// Index maps each folded name to its index, for many lookups.
func Index(names []string) map[string]int {
	index := make(map[string]int, len(names))
	for i, name := range names {
		index[Fold(name)] = i
	}
	return index
}

// Choose returns the known name that name spells.
func Choose(what, name string, known []string) (string, error) {
	if i := Find(known, name); i >= 0 {
		return known[i], nil
	}
	return "", Errorf("%s", Unknown(what, name, known))
}

// Unknown returns the message for a name that is not among the known ones.
func Unknown(what, name string, known []string) string {
	message := fmt.Sprintf("unknown %s %s", what, Quote(name))
	if near := nearest(name, known); near != "" {
		return fmt.Sprintf("%s; did you mean %s?", message, Quote(near))
	}
	if len(known) == 0 {
		return message + "; there are none to choose from"
	}
	return message + "; use " + List(known, "or")
}

// List joins names as in a sentence, leaving out the end of a long list.
func List(names []string, conjunction string) string {
	const most = 20
	switch n := len(names); {
	case n <= 1:
		return strings.Join(names, "")
	case n > most:
		return fmt.Sprintf("%s %s %d more", strings.Join(names[:most-1], ", "), conjunction, n-most+1)
	default:
		return strings.Join(names[:n-1], ", ") + " " + conjunction + " " + names[n-1]
	}
}

// nearest returns the known name that name is most likely a misspelling of, if any.
func nearest(name string, known []string) string {
	typed := []rune(Fold(name))
	if len(typed) > MaxName {
		return ""
	}
	best, least := "", min(len(typed)/3+2, len(typed))
	for _, k := range known {
		if d := EditDistance(typed, []rune(Fold(k))); d < least {
			best, least = k, d
		}
	}
	return best
}

// EditDistance counts insertions, deletions, changes and swaps of neighbours.
func EditDistance(a, b []rune) int {
	older, last, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, last, row = last, row, older
		row[0] = i + 1
		for j := range b {
			d := last[j]
			if a[i] != b[j] {
				d = 1 + min(d, last[j+1], row[j])
			}
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				d = min(d, older[j-1]+1)
			}
			row[j+1] = d
		}
	}
	return row[len(b)]
}
