package classroom

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/agon/agon/internal/classroom/classdb"
	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/input"
)

// removeRunes returns valid text on one line, less some characters.
func removeRunes(text string, unwanted func(rune) bool) string {
	return input.Line(strings.Map(func(r rune) rune {
		if unwanted(r) {
			return -1
		}
		return r
	}, text))
}

// foldName is the same for names that differ only in case, in width or in what cannot be seen.
func foldName(name string) string {
	return input.Fold(removeRunes(norm.NFKC.String(name), func(r rune) bool {
		return r == '\u2800' || unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
	}))
}

// displayName returns a name that cannot turn the text beside it around, or "" if nothing of it can be seen.
// Joiners stay, since some scripts and emoji need them.
func displayName(name string) string {
	if foldName(name) == "" {
		return ""
	}
	return norm.NFC.String(removeRunes(name, func(r rune) bool { return unicode.Is(unicode.Bidi_Control, r) }))
}

// agentNames are what members' agents are called in public, by their entrants' names.
type agentNames map[string]string

// of leaves a house agent's name as it is.
func (n agentNames) of(entrant string) string { return cmp.Or(n[entrant], entrant) }

// agentNames numbers the names that are taken. The house has first claim, and then whoever came first.
func (comp *HostedCompetition) agentNames(r classdb.Round, entrants []classdb.Entrant) agentNames {
	names, taken := agentNames{}, map[string]bool{}
	for _, spec := range comp.Rules[classfile.Final].House {
		taken[foldName(spec)], taken[foldName(input.Stem(spec))] = true, true
	}
	// The round's own house may be from an earlier class file, or have names of its own.
	for _, s := range cmp.Or(r.Result, comp.provisional(r), &classdb.Result{}).Table.Standings {
		if s.House {
			taken[foldName(s.Entrant)] = true
		}
	}
	next := map[string]int{}
	for _, e := range slices.SortedStableFunc(slices.Values(entrants), func(a, b classdb.Entrant) int { return cmp.Compare(a.Submission, b.Submission) }) {
		name := e.Agent
		for taken[foldName(name)] {
			next[e.Agent]++
			name = fmt.Sprintf("%s #%d", e.Agent, next[e.Agent]+1)
		}
		names[e.Name], taken[foldName(name)] = name, true
	}
	return names
}
