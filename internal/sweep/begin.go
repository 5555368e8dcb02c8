package sweep

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/sweep/store"
	"github.com/agon/agon/random"
)

// Begin checks the whole study, and only then opens or makes its database. The caller must call Close.
func Begin(ctx context.Context, s *Definition, path string, shard Shard, rt experiment.Runtime) (_ *Run, err error) {
	r := &Run{Definition: s, monitor: rt.Monitor, rt: forPoints(rt)}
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
	if r.db, err = store.Open(ctx, path, store.Options{Networked: shard.Count > 0, Served: s.Served, Scratch: s.Scratch, Note: rt.Monitor.Note}); err != nil {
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
	if err := r.forget(ctx, v); err != nil {
		return nil, err
	}
	if r.schedule, err = newSchedule(ctx, r.db, shard, s.Points(), v.lanes); err != nil {
		return nil, err
	}
	if r.Left() > 0 {
		if err := r.noteOtherBuild(ctx); err != nil {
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
func (s *Definition) settleSeed(ctx context.Context, path string, shard Shard) error {
	swept := slices.ContainsFunc(s.Sweep, func(a Axis) bool { return a.Name == "seed" })
	switch {
	case s.Seed != "" || swept || !slices.Contains(settingNames(s.command()), "seed"):
		return nil
	case shard.Count > 0:
		return input.Place{Source: s.path}.Errorf("shards must agree on a seed; add a line such as \"seed: %v\"", s.freshSeed())
	}
	s.Seed = s.freshSeed().String()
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

// freshSeed is secret for any study with programs, since a later run or a worker may put them in a sandbox.
func (s *Definition) freshSeed() random.Seed {
	if s.Sandbox || s.HasPrograms() {
		return random.SecretSeed()
	}
	return random.ShortSeed()
}

// fits refuses a database that is for something else.
func (s *Definition) fits(held *store.Experiment, path string, shard Shard) error {
	if held == nil {
		return nil
	}
	switch was, place := (Shard{held.Shard, held.Shards}), (input.Place{Source: path}); {
	case was != shard && was.Count == 0:
		return place.Errorf("this database is of the whole experiment, and no shard; leave out --shard, or name another with --db")
	case was != shard:
		return place.Errorf("this database is shard %v; run that shard with it, or name another with --db", was)
	case held.Family != s.Family || held.Command != s.Command:
		return place.Errorf("this database holds another experiment, of %s %s; name a new one with --db", held.Family, held.Command)
	}
	return nil
}

// adopt makes the study the database's experiment.
func (r *Run) adopt(ctx context.Context, before *store.Experiment, v *survey, shard Shard) error {
	s := r.Definition
	if err := s.fits(before, r.db.Path, shard); err != nil {
		return err
	}
	inputs, err := json.Marshal(s.placements())
	if err != nil {
		return err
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
		Axes: string(axesText), Inputs: string(inputs), Digest: v.digest, Shard: shard.Index, Shards: shard.Count,
	}, func(add func(store.Point) error) error {
		if v.only != nil {
			return cmp.Or(add(*v.only), s.unchanged())
		}
		return cmp.Or(s.walk(ctx, r.rt, func(p store.Point, _ []string) error { return add(p) }), s.unchanged())
	})
	if err != nil || before == nil || before.Digest == v.digest {
		return err
	}
	r.renewed = true
	if s.Prune {
		return nil
	}
	aside, err := r.db.Aside(ctx)
	if aside > 0 {
		r.monitor.Note(fmt.Sprintf("warning: the settings, the agents' files or what a built-in does have changed, so this run has set aside %s in %s. Undoing the change brings them back.",
			report.Count(aside, "job"), input.Line(r.db.Path)))
	}
	return err
}

func (r *Run) noteOtherBuild(ctx context.Context) error {
	if other, err := r.db.HasOtherBuild(ctx, r.Build); !other || err != nil {
		return err
	}
	builds, err := r.db.Builds(ctx)
	if i := slices.IndexFunc(builds, func(b store.Build) bool { return b.ID != r.Build.ID }); i >= 0 {
		r.monitor.Note(fmt.Sprintf("The jobs so far are from another build of agon (%s, build %s; this is %s). They still count, since their built-ins have the same versions in both.",
			builds[i].Version, builds[i].ID, r.Build.ID))
	}
	return err
}
