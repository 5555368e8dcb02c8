package spatial

import (
	"context"
	"encoding/json"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/agon/agon/internal/experiment"
	repeatedfamily "github.com/agon/agon/internal/family/repeated"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/spatial"
)

// maxTableCells bounds the table of all payoffs.
const maxTableCells = 1 << 20

// An Explanation says why one cell of a run chose as it did.
type Explanation struct {
	// Cell is nil if only the table is wanted.
	Cell *[2]int
	// Table asks for every cell's payoff.
	Table bool

	run *Lattice // up to the step before the one that is explained
}

// NewExplanation returns an explanation with the default settings.
func NewExplanation() *Explanation {
	e := &Explanation{run: NewLattice()}
	e.run.Steps = 0
	return e
}

// Settings makes Explanation an [experiment.Experiment].
func (e *Explanation) Settings() []*setting.Setting {
	all := e.run.Settings()
	steps := setting.Pick(all, "steps")
	steps[0].Help = "steps to take first; the next is explained"
	model := setting.Pick(all, "size", "b", "p", "shares", "edges", "ties", "neighbors",
		"payoffs", "game", "c", "r", "self", "average", "update", "rule", "seed", "kernel")
	return slices.Concat([]*setting.Setting{
		setting.New(&e.Cell, "cell", "X,Y", "the column and row of the cell, from 0,0 at the top left", parseCell, showCell),
		setting.Bool(&e.Table, "table", "list every cell's payoff, as happens with no --cell").AsMinor(),
	}, steps, setting.Pick(all, "init"), model, e.run.matchSettings())
}

// Arguments makes Explanation an [experiment.Experiment].
func (*Explanation) Arguments() []string { return nil }

func parseCell(text string) (*[2]int, error) {
	const form = "write a column and a row, as in 3,2"
	parts := strings.Split(strings.Trim(text, "()[] \t"), ",")
	if len(parts) != 2 {
		return nil, input.Errorf("%s is not a cell; %s", input.Quote(text), form)
	}
	var cell [2]int
	for i, part := range parts {
		var err error
		if cell[i], err = num.ParseInt(part, 0, spatial.MaxSide); err != nil {
			return nil, input.Errorf("%v; %s", err, form)
		}
	}
	return &cell, nil
}

func showCell(cell *[2]int) string {
	if cell == nil {
		return ""
	}
	return fmt.Sprintf("%d,%d", cell[0], cell[1])
}

var _ experiment.KeyDescriber = (*Explanation)(nil)

// DescribeKey makes Explanation an [experiment.KeyDescriber].
func (e *Explanation) DescribeKey(ctx context.Context, rt experiment.Runtime) (experiment.Key, error) {
	// Finding the game fills in defaults, which must not reach the settings.
	s := e.run.ModelSettings
	rt.Monitor = experiment.Silent{}
	setup, err := s.newSetup(ctx, rt, e.run.Kernel)
	if err != nil {
		return experiment.Key{}, err
	}
	return experiment.Key{Settings: setup.keySettings}, nil
}

// Run takes the steps, and then one more.
func (e *Explanation) Run(ctx context.Context, rt experiment.Runtime) (report.Report, error) {
	p, err := e.run.plan(ctx, rt)
	if err != nil {
		return nil, err
	}
	if err := p.setup.model.CheckExplain(); err != nil {
		return nil, err
	}
	table := e.Table || e.Cell == nil
	switch {
	case e.Cell != nil && (e.Cell[0] >= p.Width || e.Cell[1] >= p.Height):
		return nil, setting.Errorf("cell", "there is no cell %s; columns run from 0 to %d, and rows from 0 to %d", showCell(e.Cell), p.Width-1, p.Height-1)
	case table && p.cells() > maxTableCells:
		return nil, setting.Errorf("size", "%v is past the limit of %d cells for a table of payoffs; ask for one --cell, without --table", e.run.Size, maxTableCells)
	}
	j := &latticeJob{latticePlan: p, threads: rt.Threads, progress: rt.Monitor}
	if err := j.begin(ctx); err != nil {
		return nil, err
	}
	rt.Monitor.Begin(p.Steps, "steps")
	if err := j.run(ctx); err != nil {
		return nil, err
	}
	r := &explainReport{latticeMetadata: p.latticeMetadata, model: j.model, pairings: j.Pairings}
	r.Init = e.run.Init
	if table {
		if r.payoffs, err = allPayoffs(ctx, j.sim); err != nil {
			return nil, err
		}
		r.lattice = j.sim.Current().Lattice()
	}
	if e.Cell != nil {
		r.choice, err = j.sim.Explain(ctx, e.Cell[0], e.Cell[1])
	}
	return r, err
}

// allPayoffs returns every cell's payoff, by row. Cells that earn the same share one number.
func allPayoffs(ctx context.Context, sim *spatial.Simulation) ([][]*big.Rat, error) {
	width, height := sim.Current().Size()
	all, known := make([]*big.Rat, width*height), map[string]*big.Rat{}
	for i := range all {
		if i%1024 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		payoff := sim.Payoff(i%width, i/width)
		key := payoff.String()
		if known[key] == nil {
			known[key] = payoff
		}
		all[i] = known[key]
	}
	return slices.Collect(slices.Chunk(all, width)), nil
}

// An explainReport is the report of an [Explanation].
type explainReport struct {
	latticeMetadata
	model    spatial.Model
	pairings []repeatedfamily.Pairing
	// choice is nil if no cell was asked about.
	choice *spatial.Choice
	// lattice and payoffs are nil unless the table was asked for.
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
		form := " %s %s"
		if i == c.Own {
			form = "[%s %s]"
		}
		text := fmt.Sprintf(form, r.label(p.Strategy), num.String(p.Payoff))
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
	for c, mark := r.choice, "*"; c != nil; c, mark = c.Mirror, "#" {
		own := c.Block[c.Own]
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
