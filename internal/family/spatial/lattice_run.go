package spatial

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"slices"
	"sync"

	"github.com/agon/agon/internal/experiment"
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
	checkpoint *checkpointFile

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
		go r.checkpoint.tick(ticking, l.CheckpointEvery)
	}
	facts := r.latticeMetadata
	facts.Init = l.Init
	if r.world.model.Graph != nil {
		facts.Graph = l.Graph
	}
	tally := newLatticeTally(facts)
	err = r.playAll(ctx, tally)
	if r.checkpoint != nil {
		if failure := r.checkpoint.write(); failure != nil {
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
		name := latticeFiles()[slices.IndexFunc(latticeFiles(), func(name string) bool { return path.Ext(name) == out.Extension })]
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
func (l *Lattice) openCheckpoint(rt experiment.Runtime) (*checkpointFile, error) {
	if slices.ContainsFunc(rt.Exports, func(out experiment.Export) bool { return path.Clean(out.Path) == path.Clean(l.Checkpoint) }) {
		return nil, setting.Errorf("checkpoint", "%s is also an --out file; name another", l.Checkpoint)
	}
	c, err := openCheckpoint(l.Checkpoint)
	if err == nil && c.resumes() && !l.given("seed") {
		l.Seed, err = random.ParseSeed(c.saved.Settings["seed"])
	}
	return c, err
}

// resume checks that the checkpoint is this run's, or begins it.
func (r *latticeRun) resume(ctx context.Context, l *Lattice) (err error) {
	settings, inputs := map[string]string{}, map[string]string{}
	for _, s := range l.settings {
		if !s.Incidental || s.Name == "palette" { // a checkpoint may hold pictures
			settings[s.Name] = s.String()
		}
	}
	if l.plays(publicGoodsGame) {
		delete(settings, "self") // it has no effect there
	}
	for _, name := range slices.Concat([]string{l.Init, l.Game, l.Graph}, r.world.lanes()[0].Entrants) {
		if digest := digestOfFile(name); digest != "" {
			inputs[name] = digest
		}
	}
	c, resumes := r.checkpoint, r.checkpoint.resumes()
	if resumes && r.Sampled && c.saved.Samples == nil {
		return setting.Errorf("checkpoint", "%s is of an earlier agon, whose runs all shared one sample of the agents' payoffs; finish it with that agon, or name another file to start afresh", c.path)
	}
	if r.keep, err = c.claim(settings, inputs, r.keep); err != nil {
		return err
	}
	if resumes {
		r.rt.Monitor.Note("Resuming from " + c.path)
	}
	// An outside agent may not play the same way twice.
	for i, pairings := range c.saved.Samples {
		r.world.pairings[r.world.sampleSeed(r.seedOf(int64(i)))] = pairings
	}
	c.saved.Samples, err = r.world.findSamples(ctx, r.Seed, r.Repeats, r.rt.Monitor)
	return err
}

// digestOfFile returns "" unless a name is that of a file.
func digestOfFile(name string) string {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256(data))
}

func (r *latticeRun) playAll(ctx context.Context, tally experiment.Tally) error {
	if _, err := r.world.findSamples(ctx, r.Seed, r.Repeats, r.rt.Monitor); err != nil {
		return err
	}
	r.rt.Monitor.Begin(r.Repeats*r.Steps, "steps")
	err := parallel.Ordered(ctx, r.rt.Threads, r.Repeats, func(ctx context.Context, _ int, repeat int64) (finishedJob, error) {
		if r.checkpoint == nil {
			return r.playOne(ctx, repeat, nil)
		}
		if job, finished := r.checkpoint.finished(repeat); finished {
			r.rt.Monitor.Advance(r.Steps)
			return job, nil
		}
		job, err := r.playOne(ctx, repeat, r.checkpoint.forJob(ctx))
		if err == nil {
			err = r.checkpoint.finish(repeat, job)
		}
		return job, err
	}, func(repeat int64, job finishedJob) (err error) {
		for name, data := range job.Files {
			switch w := r.out[name]; {
			case w == nil || err != nil:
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

func (r *latticeRun) playOne(ctx context.Context, repeat int64, shelf experiment.CheckpointStore) (finishedJob, error) {
	j := &latticeJob{latticePlan: r.latticePlan, repeat: repeat, threads: max(1, r.rt.Threads/int(r.Repeats)), keep: r.keep, shelf: shelf, progress: r.rt.Monitor}
	if repeat > 0 {
		j.keep = slices.DeleteFunc(slices.Clone(r.keep), func(name string) bool { return name != seriesFile })
	} else if r.Repeats == 1 && shelf == nil {
		j.direct = r.out
	}
	outcome, err := j.play(ctx)
	if err != nil {
		return finishedJob{}, err
	}
	r.mu.Lock()
	r.computed, r.used = r.computed+j.computed, j.sim.Kernel()
	r.mu.Unlock()
	record, err := json.Marshal(outcome.Record)
	return finishedJob{record, outcome.Files}, err
}
