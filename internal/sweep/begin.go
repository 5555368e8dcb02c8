package sweep

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/sweep/store"
	"github.com/agon/agon/internal/tournament"
	"github.com/agon/agon/internal/version"
	"github.com/agon/agon/random"
)

// Begin checks the whole sweep, and only then opens or makes its database. The caller must call Close.
func Begin(ctx context.Context, s *Definition, path string, shard Shard, rt experiment.Runtime) (_ *Run, err error) {
	r := &Run{Definition: s, monitor: rt.Monitor, rt: withUniqueNotes(rt)}
	unseeded := s.Seed == ""
	if err := s.chooseSeed(ctx, path, shard); err != nil {
		return nil, err
	}
	var identifying errgroup.Group
	identifying.Go(func() (err error) { r.Build, err = ThisBuild(); return err })
	checked, err := s.check(ctx, r.rt)
	if err := cmp.Or(err, identifying.Wait()); err != nil {
		return nil, err
	}
	options := store.Options{Networked: shard.Count > 0, Served: s.Served, Scratch: s.Scratch, Note: rt.Monitor.Note}
	if r.db, err = store.Open(ctx, path, options); err != nil {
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
		if checked, err = s.check(ctx, r.rt); err != nil {
			return nil, err
		}
	}
	if err := r.storeExperiment(ctx, before, checked, shard); err != nil {
		return nil, err
	}
	if err := r.deleteJobs(ctx, checked.named); err != nil {
		return nil, err
	}
	if r.jobQueue, err = newJobQueue(ctx, r.db, shard, s.Points(), checked.lanes); err != nil {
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
	for _, p := range checked.held {
		r.plans = append(r.plans, p.plan)
	}
	r.recorder = &store.Recorder{Commit: r.commit}
	return r, nil
}

// chooseSeed gives a file with no seed that of its database, or else a fresh one.
func (s *Definition) chooseSeed(ctx context.Context, path string, shard Shard) error {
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

// freshSeed is secret for any sweep with programs, since a later run or a worker may put them in a sandbox.
func (s *Definition) freshSeed() random.Seed {
	if s.Sandbox || s.HasPrograms() {
		return random.SecretSeed()
	}
	return random.ShortSeed()
}

// checkDatabase refuses a database that is for something else.
func (s *Definition) checkDatabase(held *store.Experiment, path string, shard Shard) error {
	if held == nil {
		return nil
	}
	switch was, place := (Shard{Index: held.Shard, Count: held.Shards}), (input.Place{Source: path}); {
	case was != shard && was.Count == 0:
		return place.Errorf("this database is of the whole experiment, and no shard; leave out --shard, or name another with --db")
	case was != shard:
		return place.Errorf("this database is shard %v; run that shard with it, or name another with --db", was)
	case held.Family != s.Family || held.Command != s.Command:
		return place.Errorf("this database holds another experiment, of %s %s; name a new one with --db", held.Family, held.Command)
	}
	return nil
}

// storeExperiment makes the sweep the database's experiment.
func (r *Run) storeExperiment(ctx context.Context, before *store.Experiment, checked *checkedSweep, shard Shard) error {
	s := r.Definition
	if err := s.checkDatabase(before, r.db.Path, shard); err != nil {
		return err
	}
	inputs, _ := json.Marshal(s.inputRefs()) // strings and bools cannot fail
	axes := []report.Object{}
	for _, a := range s.Sweep {
		axes = append(axes, report.Object{}.With("name", a.Name).With("values", report.ListOf(len(a.Values), func(i int) any { return a.Values[i].json(a.Name) })))
	}
	axesText, _ := report.Marshal(axes) // the check has marshalled each of these values
	if err := s.storeInputs(r.db, r.rt.Catalog, checked.named); err != nil {
		return err
	}
	err := r.db.SetExperiment(store.Experiment{
		Title: s.Title, File: filepath.Base(s.path), Source: s.source, Family: s.Family, Command: s.Command, Seed: s.Seed,
		Axes: string(axesText), Inputs: string(inputs), Digest: checked.digest, Shard: shard.Index, Shards: shard.Count,
	}, func(add func(store.Point) error) error {
		return cmp.Or(checked.eachPoint(ctx, add), s.checkUnchanged())
	})
	if err != nil || before == nil || before.Digest == checked.digest {
		return err
	}
	r.pointsChanged = true
	if s.Prune {
		return nil
	}
	aside, err := r.db.CountSetAside(ctx)
	if aside > 0 {
		r.monitor.Note(fmt.Sprintf("warning: the settings, the agents' files or what a built-in does have changed, so this run has set aside %s in %s. Undoing the change brings them back.",
			report.Count(aside, "job"), input.Line(r.db.Path)))
	}
	return err
}

func (r *Run) noteOtherBuild(ctx context.Context) error {
	others, err := r.db.Builds(ctx, r.Build.ID)
	if len(others) > 0 {
		r.monitor.Note(fmt.Sprintf("The jobs so far are from another build of agon (%s, build %s; this is %s). They still count, since their built-ins have the same versions in both.",
			others[0].Version, others[0].ID, r.Build.ID))
	}
	return err
}

// Version returns the version of agon in the running program.
func Version() string { return version.This().Version }

// ThisBuild identifies the running program, as [version.ID] does.
func ThisBuild() (store.Build, error) {
	id, _, err := version.ID()
	return store.Build{Version: Version(), ID: id}, err
}

var errLabels = errors.New("a lane's labels cannot be read")

// deleteJobs removes the jobs that the sweep asks to play again, and then all that it asks to prune.
func (r *Run) deleteJobs(ctx context.Context, named map[string]bool) error {
	s := r.Definition
	var selections []store.Selection
	for _, name := range s.Redo {
		if !s.command().IsTournament() {
			break
		}
		err := r.db.LanesWithLabel(ctx, inLabels(name), func(l store.Lane) error {
			var entrants []string
			if json.Unmarshal([]byte(l.Entrants), &entrants) != nil {
				return r.db.Damaged(errLabels)
			}
			member, found, err := s.command().family.Tournament.FindInLane([]byte(l.Labels), len(entrants), name)
			if err != nil {
				return r.db.Damaged(errLabels)
			}
			if found {
				selections = append(selections, store.Selection{Lane: l.ID, Member: member})
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	if len(selections) > 0 || s.RedoFaults {
		if err := r.db.DeleteJobs(selections, s.RedoFaults, tournament.ProcessGames); err != nil {
			return err
		}
	}
	if !s.Prune {
		return nil
	}
	inputs := slices.Collect(maps.Keys(named))
	for _, in := range s.Inputs {
		inputs = append(inputs, in.Name)
	}
	return r.db.Prune(inputs)
}

// inLabels returns a name as the JSON of labels spells it.
func inLabels(name string) string {
	text, _ := report.Marshal(name) // a string cannot fail
	return strings.TrimSuffix(strings.TrimPrefix(string(text), `"`), `"`)
}
