package spatial

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"math/big"
	"math/bits"
	"slices"

	"github.com/agon/agon/internal/chart/picture"
	"github.com/agon/agon/internal/experiment"
	repeatedfamily "github.com/agon/agon/internal/family/repeated"
	"github.com/agon/agon/internal/family/spatial/checkpoint"
	"github.com/agon/agon/internal/family/spatial/observable"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/random"
	"github.com/agon/agon/spatial"
)

// A latticePlan plays the repeats of a run.
type latticePlan struct {
	latticeMetadata
	setup   *modelSetup
	start   startFunc
	palette picture.Palette
	// backgrounds holds, by file, the background that the last lattice is saved with.
	backgrounds map[string]spatial.Strategy
}

func (p *latticePlan) Jobs() experiment.JobGrid {
	grid := p.setup.jobs(p.Repeats, p.latticeMetadata)
	grid.NotInKey = []string{"repeats"}
	grid.Keeps = slices.DeleteFunc(latticeFiles(), func(name string) bool { return p.checkFile(name) != nil })
	return grid
}

func (p *latticePlan) Play(ctx context.Context, b experiment.Batch, done func(experiment.Outcome) error) error {
	if err := p.checkHeld(b.Keep, 1); err != nil {
		return err
	}
	for repeat := b.First; repeat < b.First+b.Count; repeat++ {
		j := &latticeJob{latticePlan: p, repeat: repeat, threads: b.Threads, keep: b.Keep, checkpoints: b.Checkpoints, progress: onlyNotes{to: p.setup.rt.Monitor}}
		outcome, err := j.play(ctx)
		if err == nil {
			err = done(outcome)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// seedOf returns the --seed that gives a repeat as a run of its own.
func (p *latticePlan) seedOf(repeat int64) random.Seed {
	if p.Sampled && repeat >= independentSamples {
		return withSameSample(repeatSeed(p.Seed, repeat%independentSamples), repeat/independentSamples)
	}
	return repeatSeed(p.Seed, repeat)
}

func repeatSeed(first random.Seed, repeat int64) random.Seed {
	if repeat == 0 {
		return first
	}
	return random.NewSeed(first.Derive("repeat").Plus(uint64(repeat)).Stream().Uint64())
}

// A latticeJob is one run.
type latticeJob struct {
	*latticePlan
	repeat  int64
	threads int
	keep    []string
	// direct holds the writers of the kept files that need not wait in memory.
	direct      map[string]io.Writer
	checkpoints experiment.CheckpointStore
	progress    experiment.Monitor

	latticeProgress
	sim *spatial.Simulation
	// model is the setup's, with this run's payoffs and graph.
	model spatial.Model
	held  map[string]*bytes.Buffer
	// atStep and atEnd write the files: at every step from the start, and after the last.
	atStep []func(spatial.Census) error
	atEnd  []func() error
	// readings are the observables of the step readAt.
	readings []float64
	readAt   int64
	// computed counts the steps that took any work.
	computed int64
}

// latticeProgress is all of a job's state but the simulation. Its sums are over the steps that are averaged.
type latticeProgress struct {
	Pairings []repeatedfamily.Pairing
	// Counts sums each strategy's cells, and Squares, in 128 bits, the squares of the first's.
	Counts  []int64
	Squares [2]uint64
	// Readings sums each observable, which was read Reads times.
	Readings []float64
	Reads    int64
}

// A savedJob is a job's checkpoint.
type savedJob struct {
	Progress   latticeProgress
	Simulation []byte
	Files      map[string][]byte
}

func (j *latticeJob) play(ctx context.Context) (experiment.Outcome, error) {
	if err := j.begin(ctx); err != nil {
		return experiment.Outcome{}, err
	}
	if err := j.run(ctx); err != nil {
		if j.checkpoints != nil && ctx.Err() != nil {
			err = cmp.Or(j.save(), err)
		}
		return experiment.Outcome{}, err
	}
	for _, write := range j.atEnd {
		if err := write(); err != nil {
			return experiment.Outcome{}, err
		}
	}
	return experiment.Outcome{Repeat: j.repeat, Record: j.record(), Files: j.files()}, nil
}

// begin makes the simulation, from a checkpoint if there is one.
func (j *latticeJob) begin(ctx context.Context) error {
	saved, err := j.load()
	if err != nil {
		return err
	}
	resumes, seed := saved.Simulation != nil, j.seedOf(j.repeat)
	j.latticeProgress, j.readAt = saved.Progress, -1
	if !resumes {
		j.Counts, j.Readings = make([]int64, len(j.names())), make([]float64, len(j.measured()))
		if j.Pairings, err = j.setup.findPairings(ctx, seed, j.progress); err != nil {
			return err
		}
	}
	if j.model, err = j.setup.modelFor(ctx, seed, j.Pairings); err != nil {
		return err
	}
	j.openFiles(saved.Files, resumes)
	options := spatial.Options{Seed: seed.Derive("steps"), Threads: j.threads, Kernel: j.setup.kernel}
	if resumes {
		if j.sim, _, err = spatial.Resume(ctx, "the checkpoint", saved.Simulation, j.model, options); err == nil {
			j.progress.Advance(j.sim.Census().Step)
		}
		return err
	}
	start, err := j.start(ctx, seed)
	if err != nil {
		return err
	}
	if j.sim, err = spatial.NewSimulation(ctx, start, j.model, options); err != nil {
		return err
	}
	return j.observe(j.sim.Census())
}

// load returns nothing if there is no checkpoint, or if it lacks the beginning of a file.
func (j *latticeJob) load() (saved savedJob, _ error) {
	if j.checkpoints == nil {
		return saved, nil
	}
	data, err := j.checkpoints.Load(j.repeat)
	if err == nil && data != nil {
		err = checkpoint.DecodeJob(data, &saved)
	}
	if slices.ContainsFunc(j.keep, func(name string) bool { return grows(name) && saved.Files[name] == nil }) {
		return savedJob{}, err
	}
	return saved, err
}

func (j *latticeJob) save() error {
	data, err := checkpoint.EncodeJob(savedJob{Progress: j.latticeProgress, Simulation: j.sim.Checkpoint(nil), Files: j.files()})
	if err != nil {
		return err
	}
	return j.checkpoints.Save(j.repeat, data)
}

func (j *latticeJob) files() map[string][]byte {
	files := map[string][]byte{}
	for name, buffer := range j.held {
		files[name] = buffer.Bytes()
	}
	return files
}

var errAbsorbed = errors.New("the lattice is absorbed")

// run takes the remaining steps. If nothing watches each, it skips those after absorption.
func (j *latticeJob) run(ctx context.Context) error {
	watched := len(j.Measure) > 0 || len(j.atStep) > 0
	err := j.sim.Run(ctx, j.Steps-j.sim.Census().Step, func(c spatial.Census) error {
		j.progress.Advance(1)
		if err := j.observe(c); err != nil {
			return err
		}
		switch _, absorbed := j.sim.Absorbed(); {
		case !absorbed:
			j.computed++
		case !watched:
			return errAbsorbed
		}
		if j.checkpoints != nil && c.Step < j.Steps && j.checkpoints.Due() {
			return j.save()
		}
		return nil
	})
	if err != errAbsorbed {
		return err
	}
	c := j.sim.Census()
	j.count(c, j.Steps-max(c.Step, j.BurnIn))
	j.progress.Advance(j.Steps - c.Step)
	return j.sim.Run(context.WithoutCancel(ctx), j.Steps-c.Step, nil)
}

func (j *latticeJob) observe(c spatial.Census) error {
	if c.Step > j.BurnIn || j.Steps == 0 {
		j.count(c, 1)
		if len(j.Measure) > 0 && j.inSeries(c.Step) {
			for i, reading := range j.measure(c.Step) {
				j.Readings[i] += reading
			}
			j.Reads++
		}
	}
	for _, write := range j.atStep {
		if err := write(c); err != nil {
			return err
		}
	}
	return nil
}

// inSeries reports whether a step has a row in the series.
func (m *latticeMetadata) inSeries(step int64) bool { return step%m.Every == 0 || step == m.Steps }

// count adds the current lattice to the sums, for some number of steps.
func (j *latticeJob) count(c spatial.Census, steps int64) {
	if j.Strategies == nil {
		j.Counts[0] += c.Cooperators * steps
	} else {
		for i, n := range j.sim.Counts() {
			j.Counts[i] += n * steps
		}
	}
	high, low := bits.Mul64(uint64(c.Cooperators), uint64(c.Cooperators*steps))
	low, carry := bits.Add64(j.Squares[1], low, 0)
	j.Squares = [2]uint64{j.Squares[0] + high + carry, low}
}

// measure returns the observables, which are read once a step, and not again once they cannot change.
func (j *latticeJob) measure(step int64) []float64 {
	if at, absorbed := j.sim.Absorbed(); j.readAt != step && !(absorbed && j.readAt > at) {
		j.readings, j.readAt = observable.Read(j.readings[:0], j.Measure, j.sim, j.setup.model), step
	}
	return j.readings
}

// absorbedAt returns the step after which nothing changes, or nil.
func (j *latticeJob) absorbedAt() *int64 {
	if step, ok := j.sim.Absorbed(); ok {
		return &step
	}
	return nil
}

// record returns the run's seed, figures and step of absorption. The first repeat's
// may also have the pairings, and the sizes of its last clusters.
func (j *latticeJob) record() report.Object {
	total := big.NewInt(j.cells() * max(1, j.Steps-j.BurnIn))
	share := func(i int) *big.Rat { return new(big.Rat).SetFrac(big.NewInt(j.Counts[i]), total) }
	squares := new(big.Int).SetUint64(j.Squares[0])
	squares.Lsh(squares, 64).Add(squares, new(big.Int).SetUint64(j.Squares[1]))
	variance := new(big.Rat).SetFrac(squares, new(big.Int).Mul(total, big.NewInt(j.cells())))
	variance.Sub(variance, new(big.Rat).Mul(share(0), share(0)))

	values, counts := []any{j.sim.Census().Cooperators, report.Number(share(0)), num.Float(variance)}, j.sim.Counts()
	for i := range j.Strategies {
		values = append(values, counts[i], num.Float(share(i)))
	}
	for _, sum := range j.Readings {
		values = append(values, sum/float64(j.Reads))
	}
	r := report.Object{}.With("seed", j.seedOf(j.repeat))
	for i, q := range j.figures() {
		r = r.With(q.key(), values[i])
	}
	r = r.With("absorbed_at", j.absorbedAt())
	if j.repeat == 0 && j.Pairings != nil {
		r = r.With("pairings", j.Pairings)
	}
	if j.repeat == 0 && slices.Contains(j.Measure, observable.Clusters) {
		r = r.With("cluster_sizes", clusterSizes(j.names(), j.sim.Clusters()))
	}
	return r
}
