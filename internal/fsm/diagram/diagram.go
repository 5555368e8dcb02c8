// Package diagram draws machines, as SVG or for Graphviz.
//
// The SVG is laid out in columns, by Sugiyama's method: columns of states
// alternate with columns of labels, and an arrow has its own track through every
// column that it passes. Arrows bend and cross only between columns, so nothing
// can cover a state or a label.
package diagram

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/agon/agon/internal/fsm"
)

// A Graph is what a drawing shows of one role's machine.
type Graph struct {
	Title string `json:"title"`
	Role  string `json:"role"`
	// Key says how to read the arrows' labels.
	Key    string  `json:"-"`
	Start  int     `json:"start"`
	States []State `json:"states"`
	Arrows []Arrow `json:"arrows"`
}

// A State is a box in the drawing. Play has one line, or one for each type.
type State struct {
	Name      string   `json:"name"`
	Play      []string `json:"play"`
	Reachable bool     `json:"reachable"`
	fills     []string // for each line of Play
}

// An Arrow stands for all the transitions from one state to another.
type Arrow struct {
	From int      `json:"from"`
	To   int      `json:"to"`
	When []string `json:"when"`
}

// label returns the lines that are drawn beside the arrow.
func (a Arrow) label() []string {
	lines := slices.Clone(a.When)
	for i := 1; i < len(lines); i++ {
		lines[i] = "or " + lines[i]
	}
	return abridge(lines)
}

const neutralFill = "#e6e6e6"

// actionFill returns a tint from Okabe and Ito's palette, which colour-blind
// readers can tell apart. Mixed actions, and those past the palette, are grey.
func actionFill(choice int32) string {
	palette := [...]string{"#8ccbf0", "#f2bd4d", "#66c5ab", "#f5ee8a", "#e0afca"}
	if choice < 0 || int(choice) >= len(palette) {
		return neutralFill
	}
	return palette[choice]
}

// New returns the graph of a table.
func New(title string, t *fsm.Table) *Graph {
	g := &Graph{Title: title, Role: t.Side.Role().String(), Start: t.Start, Key: "Arrows: the opponent's last action"}
	cases := make([][]fsm.Rule, len(t.States))
	bare := true // whether an action's name alone says enough
	for state, reachable := range t.Reachable() {
		s := State{Name: t.States[state], Play: t.DescribeChoices(state), Reachable: reachable}
		for ownType := range s.Play {
			s.fills = append(s.fills, actionFill(t.Choices[state*t.Side.NumTypes()+ownType]))
		}
		g.States = append(g.States, s)
		cases[state] = t.Cases(state)
		for _, c := range cases[state] {
			c.When[fsm.OpponentAction] = fsm.Any
			bare = bare && c.Always()
		}
	}
	if !bare {
		g.Key = "Arrows: the last round's outcome"
	}
	names := fsm.Names(t.Side)
	for state, rules := range cases {
		arrowTo := map[int]int{}
		for i, r := range rules {
			when := fsm.Condition(names, rules, i)
			if bare && !r.Always() {
				when = names[fsm.OpponentAction][r.When[fsm.OpponentAction]]
			}
			if _, ok := arrowTo[r.To]; !ok {
				arrowTo[r.To] = len(g.Arrows)
				g.Arrows = append(g.Arrows, Arrow{From: state, To: r.To})
			}
			a := &g.Arrows[arrowTo[r.To]]
			a.When = append(a.When, when)
		}
	}
	return g
}

// Limits on a label, which keep a large game from swamping the picture.
const (
	maxLines      = 8
	maxCharacters = 72
)

// abridge returns the lines of a label as they are drawn.
func abridge(lines []string) []string {
	if len(lines) > maxLines {
		lines = append(lines[:maxLines-1:maxLines-1], fmt.Sprintf("… and %d more", len(lines)-maxLines+1))
	}
	lines = slices.Clone(lines)
	for i, line := range lines {
		if runes := []rune(line); len(runes) > maxCharacters {
			lines[i] = string(runes[:maxCharacters-1]) + "…"
		}
	}
	return lines
}

// DOT returns the graphs in Graphviz's language, each as a cluster.
func DOT(graphs ...*Graph) []byte {
	var b bytes.Buffer
	b.WriteString(`digraph machine {
  graph [rankdir=LR, fontname=Helvetica, labeljust=l, pencolor=transparent];
  node [shape=box, style="rounded,filled", fontname=Helvetica];
  edge [fontname=Helvetica, fontsize=12];
`)
	// Graphviz stacks clusters from the bottom up.
	for _, g := range slices.Backward(graphs) {
		fmt.Fprintf(&b, "  subgraph cluster_%s {\n    label=%s;\n", g.Role, dotLabel(g.Title, g.Key))
		fmt.Fprintf(&b, "    %[1]s_start [shape=point];\n    %[1]s_start -> %[1]s%[2]d;\n", g.Role, g.Start)
		for i, s := range g.States {
			fill, style := s.fills[0], ""
			if len(s.fills) > 1 {
				fill = neutralFill
			}
			if !s.Reachable {
				style = `, style="rounded,filled,dashed"`
			}
			fmt.Fprintf(&b, "    %s%d [label=%s, fillcolor=%q%s];\n", g.Role, i, dotLabel(append([]string{s.Name}, abridge(s.Play)...)...), fill, style)
		}
		for _, a := range g.Arrows {
			fmt.Fprintf(&b, "    %[1]s%[2]d -> %[1]s%[3]d [label=%[4]s];\n", g.Role, a.From, a.To, dotLabel(a.label()...))
		}
		b.WriteString("  }\n")
	}
	b.WriteString("}\n")
	return b.Bytes()
}

// dotLabel quotes lines. Graphviz would expand \N, and entities such as &lt;.
func dotLabel(lines ...string) string {
	escapes := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", `\n`)
	return `"` + escapes.Replace(strings.Join(lines, "\n")) + `"`
}
