package diagram

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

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
	text := strings.Join(lines, "\n")
	for _, escape := range [][2]string{{`\`, `\\`}, {`"`, `\"`}, {"&", "&amp;"}, {"\n", `\n`}} {
		text = strings.ReplaceAll(text, escape[0], escape[1])
	}
	return `"` + text + `"`
}
