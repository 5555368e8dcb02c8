package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/store"
	"github.com/agon/agon/random"
)

// A Run is a study with its database open. It hands out the jobs that are not
// done, and as a [Sink] stores what comes back. It is safe for concurrent use.
type Run struct {
	Study *Study
	Build store.Build

	db       *store.DB
	monitor  experiment.Monitor
	rt       experiment.Runtime
	schedule *schedule
	recorder *recorder
	number   int64

	mu           sync.Mutex
	added        int64
	checkpointed map[int64][]int64
	// checking lets one goroutine at a time look at the inputs.
	checking sync.Mutex
}

// Begin checks the whole study, and only then opens or makes its database. The caller must call Close.
func Begin(ctx context.Context, s *Study, path string, shard Shard, rt experiment.Runtime) (_ *Run, err error) {
	r := &Run{Study: s, monitor: rt.Monitor, rt: forPoints(rt)}
	unseeded := s.Seed == ""
	if err := s.settleSeed(ctx, path, shard); err != nil {
		return nil, err
	}
	var identifying errgroup.Group
	identifying.Go(func() (err error) { r.Build, err = ThisBuild(); return err })
	v, err := s.survey(ctx, r.rt, nil)
	if err := cmp.Or(err, identifying.Wait()); err != nil {
		return nil, err
	}
	if r.db, err = store.Open(ctx, path, store.Options{Networked: shard.Count > 0, Note: rt.Monitor.Note}); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			r.db.Close()
		}
	}()
	before, err := r.db.Experiment(ctx)
	if err != nil {
		return nil, err
	}
	if unseeded && before != nil && before.Seed != s.Seed && before.Seed != "" { // another run got there first
		s.Seed = before.Seed
		if v, err = s.survey(ctx, r.rt, nil); err != nil {
			return nil, err
		}
	}
	if err := r.adopt(ctx, before, v, shard); err != nil {
		return nil, err
	}
	if r.schedule, err = newSchedule(ctx, r.db, shard, s.Points()); err != nil {
		return nil, err
	}
	if r.Left() > 0 {
		if err := r.warnOfBuilds(ctx); err != nil {
			return nil, err
		}
		if r.checkpointed, err = r.db.Checkpointed(ctx); err != nil {
			return nil, err
		}
		if r.number, err = r.db.BeginRun(r.Build, s.source); err != nil {
			return nil, err
		}
	}
	r.recorder = newRecorder(r.commit)
	return r, nil
}

// settleSeed gives a file with no seed that of its database, or else a fresh one.
func (s *Study) settleSeed(ctx context.Context, path string, shard Shard) error {
	swept := slices.ContainsFunc(s.Sweep, func(a Axis) bool { return a.Name == "seed" })
	switch {
	case s.Seed != "" || swept || !slices.Contains(settingNames(s.kind()), "seed"):
		return nil
	case shard.Count > 0:
		return input.Place{Source: s.path}.Errorf("shards must agree on a seed; add a line such as \"seed: %v\"", random.ShortSeed())
	}
	s.Seed = random.ShortSeed().String()
	if info, err := os.Stat(path); err != nil || info.Size() == 0 {
		return nil
	}
	db, err := store.Read(ctx, path)
	if err != nil {
		return err
	}
	defer db.Close()
	e, err := db.Experiment(ctx)
	if e != nil {
		s.Seed = cmp.Or(e.Seed, s.Seed)
	}
	return err
}

// adopt makes the study the database's experiment.
func (r *Run) adopt(ctx context.Context, before *store.Experiment, v *survey, shard Shard) error {
	s, place := r.Study, input.Place{Source: r.db.Path}
	if before != nil {
		switch was := (Shard{before.Shard, before.Shards}); {
		case was != shard && was.Count == 0:
			return place.Errorf("this database is of the whole experiment, and no shard; leave out --shard, or name another with --db")
		case was != shard:
			return place.Errorf("this database is shard %v; run that shard with it, or name another with --db", was)
		case before.Family != s.Family || before.Command != s.Command:
			return place.Errorf("this database holds another experiment, of %s %s; name a new one with --db", before.Family, before.Command)
		}
	}
	var axes []report.Object
	for _, a := range s.Sweep {
		axes = append(axes, report.Object{}.With("name", a.Name).With("values", report.ListOf(len(a.Values), func(i int) any { return a.Values[i].json(a.Name) })))
	}
	axesText, err := report.Marshal(append([]report.Object{}, axes...))
	if err != nil {
		return err
	}
	if err := s.storeInputs(r.db, r.rt.Catalog, v.named); err != nil {
		return err
	}
	err = r.db.SetExperiment(store.Experiment{
		Title: s.Title, File: filepath.Base(s.path), Source: s.source, Family: s.Family, Command: s.Command, Seed: s.Seed,
		Axes: string(axesText), Digest: v.digest, Shard: shard.Index, Shards: shard.Count,
	}, func(add func(store.Point) error) error {
		return cmp.Or(s.walk(ctx, r.rt, func(p store.Point, _ []string) error { return add(p) }), s.unchanged())
	})
	if err != nil || before == nil || before.Digest == v.digest {
		return err
	}
	aside, err := r.db.Aside(ctx)
	if aside > 0 {
		r.monitor.Note(fmt.Sprintf("warning: the settings or the agents' files have changed, so %s in %s no longer belong to this experiment. They are set aside, and count again if the change is undone.",
			report.Count(aside, "job"), input.Line(r.db.Path)))
	}
	return err
}

func (r *Run) warnOfBuilds(ctx context.Context) error {
	builds, err := r.db.Builds(ctx)
	if i := slices.IndexFunc(builds, func(b store.Build) bool { return b.ID != r.Build.ID }); i >= 0 {
		r.monitor.Note(fmt.Sprintf("warning: the jobs so far are from another build of agon (%s, build %s; this is %s). If a built-in agent or rule differs between the two, start a new database with --db.",
			builds[i].Version, builds[i].ID, r.Build.ID))
	}
	return err
}

// Jobs counts those of the study, or of its shard.
func (r *Run) Jobs() int64 { return r.schedule.jobs }

// Left counts the jobs that are not stored yet.
func (r *Run) Left() int64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.schedule.left - r.added
}

// Next returns a task for one of so many threads in all. Each job is handed
// out once in a run; after the last, the task has no spans.
func (r *Run) Next(ctx context.Context, threads int) (Task, error) {
	return r.schedule.next(ctx, max(1, threads))
}

// Timed passes on what [Bench.Play] returned, by which later tasks are sized.
func (r *Run) Timed(t Task, seconds []float64) { r.schedule.timed(t, seconds) }

// Put takes a job to store soon. A job that comes twice is stored once.
func (r *Run) Put(j store.Job) error {
	if j.Record == nil {
		r.schedule.failed(j.Lane)
	}
	return r.recorder.put(j)
}

// Sync waits until all that has been put is stored.
func (r *Run) Sync() error { return r.recorder.sync() }

func (r *Run) inputsUnchanged() error {
	r.checking.Lock()
	defer r.checking.Unlock()
	return r.Study.unchanged()
}

func (r *Run) commit(jobs []store.Job) error {
	if err := r.inputsUnchanged(); err != nil {
		return err
	}
	added, err := r.db.AddJobs(r.number, jobs)
	if err != nil {
		return err
	}
	r.monitor.Advance(added)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.added += added
	return nil
}

// Checkpoint makes Run a [Sink].
func (r *Run) Checkpoint(lane, repeat int64) ([]byte, error) {
	r.mu.Lock()
	known := slices.Contains(r.checkpointed[lane], repeat)
	r.mu.Unlock()
	if !known {
		return nil, nil
	}
	return r.db.Checkpoint(context.Background(), lane, repeat)
}

// SetCheckpoint makes Run a [Sink].
func (r *Run) SetCheckpoint(lane, repeat int64, checkpoint []byte) error {
	r.mu.Lock()
	if !slices.Contains(r.checkpointed[lane], repeat) {
		r.checkpointed[lane] = append(r.checkpointed[lane], repeat)
	}
	r.mu.Unlock()
	if err := r.inputsUnchanged(); err != nil {
		return err
	}
	return r.db.SetCheckpoint(lane, repeat, checkpoint)
}

// Blob returns the content of an input's file.
func (r *Run) Blob(ctx context.Context, hash string) ([]byte, error) { return r.db.Blob(ctx, hash) }

// PlayHere plays every job that is left, on this machine's threads.
func (r *Run) PlayHere(ctx context.Context, o BenchOptions) error {
	bench := NewBench(r.Study, r.rt, o)
	threads, ctx := errgroup.WithContext(ctx)
	for range r.rt.Threads {
		threads.Go(func() error {
			for {
				t, err := r.Next(ctx, r.rt.Threads)
				if err != nil || len(t.Spans) == 0 {
					return err
				}
				seconds, err := bench.Play(ctx, t, r)
				if err != nil {
					return err
				}
				r.Timed(t, seconds)
			}
		})
	}
	return threads.Wait()
}

// Close stores what is waiting, and lets go of the database.
func (r *Run) Close() error {
	err := r.recorder.close()
	if err == nil && r.added > 0 {
		err = setTidy(r.db)
	}
	return errors.Join(err, r.db.Close())
}
