package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/proc"
	"github.com/agon/agon/internal/proc/toolchain"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/internal/tournament"
	"github.com/agon/agon/random"
)

// A Verdict is what a check found. It is stored, and shown to the student.
type Verdict struct {
	// Refusal is why the agent may not enter, or "". Fault is its cause, if that was one.
	Refusal string       `json:"refusal,omitempty"`
	Fault   *fault.Error `json:"fault,omitempty"`
	// Measure says what the scores are, as in "payoff a round".
	Measure string  `json:"measure"`
	Scores  []Score `json:"scores"`
	// Notes are warnings, such as of a state that is never reached.
	Notes []string `json:"notes,omitempty"`
}

// A Score is a mean against one house agent or "itself", or on one board.
type Score struct {
	Against string  `json:"against"`
	Mean    float64 `json:"mean"`
	// Theirs is the opponent's, or nil if there is no one opponent.
	Theirs *float64 `json:"theirs"`
	Games  int64    `json:"games"`
}

const (
	// checkPrefix starts the name of a check's folder.
	checkPrefix = "check-"
	// checkEvery is how soon a fault ends a check.
	checkEvery = 50 * time.Millisecond
	// candidate is the number of the entrant that is checked.
	candidate = 0
)

var errFaulted = errors.New("the agent has faulted")

// Check plays one agent with the house. An error is the host's, and says nothing of the agent.
func (r *Runner) Check(ctx context.Context, rules classfile.Rules, spec string) (Verdict, error) {
	v := Verdict{Measure: rules.Format().Terms().Measure, Scores: []Score{}}
	c, err := rules.Competition(r.Catalog)
	if err == nil {
		v.Refusal, v.Notes, err = admit(ctx, c, spec)
	}
	if err == nil && v.Refusal == "" {
		err = r.playCheck(ctx, rules, c, spec, &v)
	}
	if err != nil {
		return Verdict{}, err
	}
	v.hidePaths(spec)
	return v, nil
}

// playCheck plays the games of a check, up to the agent's first fault.
func (r *Runner) playCheck(ctx context.Context, rules classfile.Rules, c tournament.Competition, spec string, v *Verdict) error {
	folder, err := r.scratchFolder()
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	rules.Kind = classfile.Check
	t, err := newRoundSpec(folder, frozenRules{Seed: random.SecretSeed(), Rules: rules}, c, []Entrant{{classfile.EntrantPrefix + "0", spec}}, 1)
	if err != nil {
		return err
	}
	t.keepMoves = protocol.IsLocal(spec) // The moves hold the log of a fault, which a machine cannot have.
	memory, format := t.memoryNeed(), rules.Format()
	if err := memory.check(); err != nil && r.Workers == nil {
		return err
	}
	s, err := sweep.Parse(t.path(experimentFile), t.file(), r.Catalog)
	if err != nil {
		return err
	}
	s.Sandbox = r.Sandbox
	s.Served, s.Scratch, s.NoTidy = true, true, true
	run, err := sweep.Begin(ctx, s, t.path(databaseFile), sweep.Shard{}, r.runtime())
	if err != nil {
		return err
	}
	err = withResults(ctx, folder, format, func(res *results) error {
		run.Only(func(_ int64, lane int) bool { return res.Seats(lane, candidate) })
		return nil
	})
	if err != nil {
		return errors.Join(err, run.Close())
	}
	left := run.Left()
	play := func(ctx context.Context, run *sweep.Run) error {
		return r.poolFor(s, memory).Check(ctx, run, memory.bytes())
	}
	err = playAndWatch(ctx, play, run, checkEvery, func(ctx context.Context) error {
		if left == run.Left() || !t.keepMoves {
			return nil
		}
		left = run.Left()
		return withResults(ctx, folder, format, func(res *results) error {
			if res.FirstFault(candidate) != nil {
				return errFaulted
			}
			return nil
		})
	})
	if err != nil && !errors.Is(err, errFaulted) {
		return err
	}
	return withResults(ctx, folder, format, func(res *results) error {
		if f := res.FirstFault(candidate); f != nil {
			return v.refuse(ctx, res, f, format.Terms().Turn)
		}
		for _, p := range res.Parts(candidate) {
			v.Scores = append(v.Scores, Score{p.Name, p.Mean, p.Theirs, p.Games})
		}
		if res.OthersFaulted(candidate) {
			v.Notes = append(v.Notes, "An agent of the house faulted in some of these games, which does not count against yours.")
		}
		return cmp.Or(res.failure(ctx), unplayed(run))
	})
}

func (r *Runner) scratchFolder() (string, error) {
	if err := os.MkdirAll(r.Scratch, 0o700); err != nil {
		return "", err
	}
	folder, err := os.MkdirTemp(r.Scratch, checkPrefix)
	if err != nil {
		return "", err
	}
	return filepath.Abs(folder)
}

func (v *Verdict) refuse(ctx context.Context, res *results, f *tournament.PlacedFault, turn string) (err error) {
	if v.Fault, err = res.faultWithLog(ctx, f); err != nil {
		return err
	}
	v.Refusal = input.Line(f.Error.Error())
	if f.Kind == fault.DidNotStart {
		return nil
	}
	when := fmt.Sprintf("in %s %d", turn, max(1, f.Turn))
	if f.AtEnd {
		when = "at the end of a game"
	}
	v.Refusal = fmt.Sprintf("it faulted %s: %s", strings.TrimSpace(when+" "+f.Where), v.Refusal)
	return nil
}

func (v *Verdict) hidePaths(spec string) {
	hide := pathHider(spec)
	v.Refusal = hide(v.Refusal)
	for i, note := range v.Notes {
		v.Notes[i] = hide(note)
	}
	if v.Fault != nil {
		v.Fault.Detail, v.Fault.Log = hide(v.Fault.Detail), hide(v.Fault.Log)
	}
}

// admit finds what would keep a tournament from starting, or make it unfair. It runs nothing.
// A refusal is the agent's own doing, and an error is the host's.
func admit(ctx context.Context, c tournament.Competition, spec string) (refusal string, notes []string, err error) {
	if !filepath.IsAbs(spec) { // It is on a laptop, or built in.
		return "", nil, nil
	}
	if _, err := os.Stat(spec); err != nil {
		return "", nil, fmt.Errorf("an agent is not where it was installed: %w", err)
	}
	if protocol.IsLocal(spec) {
		notes, err = admitProgram(ctx, c, spec)
	} else {
		notes, err = c.Admit(ctx, spec, nil)
	}
	if input.IsBad(err) {
		return err.Error(), nil, nil
	}
	return "", notes, err
}

func admitProgram(ctx context.Context, c tournament.Competition, spec string) (notes []string, err error) {
	manifest, _, err := proc.System{}.Find(spec)
	if err != nil {
		return nil, err
	}
	if notes, err = c.Admit(ctx, spec, &manifest); err != nil {
		return nil, err
	}
	_, _, err = toolchain.Contents(spec)
	return notes, err
}
