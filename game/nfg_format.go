package game

import (
	"bytes"
	"fmt"
	"strings"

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
	rows := g.NumActions(Row)
	for k := range g.payoffs {
		cell := g.payoffs[g.Index(Outcome{Actions: [2]int{k % rows, k / rows}})]
		b.WriteString(text(k, num.String(cell[Row]), num.String(cell[Column])))
		if (k+1)%rows == 0 {
			b.WriteByte('\n')
		} else {
			b.WriteString(between)
		}
	}
}

func nfgStrings(texts ...string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = `"` + strings.ReplaceAll(text, `"`, `\"`) + `"`
	}
	return strings.Join(quoted, " ")
}
