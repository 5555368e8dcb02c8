package experiment

import (
	"context"
	"fmt"
	"math/big"
	"strings"

	"github.com/agon/agon/internal/exact"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/picture"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/random"
	"github.com/agon/agon/spatial"
)

const (
	// maxSteps keeps a run's sum of cooperators within 63 bits.
	maxSteps    = 1_000_000_000
	defaultSide = 60
	randomStart = "random"
	centerStart = "center"
)

// A Lattice is one run of a spatial game.
type Lattice struct {
	// Size is zero for the default: a pattern's own size, else 60 x 60.
	Size          Size
	Model         spatial.Model
	Init          string
	P             *big.Rat
	Steps, BurnIn int
	Seed          random.Seed
	Kernel        spatial.Kernel
	Palette       picture.Palette

	pGiven *bool
}

// NewLattice returns a run with the default settings.
func NewLattice() *Lattice {
	return &Lattice{Model: spatial.Model{B: big.NewRat(37, 20)}, Init: randomStart, P: big.NewRat(1, 10), Steps: 200}
}

// Settings makes Lattice an [Experiment].
func (l *Lattice) Settings() []*setting.Setting {
	p := setting.Number(&l.P, "p", exact.ParseProbability, "the share of defectors in a random start")
	l.pGiven = &p.Given
	return []*setting.Setting{
		setting.New(&l.Size, "size", "N|WxH", "the side, or the width and height (default: a pattern's own, else 60)", parseSize, Size.String),
		setting.Number(&l.Model.B, "b", parseTemptation, "what a defector earns against a cooperator"),
		setting.Text(&l.Init, "init", "START", "the start: random, center, a pattern's name or a .txt file"),
		p,
		setting.Int(&l.Steps, "steps", 0, maxSteps, "steps in the whole run"),
		setting.Int(&l.BurnIn, "burn-in", 0, maxSteps, "steps to leave out of the mean"),
		setting.Enum(&l.Model.Edges, "edges", "what lies beyond the edge"),
		setting.Enum(&l.Model.Ties, "ties", "whom a cell copies when the best disagree"),
		setting.Seed(&l.Seed),
		setting.Enum(&l.Kernel, "kernel", "how to compute, which never changes the result").AsIncidental(),
		setting.Enum(&l.Palette, "palette", "the colours of pictures").AsIncidental(),
	}
}

// Arguments makes Lattice an [Experiment].
func (*Lattice) Arguments() []string { return nil }

func parseTemptation(text string) (*big.Rat, error) {
	b, err := exact.Parse(text)
	if err == nil {
		err = spatial.Model{B: b}.Check()
	}
	return b, err
}

// A Size is a lattice's width and height.
type Size struct{ Width, Height int }

func parseSize(text string) (s Size, err error) {
	width, height, both := strings.Cut(strings.ReplaceAll(input.Fold(text), "×", "x"), "x")
	if !both {
		height = width
	}
	if s.Width, err = exact.ParseInt(width, 1, spatial.MaxSide); err == nil {
		s.Height, err = exact.ParseInt(height, 1, spatial.MaxSide)
	}
	if err != nil {
		return s, input.Errorf("%v; a size is a side, as in 60, or a width and height, as in 1000x37", err)
	}
	return s, spatial.CheckSize(s.Width, s.Height)
}

func (s Size) String() string {
	if s == (Size{}) {
		return ""
	}
	return fmt.Sprintf("%dx%d", s.Width, s.Height)
}

func (s Size) cells() int64 { return int64(s.Width) * int64(s.Height) }

// Run steps the lattice.
func (l *Lattice) Run(ctx context.Context, rt Runtime) (report.Report, error) {
	if l.BurnIn > 0 && l.BurnIn >= l.Steps {
		return nil, setting.Errorf("burn-in", "%d leaves none of the %s to average; --steps counts the whole run, so raise it", l.BurnIn, report.Count(l.Steps, "step"))
	}
	options := spatial.Options{Seed: l.Seed.Derive("steps"), Threads: rt.Threads, Kernel: l.Kernel}
	if err := options.Check(); err != nil {
		return nil, setting.Errorf("kernel", "%v", err)
	}
	makeStart, err := l.planStart(rt)
	if err != nil {
		return nil, err
	}
	if l.Init != randomStart {
		if l.P = nil; l.pGiven != nil && *l.pGiven {
			rt.Monitor.Note("warning: --p has no effect, since the start is not random")
		}
	}
	recorders, err := l.recorders(rt)
	if err != nil {
		return nil, err
	}
	rt.Monitor.Begin(int64(l.Steps), "steps")
	start, err := makeStart(ctx)
	if err != nil {
		return nil, err
	}
	sim, err := spatial.NewSimulation(ctx, start, l.Model, options)
	if err != nil {
		return nil, err
	}
	var sum int64
	record := func(c spatial.Census) error {
		for _, r := range recorders {
			if err := r(sim, c); err != nil {
				return err
			}
		}
		return nil
	}
	if err := record(sim.Census()); err != nil {
		return nil, err
	}
	err = sim.Run(ctx, int64(l.Steps), func(c spatial.Census) error {
		if c.Step > int64(l.BurnIn) {
			sum += c.Cooperators
		}
		rt.Monitor.Advance(1)
		return record(c)
	})
	if err != nil {
		return nil, err
	}
	rt.Monitor.End(float64(l.Size.cells())*float64(l.Steps), fmt.Sprintf("cell updates (%v kernel)", sim.Kernel()))
	r := &latticeReport{Lattice: l, cooperators: sim.Census().Cooperators}
	if r.mean = big.NewRat(r.cooperators, l.Size.cells()); l.Steps > 0 {
		r.mean.SetFrac64(sum, l.Size.cells()*int64(l.Steps-l.BurnIn))
	}
	return r, nil
}

// planStart settles the size, and puts off the work that grows with it.
func (l *Lattice) planStart(rt Runtime) (func(context.Context) (*spatial.Lattice, error), error) {
	kind := strings.Replace(input.Fold(l.Init), "centre", centerStart, 1)
	if kind == randomStart || kind == centerStart {
		if l.Init = kind; l.Size == (Size{}) {
			l.Size = Size{defaultSide, defaultSide}
		}
		return func(ctx context.Context) (*spatial.Lattice, error) {
			if kind == centerStart {
				return spatial.Center(l.Size.Width, l.Size.Height)
			}
			return spatial.Random(ctx, l.Size.Width, l.Size.Height, l.P, l.Seed.Derive("start"))
		}, nil
	}
	starts := rt.Catalog.Patterns
	starts.Add(randomStart, "", nil) // only so that a slip for one of these gets its suggestion
	starts.Add(centerStart, "", nil)
	if name, _, _ := strings.Cut(kind, ":"); name == randomStart || name == centerStart {
		return nil, setting.Errorf("init", "%s takes no parameters; use --p and --size", name)
	}
	pattern, err := find("start", &starts, l.Init, spatial.ReadPattern)
	if err != nil {
		return nil, err
	}
	width, height := pattern.Size()
	if l.Size == (Size{}) {
		l.Size = Size{width, height}
	}
	if width > l.Size.Width || height > l.Size.Height {
		return nil, setting.Errorf("size", "the pattern %s is %v and does not fit in %v; raise the size, or leave it out", input.Quote(l.Init), Size{width, height}, l.Size)
	}
	return func(context.Context) (*spatial.Lattice, error) { return pattern.Centered(l.Size.Width, l.Size.Height) }, nil
}
