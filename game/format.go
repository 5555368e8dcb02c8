package game

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/agon/agon/internal/input/yamldoc"
	"github.com/agon/agon/internal/num"
)

// YAML returns a game file that [Parse] reads as this game.
func (g *Game) YAML() []byte {
	var b bytes.Buffer
	fmt.Fprintf(&b, "version: %d\nname: %s\n", formatVersion, yamldoc.Scalar(g.name))
	if g.description != "" {
		fmt.Fprintf(&b, "description: %s\n", yamldoc.Scalar(g.description))
	}
	for role, p := range g.players {
		fmt.Fprintf(&b, "%v:\n", Role(role))
		p.writeYAML(&b)
	}
	b.WriteString("payoffs:  # a line for each row action, a [row, column] pair for each column action\n")
	g.writePayoffs(&b, axes(g.players[Row], g.players[Column]), "  ", 0)
	return b.Bytes()
}

func (p Player) writeYAML(b *bytes.Buffer) {
	if p.Name != "" {
		fmt.Fprintf(b, "  name: %s\n", yamldoc.Scalar(p.Name))
	}
	var actions, types []string
	for _, a := range p.Actions {
		actions = append(actions, yamldoc.Scalar(a))
	}
	fmt.Fprintf(b, "  actions: [%s]\n", strings.Join(actions, ", "))
	for _, t := range p.Types {
		types = append(types, yamldoc.Scalar(t.Name)+": "+num.String(t.Probability))
	}
	if len(types) > 0 {
		fmt.Fprintf(b, "  types: {%s}\n", strings.Join(types, ", "))
	}
}

// writePayoffs writes the part of the table that the outer levels number as block.
func (g *Game) writePayoffs(b *bytes.Buffer, levels []axis, indent string, block int) {
	for i, name := range levels[0].names {
		inner := block*len(levels[0].names) + i
		fmt.Fprintf(b, "%s%s:", indent, yamldoc.Scalar(name))
		if len(levels) > 2 {
			b.WriteByte('\n')
			g.writePayoffs(b, levels[1:], indent+"  ", inner)
			continue
		}
		pairs := make([]string, g.NumActions(Column))
		for j := range pairs {
			cell := g.payoffs[inner*len(pairs)+j]
			pairs[j] = "[" + num.String(cell[Row]) + ", " + num.String(cell[Column]) + "]"
		}
		fmt.Fprintf(b, " [%s]\n", strings.Join(pairs, ", "))
	}
}
