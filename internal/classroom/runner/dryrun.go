package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/proc/sandbox"
	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/random"
)

// DryRun plans a round without playing it, and returns what would keep it from giving grades.
// The round needs no folder, and the entrants that are unchecked are not compiled. The error says what to change in the class.
func (r *Runner) DryRun(ctx context.Context, round Round, rules classfile.Rules, seed random.Seed, unchecked map[string]bool) (err error) {
	if round.Folder, err = r.scratchFolder(); err != nil {
		return err
	}
	defer os.RemoveAll(round.Folder)
	if err := r.Freeze(round.Folder, rules, seed); err != nil {
		return err
	}
	t, unfit, err := r.specOf(ctx, round)
	if err != nil {
		return err
	}
	if len(t.entrants) == 0 && len(unfit) > 0 {
		return errors.New("no accepted agent can play by the rules as they are now; agon class recheck tells each student why")
	}
	if err := r.checkHost(ctx, t); err != nil {
		return err
	}
	path := t.path(experimentFile)
	s, err := sweep.Parse(path, t.file(), r.Catalog)
	if err != nil {
		return inClassWords(err, path)
	}
	metadata, err := s.Metadata(ctx, r.runtime())
	if err != nil {
		return inClassWords(err, path)
	}
	if t.CheckPlan != nil {
		if err := t.CheckPlan(metadata); err != nil {
			return err
		}
	}
	if r.Workers != nil {
		return nil
	}
	for _, e := range t.entrants {
		if unchecked[e.Name] {
			delete(s.Inputs, relative(round.Folder, e.Spec))
		}
	}
	return s.BuildPrograms(ctx, sweep.BuildOptions{Threads: r.Threads, Confined: r.Sandbox, Lenient: true})
}

// checkHost finds what this machine lacks for a tournament's programs, if it is to run them.
func (r *Runner) checkHost(ctx context.Context, t *roundSpec) error {
	if r.Workers != nil || !t.hasPrograms() {
		return nil
	}
	if r.Sandbox {
		if support := sandbox.Probe(ctx); support.Level == sandbox.None {
			return fmt.Errorf("some of its agents are programs, and no sandbox works on this machine. %s Or serve the class with --workers", support.Advice)
		}
	}
	return t.memoryNeed().check()
}

// inClassWords takes the place out of a complaint about an experiment file that the instructor never sees.
func inClassWords(err error, path string) error {
	bad, ok := errors.AsType[*input.Error](err)
	if !ok || bad.Place.Source != path {
		return err
	}
	message := strings.TrimPrefix(err.Error(), bad.Place.Errorf("").Error())
	return fmt.Errorf("%s (in class.yaml)", message)
}
