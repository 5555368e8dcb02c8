package fsm

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/input/yamldoc"
)

// File returns a machine file that holds one table, or one for each role. An
// empty description or game is left out. States whose names are missing or
// repeated are given new ones.
func File(description, game string, tables ...*Table) []byte {
	return Heading{Description: description, Game: game}.File(tables...)
}

// A Heading is what a machine file says besides its states.
type Heading struct {
	Name, Description, Game string
	// AnyRole writes a single table with no row: or column: section even if the
	// game is not symmetric, so that it plays every role that has its names.
	AnyRole bool
}

// File is the function [File] with more control.
func (h Heading) File(tables ...*Table) []byte {
	var b bytes.Buffer
	for _, field := range [][2]string{{"name", h.Name}, {"description", h.Description}, {"game", h.Game}} {
		if field[1] != "" {
			fmt.Fprintf(&b, "%s: %s\n", field[0], yamldoc.Scalar(field[1]))
		}
	}
	for _, t := range tables {
		indent := ""
		if len(tables) > 1 || !h.AnyRole && !t.Side.Game().Symmetric() {
			fmt.Fprintf(&b, "%v:\n", t.Side.Role())
			indent = "  "
		}
		w := tableWriter{t, &b, indent, Names(t.Side), yamlScalars(distinctNames(t.States))}
		for part, names := range w.names {
			w.names[part] = yamlScalars(names)
		}
		w.write()
	}
	return b.Bytes()
}

func yamlScalars(names []string) []string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = yamldoc.Scalar(name)
	}
	return quoted
}

// distinctNames keeps each name that a file would accept, and numbers the other states.
func distinctNames(names []string) []string {
	names = slices.Clone(names)
	taken := make(map[string]bool, len(names))
	var unfit []int
	for i, name := range names {
		if key := input.Fold(name); key == "" || taken[key] || input.CheckName(name) != nil {
			unfit = append(unfit, i)
		} else {
			taken[key] = true
		}
	}
	number := 0
	for _, i := range unfit {
		names[i] = ""
		for names[i] == "" || taken[names[i]] {
			number++
			names[i] = fmt.Sprint("s", number)
		}
	}
	return names
}

// A tableWriter holds a table's names, already quoted.
type tableWriter struct {
	table  *Table
	out    *bytes.Buffer
	indent string
	names  [Parts][]string
	states []string
}

func (w tableWriter) line(format string, args ...any) {
	w.out.WriteString(w.indent)
	fmt.Fprintf(w.out, format+"\n", args...)
}

func (w tableWriter) write() {
	w.line("start: %s", w.states[w.table.Start])
	w.line("states:")
	for state, name := range w.states {
		w.line("  %s:", name)
		w.line("    play: %s", w.play(state))
		w.next(w.table.Rules(state))
	}
}

func (w tableWriter) play(state int) string {
	var byType []string
	for _, choice := range w.table.choicesIn(state) {
		if choice >= 0 {
			byType = append(byType, w.names[OwnAction][choice])
		} else {
			byType = append(byType, "{mix: {"+w.table.Mixes[^choice].describe(w.names[OwnAction], ": ")+"}}")
		}
	}
	if slices.Min(byType) == slices.Max(byType) {
		return byType[0]
	}
	for i, ownType := range w.names[OwnType] {
		byType[i] = ownType + ": " + byType[i]
	}
	return "{" + strings.Join(byType, ", ") + "}"
}

func (w tableWriter) next(rules []Rule) {
	last := rules[len(rules)-1]
	switch {
	case len(rules) == 1:
		w.line("    next: %s", w.states[last.To])
	case !last.Always():
		entries := make([]string, len(rules))
		for action, r := range rules {
			entries[action] = w.names[OpponentAction][action] + ": " + w.states[r.To]
		}
		w.line("    next: {%s}", strings.Join(entries, ", "))
	default:
		w.line("    next:")
		for _, r := range rules[:len(rules)-1] {
			w.line("      - {%s, to: %s}", r.When.Words(w.names), w.states[r.To])
		}
		w.line("      - {to: %s}", w.states[last.To])
	}
}
