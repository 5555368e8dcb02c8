package spatial

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/agon/agon/internal/experiment"
	repeatedfamily "github.com/agon/agon/internal/family/repeated"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/random"
	"github.com/agon/agon/spatial"
)

var (
	_ experiment.Planner        = (*Fixation)(nil)
	_ experiment.ModelDescriber = (*fixationTally)(nil)
)

const (
	// blockTrials is the number of trials in a job.
	blockTrials = 1000
	// graphTrials is the number of trials on one random graph, which costs more to build than a trial does to play.
	graphTrials  = 10
	fixationSide = 10
)

// A Fixation estimates how likely one mutant is to take over a lattice or a graph.
type Fixation struct {
	ModelSettings
	// Mutant and Resident are "" for the first strategy that the other is not.
	Mutant, Resident string
	Trials, MaxSteps int
	Kernel           spatial.Kernel
}

// NewFixation returns trials with the default settings, whose dynamics are those of Ohtsuki and others (2006).
func NewFixation() *Fixation {
	f := &Fixation{ModelSettings: defaultModelSettings(), Trials: 100_000, MaxSteps: 1_000_000}
	f.Rule, f.Model.Update, f.Model.NoSelf = "death-birth", spatial.UpdateAsync, true
	return f
}

// Settings makes Fixation an [experiment.Experiment].
func (f *Fixation) Settings() []*setting.Setting {
	return slices.Concat(f.basicSettings(report.Int(fixationSide)), []*setting.Setting{
		setting.Text(&f.Mutant, "mutant", "STRATEGY", "the strategy of the one cell (default: the first, a cooperator)"),
		setting.Text(&f.Resident, "resident", "STRATEGY", "the strategy of all the others (default: the first other one)"),
		setting.Int(&f.Trials, "trials", 1, experiment.MaxRepeats, "independent trials"),
		setting.Int(&f.MaxSteps, "max-steps", 1, maxSteps, "steps after which a trial is left undecided").AsMinor(),
	}, f.modelSettings(), []*setting.Setting{setting.Seed(&f.Seed), kernelSetting(&f.Kernel)}, f.matchSettings())
}

// Arguments makes Fixation an [experiment.Experiment].
func (*Fixation) Arguments() []string { return nil }

// A fixationPlan plays blocks of trials.
type fixationPlan struct {
	fixationMetadata
	setup            *modelSetup
	mutant, resident int
}

// Plan makes Fixation an [experiment.Planner].
func (f *Fixation) Plan(ctx context.Context, rt experiment.Runtime) (experiment.Plan, error) {
	return f.plan(ctx, rt)
}

func (f *Fixation) plan(ctx context.Context, rt experiment.Runtime) (*fixationPlan, error) {
	setup, err := f.newSetup(ctx, rt, f.Kernel)
	if err != nil {
		return nil, err
	}
	setup.dropVectorKernel()
	if f.Size == (Size{}) {
		f.Size = Size{fixationSide, fixationSide}
	}
	if cells := f.Size.cells(); cells < 2 || cells > spatial.MaxNodes {
		return nil, setting.Errorf("size", "a mutant and its residents need 2 to %d cells, not %d", spatial.MaxNodes, cells)
	}
	setup.metadata.Width, setup.metadata.Height = f.Size.Width, f.Size.Height
	p, names := &fixationPlan{setup: setup}, setup.metadata.Strategies
	if names == nil {
		names = []string{"cooperator", "defector"}
	}
	if p.mutant, err = findStrategy("mutant", f.Mutant, names); err != nil {
		return nil, err
	}
	if p.resident, err = findStrategy("resident", f.Resident, names); err != nil {
		return nil, err
	}
	switch {
	case p.mutant != p.resident:
	case f.Resident == "":
		p.resident = 1
	case f.Mutant == "":
		p.mutant = 1
	default:
		return nil, setting.Errorf("mutant", "%s is also the residents' strategy; change one of them", names[p.mutant])
	}
	p.fixationMetadata = fixationMetadata{
		modelMetadata: setup.metadata, Mutant: names[p.mutant], Resident: names[p.resident],
		Trials: int64(f.Trials), MaxSteps: int64(f.MaxSteps), Seed: f.Seed, Redrawn: setup.graph.varies(),
	}
	return p, nil
}

// findStrategy takes a name, or the start of only one. No name means the first strategy.
func findStrategy(flag, name string, names []string) (int, error) {
	if i := input.Find(names, name); i >= 0 || name == "" {
		return max(i, 0), nil
	}
	begins := func(known string) bool { return strings.HasPrefix(input.Fold(known), input.Fold(name)) }
	if i := slices.IndexFunc(names, begins); i >= 0 && !slices.ContainsFunc(names[i+1:], begins) {
		return i, nil
	}
	return 0, setting.Errorf(flag, "%s", input.Unknown("strategy", name, names))
}

func (p *fixationPlan) Jobs() experiment.JobGrid {
	grid := p.setup.jobs((p.Trials-1)/blockTrials+1, p.fixationMetadata)
	if p.Redrawn {
		grid.KeySettings["trials-per-graph"] = report.Int(graphTrials)
	}
	if p.Trials%blockTrials == 0 { // or more trials would lengthen the last block
		grid.NotInKey = []string{"trials"}
	}
	return grid
}

func (p *fixationPlan) Play(ctx context.Context, b experiment.Batch, done func(experiment.Outcome) error) error {
	for block := b.First; block < b.First+b.Count; block++ {
		record, err := p.playBlock(ctx, block, b.Threads, onlyNotes{to: p.setup.rt.Monitor})
		if err == nil {
			err = done(experiment.Outcome{Repeat: block, Record: record})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// playBlock plays a block. If payoffs are sampled, each sample gets an equal part of it.
func (p *fixationPlan) playBlock(ctx context.Context, block int64, threads int, progress experiment.Monitor) (r fixationRecord, _ error) {
	trials, parts := min(blockTrials, p.Trials-block*blockTrials), int64(1)
	if p.Sampled {
		parts = min(independentSamples, trials)
	}
	for part := range parts {
		pairings, err := p.setup.findPairings(ctx, repeatSeed(p.Seed, part), progress)
		if err != nil {
			return r, err
		}
		if block == 0 && part == 0 {
			r.Pairings = pairings
		}
		seed := p.Seed.Derive("trials").Plus(uint64(block))
		if p.Sampled {
			seed = seed.Derive("sample").Plus(uint64(part))
		}
		counts, err := p.playTrials(ctx, seed, (trials+part)/parts, pairings, threads, progress)
		if err != nil {
			return r, err
		}
		r.add(counts)
		if p.Sampled {
			r.BySample = append(r.BySample, counts)
		}
	}
	return r, nil
}

// playTrials plays trials with one set of payoffs. It draws a random graph again after every few.
func (p *fixationPlan) playTrials(ctx context.Context, seed random.Seed, trials int64, pairings []repeatedfamily.Pairing, threads int, progress experiment.Monitor) (all trialCounts, _ error) {
	if !p.Redrawn {
		return p.playOnOneGraph(ctx, seed, trials, pairings, threads, progress)
	}
	first := seed.Derive("graphs")
	err := parallel.Ordered(ctx, threads, (trials-1)/graphTrials+1, func(ctx context.Context, _ int, graph int64) (trialCounts, error) {
		return p.playOnOneGraph(ctx, first.Plus(uint64(graph)), min(graphTrials, trials-graph*graphTrials), pairings, 1, progress)
	}, func(_ int64, c trialCounts) error {
		c.FixedAndNot, c.LostAndNot = c.Fixed*(c.trials()-c.Fixed), c.Lost*(c.trials()-c.Lost)
		all.add(c)
		return nil
	})
	if input.IsBad(err) { // only the graph's highest degree is new since the plan was checked
		err = input.Errorf("%v. Another random graph may need less still; seed=N in --graph keeps one graph", err)
	}
	return all, err
}

func (p *fixationPlan) playOnOneGraph(ctx context.Context, seed random.Seed, trials int64, pairings []repeatedfamily.Pairing, threads int, progress experiment.Monitor) (trialCounts, error) {
	model, err := p.setup.modelFor(ctx, seed, pairings)
	if err != nil {
		return trialCounts{}, err
	}
	f := spatial.Fixation{
		Model: model, Width: p.Width, Height: p.Height, Resident: spatial.Strategy(p.resident), Mutant: spatial.Strategy(p.mutant),
		Trials: trials, MaxSteps: p.MaxSteps,
	}
	var counted int64
	counts, err := f.Run(ctx, spatial.Options{Seed: seed, Threads: threads, Kernel: p.setup.kernel}, func(f spatial.Fates) {
		progress.Advance(f.Trials() - counted)
		counted = f.Trials()
	})
	return trialCounts{Fixed: counts.Fixed, Lost: counts.Lost, Undecided: counts.Undecided}, err
}

// Run plays the trials.
func (f *Fixation) Run(ctx context.Context, rt experiment.Runtime) (report.Report, error) {
	p, err := f.plan(ctx, rt)
	if err != nil {
		return nil, err
	}
	if _, err := p.setup.findSamples(ctx, p.Seed, p.Trials, rt.Monitor); err != nil {
		return nil, err
	}
	tally, blocks := &fixationTally{fixationMetadata: p.fixationMetadata}, p.Jobs().Repeats
	rt.Monitor.Begin(p.Trials, "trials")
	err = parallel.Ordered(ctx, rt.Threads, blocks, func(ctx context.Context, _ int, block int64) ([]byte, error) {
		record, err := p.playBlock(ctx, block, max(1, rt.Threads/int(blocks)), rt.Monitor)
		if err != nil {
			return nil, err
		}
		return json.Marshal(record)
	}, func(block int64, record []byte) error { return tally.Add(0, block, record) })
	if err != nil {
		return nil, err
	}
	rt.Monitor.End(float64(p.Trials), "trials")
	return tally.Report(), nil
}
