package spatial

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/spatial"
)

// Limits on a run that someone watches, which keep each answer quick.
const (
	MaxLiveSide       = 1024
	maxLiveSteps      = 1_000_000
	maxLiveStrategies = 8
	maxLiveMovieSteps = 5000
	// maxLiveRows bounds the series, which is thinned by half whenever it is full.
	maxLiveRows = 512
)

// A LiveLattice is a run that goes to whichever step is asked for. At each it
// holds what [Lattice.Run] ends with. One goroutine at a time may use it.
type LiveLattice struct {
	plan *latticePlan
	job  *latticeJob
	// model has the game that the agents' matches came to.
	model spatial.Model
	// matches is all that decides the pairings, but for the seed.
	matches string
	series  LiveSeries
	// cells is room in which to make a frame.
	cells []byte
}

// A LiveSeries counts each strategy's cells at every Stride-th step from 0.
type LiveSeries struct {
	Stride int64     `json:"stride"`
	Counts [][]int64 `json:"counts"`
}

// Live returns the run at step 0. An earlier run, which may be nil, saves playing the same agents' matches again.
func (l *Lattice) Live(ctx context.Context, rt experiment.Runtime, earlier *LiveLattice) (_ *LiveLattice, err error) {
	if !l.onLattice() {
		return nil, setting.Errorf("graph", "a graph has no layout to draw; leave it out")
	}
	v := &LiveLattice{}
	if v.plan, err = l.plan(ctx, rt); err != nil {
		return nil, err
	}
	if err := l.checkLive(v.plan); err != nil {
		return nil, err
	}
	v.matches = fmt.Sprintf("%q %q %d %v %d", l.Agents, l.Game, v.plan.Rounds, v.plan.Noise, v.plan.Samples)
	if earlier != nil && earlier.matches == v.matches {
		v.plan.world.pairings[earlier.plan.world.sampleSeed(earlier.plan.Seed)] = earlier.job.Pairings
	}
	if err := v.restart(ctx); err != nil {
		return nil, err
	}
	v.model, err = v.plan.world.modelFor(ctx, v.plan.Seed, v.job.Pairings)
	return v, err
}

func (l *Lattice) checkLive(p *latticePlan) error {
	switch strategies := len(p.names()); {
	case max(p.Width, p.Height) > MaxLiveSide:
		return setting.Errorf("size", "%v is past the lab's limit of %d cells a side; lower it, or use agon spatial run", l.Size, MaxLiveSide)
	case strategies > maxLiveStrategies && l.hasAgents():
		return setting.Errorf("agents", "%d are past the lab's limit of %d; list fewer, or use agon spatial run", strategies, maxLiveStrategies)
	case strategies > maxLiveStrategies:
		return setting.Errorf("game", "its %d actions are past the lab's limit of %d; use agon spatial run", strategies, maxLiveStrategies)
	}
	return nil
}

func (v *LiveLattice) restart(ctx context.Context) error {
	j := &latticeJob{latticePlan: v.plan, threads: v.plan.world.rt.Threads, progress: experiment.Silent{}}
	if err := j.begin(ctx); err != nil {
		return err
	}
	v.job, v.series = j, LiveSeries{1, [][]int64{j.sim.Counts()}}
	return nil
}

var errOutOfTime = errors.New("the time for these steps is up")

// Seek goes toward a step, from the start if that step is past. Once the time
// is up it stops short, but it always takes a step if any is due.
func (v *LiveLattice) Seek(ctx context.Context, step int64, within time.Duration) error {
	if step < 0 || step > maxLiveSteps {
		return setting.Errorf("steps", "the lab shows steps 0 to %d; choose one of those, or use agon spatial run", maxLiveSteps)
	}
	deadline := time.Now().Add(within)
	if step < v.Step() {
		if err := v.restart(ctx); err != nil {
			return err
		}
	}
	err := v.job.sim.Run(ctx, step-v.Step(), func(c spatial.Census) error {
		if c.Step%v.series.Stride == 0 {
			v.series.add(v.Counts())
		}
		if !time.Now().Before(deadline) {
			return errOutOfTime
		}
		return nil
	})
	if err == errOutOfTime {
		return nil
	}
	return err
}

func (s *LiveSeries) add(counts []int64) {
	if s.Counts = append(s.Counts, counts); len(s.Counts) <= maxLiveRows {
		return
	}
	kept := (len(s.Counts) + 1) / 2
	for i := range kept {
		s.Counts[i] = s.Counts[2*i]
	}
	s.Counts, s.Stride = s.Counts[:kept], 2*s.Stride
}

// Step returns the step that the run is at.
func (v *LiveLattice) Step() int64 { return v.job.sim.Census().Step }

// Counts returns how many cells hold each strategy.
func (v *LiveLattice) Counts() []int64 { return v.job.sim.Counts() }

// Series returns the counts so far. They are good until the next [LiveLattice.Seek].
func (v *LiveLattice) Series() LiveSeries { return v.series }

// Absorbed is as [spatial.Simulation.Absorbed].
func (v *LiveLattice) Absorbed() (step int64, ok bool) { return v.job.sim.Absorbed() }

// Export writes what --out would for a run that ends at this step.
func (v *LiveLattice) Export(ctx context.Context, extension string, w io.Writer) error {
	i := slices.Index(new(Lattice).Exports(), extension)
	if i < 0 {
		return input.Errorf("%s", input.Unknown("kind of file", extension, new(Lattice).Exports()))
	}
	name, plan := latticeFiles()[i], *v.plan
	if plan.Steps = v.Step(); name == movieFile && plan.Steps > maxLiveMovieSteps {
		return input.Errorf("the lab animates up to %d steps, and this is step %d; go back, or add --out run.gif to the command", maxLiveMovieSteps, plan.Steps)
	}
	j := &latticeJob{latticePlan: &plan, threads: v.job.threads, keep: []string{name}, direct: map[string]io.Writer{name: w}, progress: experiment.Silent{}}
	if grows(name) {
		_, err := j.play(ctx)
		return err
	}
	j.sim = v.job.sim
	j.openFiles(nil, false)
	return j.recorders[0].end()
}
