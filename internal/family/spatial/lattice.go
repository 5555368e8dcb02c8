// Package spatial has the commands that let cells imitate their neighbours: a [Lattice] run, the
// [Fixation] of a mutant, and the [Explanation] of a step. A [LiveLattice] is a run that the lab shows.
//
// All start from [ModelSettings], which a plan checks and turns into a setup. A job plays one repeat on
// that, and a tally sums the jobs' records into a report. The simulation itself is in the public package spatial.
package spatial

import (
	"context"
	"fmt"
	"math/big"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agon/agon/internal/chart/picture"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/family/spatial/observable"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/random"
	"github.com/agon/agon/spatial"
)

var (
	_ experiment.Planner        = (*Lattice)(nil)
	_ experiment.Exporter       = (*Lattice)(nil)
	_ experiment.ModelDescriber = (*latticeTally)(nil)
)

const (
	// maxSteps keeps a run's sum of cooperators within 63 bits.
	maxSteps = 1_000_000_000
	// maxLatticeRepeats bounds a report, which lists every run.
	maxLatticeRepeats = 1_000_000
	defaultSide       = 60
	randomStart       = "random"
	// CenterStart names the start of one defector among cooperators.
	CenterStart = "center"
)

// A Lattice is a run of a spatial game, or several independent ones.
type Lattice struct {
	ModelSettings
	Init string
	P    *big.Rat
	// Shares is nil unless it takes the place of P.
	Shares        []*big.Rat
	Steps, BurnIn int
	Repeats       int
	// Measure names the observables beyond the shares, which are read one step in Every.
	Measure []string
	Every   int
	Kernel  spatial.Kernel
	Palette picture.Palette

	Checkpoint      string
	CheckpointEvery time.Duration

	settings []*setting.Setting
}

// NewLattice returns a run with the default settings.
func NewLattice() *Lattice {
	return &Lattice{ModelSettings: defaultModelSettings(), Init: randomStart, P: big.NewRat(1, 10), Steps: 200, Repeats: 1, Every: 1, CheckpointEvery: time.Minute}
}

// Settings makes Lattice an [experiment.Experiment].
func (l *Lattice) Settings() []*setting.Setting {
	// Until a game is read, nothing says whether it has the two strategies that p is for.
	twoAtRandom := func() bool {
		return l.Shares == nil && !l.hasAgents() && (l.Game == "" || l.plays(SpatialGames()...))
	}
	l.settings = slices.Concat(l.basicSettings("a pattern's own, else 60"), []*setting.Setting{
		setting.Text(&l.Init, "init", "START", "the start: random, center, a pattern's name or a file"),
		setting.Number(&l.P, "p", num.ParseProbability, "the share of defectors in a random start").DefaultOnlyIf(twoAtRandom),
		setting.New(&l.Shares, "shares", "X,Y,...", "each strategy's part of a random start, as in 8,1,1 (default: by --p for two, else equal)", parseShares, num.List),
		setting.Int(&l.Steps, "steps", 0, maxSteps, "steps in the whole run"),
		setting.Int(&l.BurnIn, "burn-in", 0, maxSteps, "steps to leave out of the mean"),
	}, l.modelSettings(), []*setting.Setting{
		setting.Number(&l.Model.Mutation, "mutation", num.ParseProbability, "the probability that an update takes a random strategy"),
		setting.Int(&l.Repeats, "repeats", 1, maxLatticeRepeats, "independent runs, which give each figure its interval").AsMinor(),
		setting.New(&l.Measure, "measure", "WORD,...", "also observe "+input.List(append(observable.All(), "all"), "or"), observable.Parse, func(names []string) string { return strings.Join(names, ",") }),
		setting.Int(&l.Every, "every", 1, maxSteps, "write the series, and read --measure, at one step in this many").AsMinor(),
		setting.Seed(&l.Seed),
		setting.Text(&l.Checkpoint, "checkpoint", "FILE", "save progress here, from which the same command resumes").AsIncidental(),
	}, l.requires(func() bool { return l.Checkpoint != "" }, "there is no file to save in; add --checkpoint FILE",
		setting.Time(&l.CheckpointEvery, "checkpoint-every", time.Millisecond, setting.Forever, "how often to save it").AsIncidental(),
	), []*setting.Setting{
		kernelSetting(&l.Kernel),
		setting.Enum(&l.Palette, "palette", "the colours of pictures").AsIncidental(),
	}, l.matchSettings())
	return l.settings
}

// Arguments makes Lattice an [experiment.Experiment].
func (*Lattice) Arguments() []string { return nil }

// given reports whether the user set a setting.
func (l *Lattice) given(name string) bool {
	return slices.ContainsFunc(l.settings, func(s *setting.Setting) bool { return s.Name == name && s.Given })
}

func parseShares(text string) ([]*big.Rat, error) {
	shares, err := parseNumbers(text)
	switch {
	case err != nil:
		return nil, input.Errorf("%v; give one for each strategy in order, as in 8,1,1", err)
	case slices.MinFunc(shares, (*big.Rat).Cmp).Sign() < 0:
		return nil, input.Errorf("a share is negative; write 0 or more")
	case slices.MaxFunc(shares, (*big.Rat).Cmp).Sign() == 0:
		return nil, input.Errorf("every share is 0; give some strategy more")
	}
	return shares, nil
}

// Plan makes Lattice an [experiment.Planner].
func (l *Lattice) Plan(ctx context.Context, rt experiment.Runtime) (experiment.Plan, error) {
	if l.Checkpoint != "" {
		return nil, setting.Errorf("checkpoint", "stored jobs have checkpoints of their own; leave it out")
	}
	return l.plan(ctx, rt)
}

func (l *Lattice) plan(ctx context.Context, rt experiment.Runtime) (*latticePlan, error) {
	if l.BurnIn > 0 && l.BurnIn >= l.Steps {
		return nil, setting.Errorf("burn-in", "%d leaves none of the %s to average; --steps counts the whole run, so raise it", l.BurnIn, report.Count(l.Steps, "step"))
	}
	setup, err := l.newSetup(ctx, rt, l.Kernel)
	if err != nil {
		return nil, err
	}
	p := &latticePlan{setup: setup, palette: l.Palette}
	if p.start, err = l.planStart(rt, p); err != nil {
		return nil, err
	}
	setup.metadata.Width, setup.metadata.Height = l.Size.Width, l.Size.Height
	if err := setup.model.CheckSize(l.Size.Width, l.Size.Height); err != nil {
		return nil, setting.Errorf("size", "%v; lower the size", err)
	}
	measure := l.Measure
	if slices.Equal(measure, []string{"all"}) {
		measure = slices.DeleteFunc(observable.All(), func(name string) bool { return name == observable.Drift && !l.onLattice() })
	} else if slices.Contains(measure, observable.Drift) && !l.onLattice() {
		return nil, setting.Errorf("measure", "a graph has no directions in which to drift; leave out drift, or --graph")
	}
	if setup.metadata.Sampled && l.Repeats == 1 {
		rt.Monitor.Note("warning: this run rests on one sample of the agents' payoffs, and another --seed draws another; spatial run --repeats gives intervals that allow for that")
	}
	p.latticeMetadata = latticeMetadata{
		modelMetadata: setup.metadata, Init: filepath.Base(l.Init), P: l.P, Shares: l.Shares, Seed: l.Seed,
		Steps: int64(l.Steps), BurnIn: int64(l.BurnIn), Every: int64(l.Every), Measure: measure, Repeats: int64(l.Repeats),
	}
	return p, nil
}

// A startFunc makes the start of the run with a seed.
type startFunc func(context.Context, random.Seed) (*spatial.Lattice, error)

// planStart settles the size, and puts off the work that grows with it.
func (l *Lattice) planStart(rt experiment.Runtime, p *latticePlan) (startFunc, error) {
	strategies := p.setup.metadata.names()
	start := strings.Replace(input.Fold(l.Init), "centre", CenterStart, 1)
	if start == randomStart || start == CenterStart {
		l.Init = start
		if l.Size == (Size{}) {
			l.Size = Size{defaultSide, defaultSide}
		}
	}
	if start == randomStart {
		return l.planRandomStart(rt.Monitor, strategies)
	}
	for _, name := range []string{"p", "shares"} {
		if l.given(name) {
			warnUnused(rt.Monitor, name, "the start is not random")
		}
	}
	l.P, l.Shares = nil, nil
	size := l.Size
	if start == CenterStart {
		return func(context.Context, random.Seed) (*spatial.Lattice, error) {
			return spatial.Center(size.Width, size.Height)
		}, nil
	}
	starts := withSuggestions(rt.Catalog.Patterns, randomStart, CenterStart)
	if name, _, _ := strings.Cut(start, ":"); name == randomStart || name == CenterStart {
		return nil, setting.Errorf("init", "%s takes no parameters; use --p and --size", name)
	}
	pattern, err := experiment.Find("start", starts, l.Init, spatial.ReadPattern)
	if err != nil {
		return nil, err
	}
	// Scripts read a .txt as bare rows, so it gets the comment only from a file that had it.
	p.backgrounds = map[string]spatial.Strategy{rleFile: pattern.Background()}
	if !starts.Has(l.Init) {
		p.backgrounds[textFile] = pattern.Background()
	}
	var own Size
	own.Width, own.Height = pattern.Size()
	if size == (Size{}) {
		l.Size, size = own, own
	}
	switch held := len(pattern.Counts()); {
	case held > len(strategies):
		return nil, setting.Errorf("init", "%s holds %d strategies, and the game has %d; add the --game or --agents that it was made for", input.Quote(l.Init), held, len(strategies))
	case !l.onLattice() && own != size:
		return nil, setting.Errorf("init", "the pattern %s is %v; a graph needs one row, with a cell for each of its %d nodes", input.Quote(l.Init), own, size.Width)
	case own.Width > size.Width || own.Height > size.Height:
		return nil, setting.Errorf("size", "the pattern %s is %v and does not fit in %v; raise the size, or leave it out", input.Quote(l.Init), own, size)
	}
	return func(context.Context, random.Seed) (*spatial.Lattice, error) {
		return pattern.Centered(size.Width, size.Height)
	}, nil
}

func (l *Lattice) planRandomStart(m experiment.Monitor, strategies []string) (startFunc, error) {
	switch n := len(strategies); {
	case l.Shares != nil && len(l.Shares) != n:
		return nil, setting.Errorf("shares", "%s for %d strategies; give one each for %s", report.Count(len(l.Shares), "share"), n, input.List(strategies, "and"))
	case l.given("p") && l.Shares != nil:
		warnUnused(m, "p", "--shares says how the start is made up")
	case l.given("p") && n > 2:
		warnUnused(m, "p", fmt.Sprintf("it is for two strategies; these %d start equal, unless --shares gives each its part", n))
	}
	size, p, shares := l.Size, l.P, l.Shares
	if shares == nil && len(strategies) > 2 {
		shares = slices.Repeat([]*big.Rat{big.NewRat(1, 1)}, len(strategies))
	}
	if shares != nil {
		l.P = nil
	}
	return func(ctx context.Context, seed random.Seed) (*spatial.Lattice, error) {
		if shares != nil {
			return spatial.Mixed(ctx, size.Width, size.Height, shares, seed.Derive("start"))
		}
		return spatial.Random(ctx, size.Width, size.Height, p, seed.Derive("start"))
	}, nil
}
