package spatial

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/family/spatial/checkpoint"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/random"
	"github.com/agon/agon/spatial"
)

// A latticeRun plays all of a plan's jobs here and now.
type latticeRun struct {
	*latticePlan
	rt experiment.Runtime
	// out is by the name of the file that a job keeps, and keep may have more names, for a checkpoint's sake.
	out  map[string]io.Writer
	keep []string
	// checkpoint is nil if there is none.
	checkpoint *checkpoint.File
	// extraRuns counts those that follow the repeats: see [latticeRun.shareSample].
	extraRuns int64

	mu       sync.Mutex
	computed int64
	used     spatial.Kernel
}

// Run steps the lattice, once for each repeat.
func (l *Lattice) Run(ctx context.Context, rt experiment.Runtime) (_ report.Report, err error) {
	r := &latticeRun{rt: rt}
	if l.Checkpoint != "" {
		if r.checkpoint, err = l.openCheckpoint(rt); err != nil {
			return nil, err
		}
	}
	if r.latticePlan, err = l.plan(ctx, rt); err != nil {
		return nil, err
	}
	if err := r.planFiles(); err != nil {
		return nil, err
	}
	if r.checkpoint != nil {
		if err := r.resume(ctx, l); err != nil {
			return nil, err
		}
		ticking, stop := context.WithCancel(ctx)
		defer stop()
		go r.checkpoint.Tick(ticking, l.CheckpointEvery)
	}
	metadata := r.latticeMetadata
	metadata.Init = l.Init
	if r.setup.model.Graph != nil {
		metadata.Graph = l.Graph
	}
	tally := newLatticeTally(metadata)
	err = r.playAll(ctx, tally)
	if r.checkpoint != nil {
		if failure := r.checkpoint.Write(); failure != nil {
			rt.Monitor.Note("warning: " + failure.Error())
		} else if ctx.Err() != nil {
			rt.Monitor.Note("Saved in " + l.Checkpoint + "; the same command resumes.")
		}
	}
	if err != nil {
		return nil, err
	}
	return tally.Report(), nil
}

func (r *latticeRun) planFiles() error {
	r.out = map[string]io.Writer{}
	for _, out := range r.rt.Exports {
		name := latticeFiles()[slices.Index(new(Lattice).Exports(), out.Extension)]
		if err := r.checkFile(name); err != nil {
			return input.Place{Source: out.Path}.Errorf("%v", err)
		}
		r.out[name] = io.MultiWriter(cmp.Or(r.out[name], io.Discard), out)
		if name != seriesFile && r.Repeats > 1 {
			r.rt.Monitor.Note(out.Path + " shows the first run")
		}
		if name == movieFile {
			if stride := r.movie(io.Discard).Stride(); stride > 1 {
				r.rt.Monitor.Note(fmt.Sprintf("%s shows one step in %d", out.Path, stride))
			}
		}
	}
	r.keep = slices.Sorted(maps.Keys(r.out))
	if r.Repeats > 1 || r.checkpoint != nil {
		return r.checkHeld(r.keep, r.Repeats)
	}
	return nil
}

// openCheckpoint takes the checkpoint's seed unless one is given, since a fresh one could never match.
func (l *Lattice) openCheckpoint(rt experiment.Runtime) (*checkpoint.File, error) {
	if slices.ContainsFunc(rt.Exports, func(out experiment.Export) bool { return path.Clean(out.Path) == path.Clean(l.Checkpoint) }) {
		return nil, setting.Errorf("checkpoint", "%s is also an --out file; name another", l.Checkpoint)
	}
	c, err := checkpoint.Open(l.Checkpoint)
	if err == nil && c.Resumes() && !l.given("seed") {
		l.Seed, err = random.ParseSeed(c.Saved.Settings["seed"])
	}
	return c, err
}

// resume checks that the checkpoint is this run's, or begins it.
func (r *latticeRun) resume(ctx context.Context, l *Lattice) (err error) {
	settings := map[string]string{}
	for _, s := range l.settings {
		if !s.Incidental || s.Name == "palette" { // a checkpoint may hold pictures
			settings[s.Name] = s.String()
		}
	}
	if l.plays(publicGoodsGame) {
		delete(settings, "self") // it has no effect there
	}
	inputs := slices.Concat([]string{l.Init, l.Game, l.Graph}, r.setup.entrants)
	c, resumes := r.checkpoint, r.checkpoint.Resumes()
	if r.keep, err = c.Claim(settings, inputs, r.keep); err != nil {
		return err
	}
	if resumes {
		r.rt.Monitor.Note("Resuming from " + c.Path)
	}
	if c.Saved.Pairings != nil {
		return r.shareSample(ctx, c.Saved.Pairings, l.Matches.Repeats)
	}
	// An outside agent may not play the same way twice.
	for i, pairings := range c.Saved.Samples {
		r.setup.pairings[r.setup.sampleSeed(r.seedOf(int64(i)))] = pairings
	}
	c.Saved.Samples, err = r.setup.findSamples(ctx, r.Seed, r.Repeats, r.rt.Monitor)
	return err
}

func (r *latticeRun) playAll(ctx context.Context, tally experiment.Tally) error {
	if _, err := r.setup.findSamples(ctx, r.Seed, r.Repeats, r.rt.Monitor); err != nil {
		return err
	}
	r.rt.Monitor.Begin((r.Repeats+r.extraRuns)*r.Steps, "steps")
	err := parallel.Ordered(ctx, r.rt.Threads, r.Repeats+r.extraRuns, r.playOne, func(repeat int64, job checkpoint.FinishedJob) (err error) {
		for name, data := range job.Files {
			switch w := r.out[name]; {
			case w == nil || err != nil || repeat >= r.Repeats:
			case name == seriesFile && r.Repeats > 1:
				err = writeRepeat(w, data, repeat)
			default:
				_, err = w.Write(data)
			}
		}
		return cmp.Or(err, tally.Add(0, repeat, job.Record))
	})
	if err == nil {
		r.rt.Monitor.End(float64(r.cells())*float64(r.computed), fmt.Sprintf("cell updates (%v kernel)", r.used))
	}
	return err
}

// playOne plays a repeat, unless the checkpoint has its result.
func (r *latticeRun) playOne(ctx context.Context, _ int, repeat int64) (job checkpoint.FinishedJob, _ error) {
	j := &latticeJob{latticePlan: r.latticePlan, repeat: repeat, threads: max(1, r.rt.Threads/int(r.Repeats)), keep: r.keep, progress: r.rt.Monitor}
	if r.checkpoint != nil {
		if saved, finished := r.checkpoint.Finished(repeat); finished {
			r.rt.Monitor.Advance(r.Steps)
			return saved, nil
		}
		j.checkpoints = r.checkpoint.ForJob(ctx)
	}
	if repeat > 0 {
		j.keep = slices.DeleteFunc(slices.Clone(r.keep), func(name string) bool { return name != seriesFile })
	} else if r.Repeats == 1 && r.checkpoint == nil {
		j.direct = r.out
	}
	outcome, err := j.play(ctx)
	if err != nil {
		return job, err
	}
	r.mu.Lock()
	r.computed += j.computed
	r.used = j.sim.Kernel()
	r.mu.Unlock()
	job.Files = outcome.Files
	if job.Record, err = json.Marshal(outcome.Record); err != nil || r.checkpoint == nil {
		return job, err
	}
	return job, r.checkpoint.Finish(repeat, job)
}
