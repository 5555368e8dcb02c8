package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/proc/sandbox"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/random"
)

// A Round is a frozen folder, and who plays in it.
type Round struct {
	Folder   string
	Entrants []Entrant
	// Size also counts the disqualified, so that a ruling does not change how many games each entrant has.
	Size int
	// Seeds, if there are any, take the place of the folder's. The first says who plays with whom, and the last decides new games.
	Seeds []random.Seed
	// Redo names entrants whose games are forgotten first. RedoFaults does that to every game with a fault.
	Redo       []string
	RedoFaults bool
	// Jobs, if not nil, plays in place of the runner's own. It may leave games unplayed.
	Jobs JobRunner
	// Progress first hears when the games to redo are forgotten, and then about once a second.
	// The table's Standings are provisional, and nil if there are none yet.
	Progress func(Table)
}

const (
	// tallyShare keeps provisional standings to one part in so many of a thread's time.
	tallyShare = 10
	// pruneEvery is in passes of a practice round. To prune takes a look at every game, however few are dropped.
	pruneEvery = 10
)

// Play plays the games that a round lacks. It can be cancelled or killed at any time, and called again.
// An entrant that cannot play by the round's rules is left out, and has no score.
func (r *Runner) Play(ctx context.Context, round Round) (_ Table, err error) {
	if round.Folder, err = filepath.Abs(round.Folder); err != nil {
		return Table{}, err
	}
	if round.Progress == nil {
		round.Progress = func(Table) {}
	}
	t, unfit, err := r.specOf(ctx, round)
	if err != nil {
		return Table{}, err
	}
	table, err := r.play(ctx, round, t)
	if err != nil {
		return Table{}, err
	}
	if t.CheckMeasure != nil {
		if err := t.CheckMeasure(table.Measure); err != nil {
			return Table{}, err
		}
	}
	table.Notes = append(table.Notes, t.Notes...)
	for _, e := range unfit {
		table.Standings = append(table.Standings, Standing{Entrant: e.Name})
	}
	if len(unfit) > 0 {
		table.Notes = append(table.Notes, report.Count(len(unfit), "agent")+" could not play by this round's rules; a new check says why.")
	}
	return table, nil
}

// specOf returns a round's experiment. It also returns the entrants that were accepted under other rules, and cannot play by these.
func (r *Runner) specOf(ctx context.Context, round Round) (t *roundSpec, unfit []Entrant, _ error) {
	f, c, err := r.load(round.Folder)
	if err != nil {
		return nil, nil, err
	}
	// They are sorted, since their order decides how seats are dealt.
	var fit []Entrant
	for _, e := range slices.SortedFunc(slices.Values(round.Entrants), func(a, b Entrant) int { return cmp.Compare(a.Name, b.Name) }) {
		refusal, _, err := admit(ctx, c, e.Spec)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return nil, nil, err
		}
		if refusal == "" {
			fit = append(fit, e)
		} else {
			unfit = append(unfit, e)
		}
	}
	t, err = newRoundSpec(round.Folder, f, c, fit, max(round.Size, len(round.Entrants)))
	if len(round.Seeds) > 0 {
		t.seed, t.laterSeeds = round.Seeds[0], round.Seeds[1:]
	}
	return t, unfit, err
}

func (r *Runner) play(ctx context.Context, round Round, t *roundSpec) (Table, error) {
	format := t.rules.Format()
	table := emptyTable(format)
	began := time.Now()
	run, err := r.begin(ctx, round, t)
	if err != nil {
		return table, err
	}
	if run == nil {
		round.Progress(table)
		table.Standings = []Standing{}
		for _, e := range t.entrants {
			table.Standings = append(table.Standings, Standing{Entrant: e.Name})
			table.Notes = []string{"There is no opponent yet."}
		}
		return table, nil
	}
	tell := func() {
		table.Games, table.Done = run.Jobs(), run.Jobs()-run.Left()
		round.Progress(table)
	}
	tell()
	// Until standings have been timed, what it took to plan their lanes is the best guess.
	due, tallied := time.Now().Add(tallyShare*time.Since(began)), int64(0)
	jobs := cmp.Or[JobRunner](round.Jobs, r.poolFor(run.Definition, t.memoryNeed()))
	err = playAndWatch(ctx, jobs.Play, run, time.Second, func(ctx context.Context) error {
		if began := time.Now(); began.After(due) && run.Jobs()-run.Left() > tallied {
			// A failure here costs only a glimpse, and one that lasts is met again at the end.
			withResults(ctx, t.folder, format, func(res *results) error {
				table.fill(res.Standings(), len(t.entrants))
				tallied = res.done
				return nil
			})
			due = time.Now().Add(tallyShare * time.Since(began))
		}
		tell()
		return nil
	})
	if err != nil {
		return table, err
	}
	err = withResults(ctx, t.folder, format, func(res *results) error {
		table.Games, table.Done = res.games, res.done
		table.fill(res.Standings(), len(t.entrants))
		return res.failure(ctx)
	})
	if err == nil && round.Jobs == nil {
		err = unplayed(run)
	}
	if left := table.Games - table.Done; left > 0 {
		table.Notes = append(table.Notes, "Scores are means over the games that were played, which leaves out "+report.Count(left, "game")+".")
	}
	return table, err
}

// begin writes the experiment and opens its database. It returns nil if there is no game to play.
func (r *Runner) begin(ctx context.Context, round Round, t *roundSpec) (*sweep.Run, error) {
	if t.Empty {
		return nil, nil
	}
	if r.Sandbox && r.Workers == nil && t.hasPrograms() {
		t.Settings["sandbox"] = "true" // for whoever runs the file by hand
	}
	path, text := t.path(experimentFile), t.file()
	s, err := sweep.Parse(path, text, r.Catalog)
	if err != nil {
		return nil, err
	}
	if err := writePrivate(path, text, 0o600); err != nil {
		return nil, err
	}
	s.Sandbox, s.Served = r.Sandbox, true
	s.Redo, s.RedoFaults = round.Redo, round.RedoFaults
	s.Prune = t.Kind == classfile.Practice && r.duePruning(round.Folder)
	s.NoTidy = t.Kind == classfile.Practice && !s.Prune
	rt := r.runtime()
	rt.LaterSeeds = t.laterSeeds
	run, err := sweep.Begin(ctx, s, t.path(databaseFile), sweep.Shard{}, rt)
	if len(t.entrants) == 0 && input.IsBad(err) { // the house may have only one of the roles
		return nil, nil
	}
	return run, err
}

func (r *Runner) duePruning(folder string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.passes[folder]++
	return r.passes[folder]%pruneEvery == 1
}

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
