package spatial

import (
	"encoding/json"
	"fmt"
	"math/big"
	"slices"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/spatial"

	repeatedfamily "github.com/agon/agon/internal/family/repeated"
)

// An explainReport is the report of an [Explanation].
type explainReport struct {
	latticeMetadata
	model    spatial.Model
	pairings []repeatedfamily.Pairing
	// choice is nil if no cell was asked about.
	choice *spatial.Choice
	// lattice and payoffs are nil unless the table was.
	lattice *spatial.Lattice
	payoffs [][]*big.Rat
}

// label names a strategy in a table.
func (r *explainReport) label(s spatial.Strategy) string {
	if r.Strategies == nil {
		return "CD"[s : s+1]
	}
	return r.Strategies[s]
}

func (r *explainReport) Text() []report.Table {
	start := "start " + input.Line(r.Init)
	if r.Init == randomStart && r.P != nil {
		start += " with p = " + num.String(r.P)
	}
	blocks := []report.Table{r.describe(start)}
	if c := r.choice; c != nil {
		blocks = append(blocks, r.block(c, fmt.Sprintf("The block of cell %s, %s, with each cell's payoff:", where(c.Block[c.Own]), r.when())), prose(r.describeChoice(c)...))
		if m := c.Mirror; m != nil {
			blocks = append(blocks, r.block(m, fmt.Sprintf("Cell %s has the same block in mirror image:", where(m.Block[m.Own]))), prose(r.describeMirror(m)...))
		}
	}
	if r.lattice != nil {
		blocks = append(blocks, r.wholeTables()...)
	}
	if hasSampled(r.pairings) {
		blocks = append(blocks, report.Paragraph("Some pairs of agents were sampled. These payoffs rest on this seed's sample, and a close choice may go the other way with another."))
	}
	return blocks
}

func (r *explainReport) when() string {
	if r.Steps == 0 {
		return "at the start"
	}
	return "after " + report.Count(r.Steps, "step")
}

// isCopied reports whether a cell is known to have copied this other place in its block.
func (r *explainReport) isCopied(c *spatial.Choice, place int) bool {
	return place == c.Copied && place != c.Own && !(c.Tie && r.model.Ties == spatial.TiesRandom)
}

// block lays out a block as it lies on the lattice, with brackets around its own cell.
func (r *explainReport) block(c *spatial.Choice, title string) report.Table {
	var grid [3][4]string
	headings := make([]string, 4)
	for i, p := range c.Block {
		text := r.label(p.Strategy) + " " + num.String(p.Payoff)
		if i == c.Own {
			text = "[" + text + "]"
		} else {
			text = " " + text
		}
		if r.isCopied(c, i) {
			text += " (copied)"
		} else if p.Best {
			text += " (best)"
		}
		grid[p.DY+1][0] = fmt.Sprint("y = ", p.Y)
		grid[p.DY+1][p.DX+2] = text
		headings[p.DX+2] = fmt.Sprint(" x = ", p.X)
	}
	rows := slices.DeleteFunc([][]string{grid[0][:], grid[1][:], grid[2][:]}, func(row []string) bool { return row[0] == "" })
	return report.Table{Title: title + "\n", Columns: report.Words(headings...), Rows: report.Rows(rows...)}
}

// wholeTables are the strategies and the payoffs of all cells.
func (r *explainReport) wholeTables() []report.Table {
	marks, key := map[[2]int]string{}, ""
	for i, c := 0, r.choice; c != nil; i, c = i+1, c.Mirror {
		own, mark := c.Block[c.Own], "*#"[i:i+1]
		marks[cellOf(own)] = mark
		key += fmt.Sprintf("; %s marks cell %s", mark, where(own))
	}
	headings := []string{`y\x`}
	for x := range r.Width {
		headings = append(headings, report.Int(x))
	}
	table := func(title string, cell func(x, y int) string) report.Table {
		return report.Table{Title: title, Columns: report.Words(headings...), Rows: func(yield func([]string) bool) {
			row := make([]string, len(headings))
			for y := range r.Height {
				row[0] = report.Int(y)
				for x := range r.Width {
					row[x+1] = cell(x, y) + marks[[2]int{x, y}]
				}
				if !yield(row) {
					return
				}
			}
		}}
	}
	texts := map[*big.Rat]string{}
	return []report.Table{
		table("Strategies "+r.when()+key, func(x, y int) string { return r.label(r.lattice.At(x, y)) }),
		table("Payoffs", func(x, y int) string {
			payoff := r.payoffs[y][x]
			if texts[payoff] == "" {
				texts[payoff] = num.String(payoff)
			}
			return texts[payoff]
		}),
	}
}

func cellOf(p spatial.Place) [2]int { return [2]int{p.X, p.Y} }

func (r *explainReport) JSON() report.Object {
	o := slices.Concat(r.place().With("init", r.Init), r.edgesAndTies(), r.rules(), r.game(r.pairings)).With("steps", r.Steps).With("seed", r.Seed)
	if c := r.choice; c != nil {
		own := c.Block[c.Own]
		o = o.With("cell", cellOf(own)).With("strategy", r.label(own.Strategy)).With("payoff", report.Number(own.Payoff)).
			With("next", r.label(c.Next)).With("copied", cellOf(c.Block[c.Copied])).With("tie", c.Tie)
		if m := c.Mirror; m != nil {
			o = o.With("mirror", cellOf(m.Block[m.Own]))
		}
		o = o.With("block", report.ListOf(len(c.Block), func(i int) report.Object {
			p := c.Block[i]
			return report.Object{}.With("cell", cellOf(p)).With("offset", [2]int{p.DX, p.DY}).With("strategy", r.label(p.Strategy)).
				With("payoff", report.Number(p.Payoff)).With("fraction", p.Payoff.RatString()).With("best", p.Best)
		}))
	}
	if r.lattice == nil {
		return o
	}
	return o.With("strategy_table", report.ListOf(r.Height, func(y int) (row []string) {
		for x := range r.Width {
			row = append(row, r.label(r.lattice.At(x, y)))
		}
		return row
	})).With("payoff_table", report.ListOf(r.Height, func(y int) []json.Number { return jsonNumbers(r.payoffs[y]) }))
}

// CSV has a row for each cell of the lattice if the table was asked for, and else for each of the block.
func (r *explainReport) CSV() report.Table {
	columns := slices.Concat(report.Numbers("x", "y"), report.Words("strategy"), report.Numbers("payoff"))
	row := func(x, y int, s spatial.Strategy, payoff *big.Rat) []string {
		return []string{report.Int(x), report.Int(y), r.label(s), report.Number(payoff).String()}
	}
	if r.lattice != nil {
		return report.Table{Columns: columns, Rows: func(yield func([]string) bool) {
			for y, payoffs := range r.payoffs {
				for x, payoff := range payoffs {
					if !yield(row(x, y, r.lattice.At(x, y), payoff)) {
						return
					}
				}
			}
		}}
	}
	c := r.choice
	var rows [][]string
	for i, p := range c.Block {
		rows = append(rows, append(row(p.X, p.Y, p.Strategy, p.Payoff), fmt.Sprint(i == c.Own), fmt.Sprint(p.Best), fmt.Sprint(i == c.Copied), fmt.Sprint(c.Tie)))
	}
	return report.Table{Columns: append(columns, report.Words("own", "best", "copied", "tie")...), Rows: report.Rows(rows...)}
}
