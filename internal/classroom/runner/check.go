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
	// Theirs is the opponent's, and nil in gather.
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
	v := Verdict{Measure: emptyTable(rules.Family).Measure, Scores: []Score{}}
	g, err := r.gameOf(rules.Family, rules.Game)
	if err != nil {
		return Verdict{}, err
	}
	v.Notes, err = admit(ctx, g, spec)
	if _, refused := errors.AsType[refusal](err); refused {
		v.Refusal = err.Error()
	} else if err != nil {
		return Verdict{}, err
	} else if err := r.playCheck(ctx, rules, spec, &v); err != nil {
		return Verdict{}, err
	}
	v.hidePaths(spec)
	return v, nil
}

// playCheck plays the games of a check, up to the agent's first fault.
func (r *Runner) playCheck(ctx context.Context, rules classfile.Rules, spec string, v *Verdict) error {
	folder, err := r.scratchFolder()
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	rules.Kind = classfile.Check
	t := newRoundSpec(rules, random.SecretSeed(), []Entrant{{"entrant-0", spec}})
	t.keepMoves = protocol.IsLocal(spec) // for the log of a fault, which a machine cannot have
	delete(t.Settings, "self-play")
	if t.Family == protocol.Gather {
		t.houseEntrants = nil
	}
	memory, err := t.memoryNeed(folder)
	if err == nil && r.Workers == nil {
		err = memory.check()
	}
	if err != nil {
		return err
	}
	s, err := sweep.Parse(filepath.Join(folder, experimentFile), t.file(folder), r.Catalog)
	if err != nil {
		return err
	}
	s.Sandbox, s.Served, s.Scratch, s.NoTidy = r.Sandbox, true, true, true
	database := filepath.Join(folder, databaseFile)
	run, err := sweep.Begin(ctx, s, database, sweep.Shard{}, r.runtime())
	if err != nil {
		return err
	}
	err = withResults(ctx, database, t.Family, func(l *results) error {
		run.Only(func(_ int64, lane int) bool { return l.Seats(lane, candidate) })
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
		return withResults(ctx, database, t.Family, func(l *results) error {
			if l.FirstFault(candidate) != nil {
				return errFaulted
			}
			return nil
		})
	})
	if err != nil && !errors.Is(err, errFaulted) {
		return err
	}
	return withResults(ctx, database, t.Family, func(l *results) error {
		if f := l.FirstFault(candidate); f != nil {
			return v.refuse(ctx, l, f, t.Family)
		}
		v.score(l)
		return cmp.Or(l.failure(ctx), unplayed(run))
	})
}

func (r *Runner) scratchFolder() (string, error) {
	if r.Scratch != "" { // or it is the system's, which others share
		r.clearScratch.Do(func() {
			entries, _ := os.ReadDir(r.Scratch)
			for _, e := range entries {
				if strings.HasPrefix(e.Name(), checkPrefix) {
					os.RemoveAll(filepath.Join(r.Scratch, e.Name()))
				}
			}
		})
		if err := os.MkdirAll(r.Scratch, 0o700); err != nil {
			return "", err
		}
	}
	folder, err := os.MkdirTemp(r.Scratch, checkPrefix)
	if err != nil {
		return "", err
	}
	return filepath.Abs(folder)
}

func (v *Verdict) refuse(ctx context.Context, l *results, f *tournament.PlacedFault, family string) (err error) {
	if v.Fault, err = l.faultWithLog(ctx, f); err != nil {
		return err
	}
	v.Refusal = input.Line(f.Error.Error())
	if f.Kind == fault.DidNotStart {
		return nil
	}
	when := fmt.Sprintf("in %s %d", formatOf(family).Terms().Turn, max(1, f.Turn))
	if f.AtEnd {
		when = "at the end of a game"
	}
	v.Refusal = fmt.Sprintf("it faulted %s: %s", strings.TrimSpace(when+" "+f.Where), v.Refusal)
	return nil
}

func (v *Verdict) score(l *results) {
	for _, p := range l.Parts(candidate) {
		v.Scores = append(v.Scores, Score{p.Name, p.Mean, p.Theirs, p.Games})
	}
	if l.OthersFaulted(candidate) {
		v.Notes = append(v.Notes, "An agent of the house faulted in some of these games, which does not count against yours.")
	}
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
