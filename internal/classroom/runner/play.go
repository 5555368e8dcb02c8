package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/random"

	repeatedfamily "github.com/agon/agon/internal/family/repeated"

	gatherfamily "github.com/agon/agon/internal/family/gather"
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
	// Jobs, if not nil, plays in place of the referee's own. It may leave games unplayed.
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

var errNoEffects = errors.New("these games do not give the entrants' own effects, and a final is never graded on the teams' scores. " +
	"Start another with more games, or disqualify any entrant that faults in nearly every game")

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
	if t.Mixed() && t.Kind == classfile.Final && len(t.entrants) > 0 && !strings.HasPrefix(table.Measure, gatherfamily.EffectMeasure) {
		return Table{}, errNoEffects
	}
	if t.teammates != nil {
		table.Notes = append(table.Notes, "In practice each player has one seat among the house. Other rounds mix the students' players, and score each by its own effect.")
	}
	for _, e := range unfit {
		table.Standings = append(table.Standings, Standing{Entrant: e.Name})
	}
	if len(unfit) > 0 {
		table.Notes = append(table.Notes, report.Count(len(unfit), "agent")+" could not play by this round's rules; a new check says why.")
	}
	return table, nil
}

// specOf also returns the entrants that cannot play in it.
func (r *Runner) specOf(ctx context.Context, round Round) (_ *roundSpec, unfit []Entrant, _ error) {
	f, err := readFrozen(round.Folder)
	if err != nil {
		return nil, nil, err
	}
	fit, unfit, err := r.splitByEligibility(ctx, round, f.Rules)
	if err != nil {
		return nil, nil, err
	}
	t := newRoundSpec(f.Rules, f.Seed, fit)
	t.sample(max(round.Size, len(round.Entrants)))
	// Only the rules that an earlier release froze have no sample.
	if n := len(t.entrants) + len(t.houseEntrants); t.Family == protocol.Repeated && t.Opponents == 0 && n > repeatedfamily.MostUnsampled {
		return nil, nil, fmt.Errorf("its rules have all %d agents meet, which is past the limit of %d, so it can never be played. "+
			"Cancel it, and start another with agon class round --%s, in which each meets a sample", n, repeatedfamily.MostUnsampled, t.Kind)
	}
	if len(round.Seeds) > 0 {
		t.seed, t.laterSeeds = round.Seeds[0], round.Seeds[1:]
	}
	return t, unfit, nil
}

// splitByEligibility sets apart the entrants that were accepted under other rules. Both lists
// are in order of name, since the order decides mixed teams.
func (r *Runner) splitByEligibility(ctx context.Context, round Round, rules classfile.Rules) (fit, unfit []Entrant, _ error) {
	if strings.HasPrefix(rules.Game, copiesFolder+"/") {
		rules.Game = filepath.Join(round.Folder, rules.Game)
	}
	g, err := r.gameOf(rules.Family, rules.Game)
	if err != nil {
		return nil, nil, err
	}
	for _, e := range slices.SortedFunc(slices.Values(round.Entrants), func(a, b Entrant) int { return cmp.Compare(a.Name, b.Name) }) {
		_, err := admit(ctx, g, e.Spec)
		if _, refused := errors.AsType[refusal](err); refused {
			unfit = append(unfit, e)
		} else if err != nil {
			return nil, nil, err
		} else {
			fit = append(fit, e)
		}
	}
	return fit, unfit, ctx.Err()
}

func (r *Runner) play(ctx context.Context, round Round, t *roundSpec) (Table, error) {
	table, began := emptyTable(t.Family), time.Now()
	memory, err := t.memoryNeed(round.Folder)
	if err != nil {
		return table, err
	}
	run, err := r.begin(ctx, round, t)
	if err != nil {
		return table, err
	}
	if run == nil {
		round.Progress(table)
		table.Standings = []Standing{}
		for _, e := range t.entrants {
			table.Standings, table.Notes = append(table.Standings, Standing{Entrant: e.Name}), []string{"There is no opponent yet."}
		}
		return table, nil
	}
	database := filepath.Join(round.Folder, databaseFile)
	tell := func() {
		table.Games, table.Done = run.Jobs(), run.Jobs()-run.Left()
		round.Progress(table)
	}
	tell()
	// Until standings have been timed, what it took to plan their lanes is the best guess.
	due, tallied := time.Now().Add(tallyShare*time.Since(began)), int64(0)
	err = playAndWatch(ctx, cmp.Or[JobRunner](round.Jobs, r.poolFor(run.Definition, memory)).Play, run, time.Second, func(ctx context.Context) error {
		if began := time.Now(); began.After(due) && run.Jobs()-run.Left() > tallied {
			// A failure here costs only a glimpse, and one that lasts is met again at the end.
			withResults(ctx, database, t.Family, func(l *results) error {
				table.fill(l.Standings(), len(t.entrants))
				tallied = l.done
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
	err = withResults(ctx, database, t.Family, func(l *results) error {
		table.Games, table.Done = l.games(), l.done
		table.fill(l.Standings(), len(t.entrants))
		return l.failure(ctx)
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
	if !t.hasOpponents() {
		return nil, nil
	}
	if r.Sandbox && r.Workers == nil && t.hasPrograms(round.Folder) {
		t.Settings["sandbox"] = "true" // for whoever runs the file by hand
	}
	path, text := filepath.Join(round.Folder, experimentFile), t.file(round.Folder)
	s, err := sweep.Parse(path, text, r.Catalog)
	if err != nil {
		return nil, err
	}
	if err := writePrivate(path, text, 0o600); err != nil {
		return nil, err
	}
	s.Sandbox, s.Served = r.Sandbox, true
	s.Redo, s.RedoFaults, s.Prune = round.Redo, round.RedoFaults, t.Kind == classfile.Practice && r.duePruning(round.Folder)
	s.NoTidy = t.Kind == classfile.Practice && !s.Prune
	rt := r.runtime()
	rt.LaterSeeds = t.laterSeeds
	run, err := sweep.Begin(ctx, s, filepath.Join(round.Folder, databaseFile), sweep.Shard{}, rt)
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
