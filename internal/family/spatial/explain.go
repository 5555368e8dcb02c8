package spatial

import (
	"context"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/agon/agon/internal/experiment"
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
	// Cell is nil for only the table.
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
	shared := e.run.SomeSettings("steps", "init", "size", "b", "p", "shares", "edges", "ties", "neighbors",
		"payoffs", "game", "c", "r", "self", "average", "update", "rule", "seed", "kernel")
	shared[0].Help = "steps to take first; the next is explained"
	return slices.Concat([]*setting.Setting{
		setting.New(&e.Cell, "cell", "X,Y", "the column and row of the cell, from 0,0 at the top left", parseCell, showCell),
		setting.Bool(&e.Table, "table", "list every cell's payoff, as happens with no --cell").AsMinor(),
	}, shared, e.run.matchSettings())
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
	return experiment.Key{Settings: setup.keySettings()}, nil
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
	err = j.sim.Run(ctx, p.Steps, func(spatial.Census) error {
		rt.Monitor.Advance(1)
		return nil
	})
	if err != nil {
		return nil, err
	}
	r := &explainReport{latticeMetadata: p.latticeMetadata, pairings: j.Pairings}
	r.Init = e.run.Init
	if r.model, err = p.setup.modelFor(ctx, p.Seed, j.Pairings); err != nil {
		return nil, err
	}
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

// allPayoffs returns them by row. Cells that earn the same share one number.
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
