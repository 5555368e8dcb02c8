package classroom

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"

	"github.com/agon/agon/internal/classroom/classdb"
	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/classroom/runner"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/sweep/store"
	"github.com/agon/agon/random"
)

func laptopName(member int64) string { return fmt.Sprint(classfile.EntrantPrefix, member) }

// Join serves a student's laptop until it leaves. An error means that nothing has been written.
func (comp *HostedCompetition) Join(w http.ResponseWriter, r *http.Request, who Caller) error {
	s := comp.state.Load()
	team, err := comp.teamFor(who)
	// A live round keeps its teams, though the roster may have changed since it started.
	for _, round := range s.rounds {
		if round.Kind == classfile.Live && underWay(round) {
			if then, found := comp.teamIn(round, who); found {
				team, err = then, nil
			}
		}
	}
	if err := cmp.Or(err, s.checkEligible(team.Member)); err != nil {
		return err
	}
	return comp.hub.Serve(w, r, laptopName(team.Member))
}

// dismiss sends away every laptop that one of some students may have joined with.
func (c *Class) dismiss(students []int64, reason string) {
	for _, m := range c.directory.Load().Members {
		if countShared(students, m.Students) > 0 {
			for _, comp := range c.competitions {
				comp.hub.Dismiss(laptopName(m.ID), reason)
			}
		}
	}
}

// liveEntrants returns the entrants of a live round that starts now.
func (comp *HostedCompetition) liveEntrants(s *snapshot) (entrants []classdb.Entrant) {
	laptops := comp.hub.Present()
	for _, team := range comp.lineup().teams {
		if l := laptops[laptopName(team.Member)]; l != nil {
			entrants = append(entrants, classdb.Entrant{Name: laptopName(team.Member), Agent: cmp.Or(displayName(l.Agent), "unnamed"), Member: team.Member})
		}
	}
	return s.eligible(entrants)
}

// checkPresent guards a live round's games from being forgotten when they could not be played again.
func (comp *HostedCompetition) checkPresent(r classdb.Round) error {
	laptops := comp.hub.Present()
	for _, e := range comp.state.Load().eligible(r.Entrants) {
		if laptops[e.Name] == nil {
			return conflict("the laptop of %s has left, so rejudging round %d would lose games that cannot be played again; have all its laptops join, or start a new live round",
				comp.class.directory.Load().name(e.Member), r.Number)
		}
	}
	return nil
}

// tellLaptops gives each laptop its own result.
func (comp *HostedCompetition) tellLaptops(t runner.Table, entrants []classdb.Entrant) {
	for _, s := range t.Standings {
		if s.Score != nil && slices.ContainsFunc(entrants, func(e classdb.Entrant) bool { return e.Name == s.Entrant && e.Submission == 0 }) {
			comp.hub.Tell(s.Entrant, fmt.Sprintf("The round has ended. Your %s is %.3f, and your rank %s of %d.", t.Measure, *s.Score, ShowRanks(s), len(entrants)))
		}
	}
}

// A live round draws a later seed each time that it is taken up again. Its laptops have seen the chance in the
// games that they began, and once it has ended they can read its seed. Other rounds keep their one seed: their
// agents were stored before it was shown and remember nothing, and a new one would let a ruling change anyone's luck.

// A LaterSeed is a seed that a live round drew when it was rejudged or resumed.
type LaterSeed struct {
	// Purpose says which games it was drawn for, and Games how many of those count now.
	Purpose string `json:"purpose"`
	Games   int64  `json:"games"`
	// Seed is null until those have been played.
	SeedHash string  `json:"seed_hash"`
	Seed     *string `json:"seed"`
}

func seedHash(seed random.Seed) string { return store.Hash([]byte(seed.String())) }

// drawLaterSeed returns the seed for the games that a live round is about to play.
func (comp *HostedCompetition) drawLaterSeed(s *snapshot, r classdb.Round) classdb.LaterSeed {
	later := classdb.LaterSeed{Seed: random.SecretSeed(), Without: leftOut(r, s.eligible(r.Entrants)), Deals: comp.mustDealAgain(s, r)}
	var redone []string
	names := comp.agentNames(r, s.eligible(r.Entrants))
	for _, name := range names.rename(r.Redo) {
		redone = append(redone, "the games of "+name)
	}
	if r.RedoFaults {
		redone = append(redone, "the games with a fault")
	}
	switch {
	case later.Deals:
		later.Purpose = "to deal and play all the teams again after a ruling"
	case redone != nil:
		later.Purpose = "to rejudge " + input.List(redone, "and")
	default:
		later.Purpose = "to play the games that were left"
	}
	return later
}

// leftOut returns the members that have an agent in a round, but are not among some of its entrants.
func leftOut(r classdb.Round, eligible []classdb.Entrant) (members []int64) {
	for _, e := range r.Entrants {
		if !slices.Contains(eligible, e) {
			members = append(members, e.Member)
		}
	}
	return members
}

// mustDealAgain reports whether a live round deals its seats, and has other entrants than when it was last played.
func (comp *HostedCompetition) mustDealAgain(s *snapshot, r classdb.Round) bool {
	var before []int64
	if n := len(r.LaterSeeds); n > 0 {
		before = r.LaterSeeds[n-1].Without
	} else if r.Result != nil {
		before = leftOut(r, r.Result.Entrants)
	}
	return !slices.Equal(before, leftOut(r, s.eligible(r.Entrants))) && comp.class.runner.IsDealt(comp.folder(r))
}

// seedsOf returns a round's seeds in order, and the number of the one that says who plays with whom.
func seedsOf(r classdb.Round) (seeds []random.Seed, dealer int) {
	seeds = []random.Seed{r.Seed}
	for _, later := range r.LaterSeeds {
		if later.Deals {
			dealer = len(seeds)
		}
		seeds = append(seeds, later.Seed)
	}
	return seeds, dealer
}

// playedFrom reports whether an audit found exactly the seeds that a round announced for its games.
func playedFrom(r classdb.Round, audit runner.Audit) bool {
	seeds, dealer := seedsOf(r)
	return slices.EqualFunc(seeds[dealer:], append([]string{audit.Seed}, audit.LaterSeeds...),
		func(seed random.Seed, found string) bool { return seed.String() == found })
}

// noteSeeds makes the table of a round that has just ended count its games by all of its seeds, and say so.
func noteSeeds(r classdb.Round, table *runner.Table) {
	seeds, dealer := seedsOf(r)
	if len(seeds) == 1 {
		return
	}
	if table.SeedGames == nil {
		table.SeedGames = make([]int64, len(seeds)-dealer)
		table.SeedGames[0] = table.Done
	}
	table.SeedGames = append(make([]int64, dealer), table.SeedGames...)
	if table.SeedGames[0] == table.Done {
		return
	}
	table.Notes = append(table.Notes, fmt.Sprintf("The round's first seed decided %s.", report.Count(table.SeedGames[0], "game")))
	for i, later := range r.LaterSeeds {
		if games := table.SeedGames[i+1]; games > 0 || i+1 == dealer {
			table.Notes = append(table.Notes, fmt.Sprintf("The seed %v was drawn %s, and decided %s.", later.Seed, later.Purpose, report.Count(games, "game")))
		}
	}
}

// laterSeedViews shows each seed only when the round has ended since it was drawn.
func laterSeedViews(r classdb.Round) (views []LaterSeed) {
	for i, later := range r.LaterSeeds {
		view := LaterSeed{Purpose: later.Purpose, SeedHash: seedHash(later.Seed)}
		if seedIsPublic(r) && r.Result != nil && i+1 < len(r.Result.Table.SeedGames) {
			view.Games, view.Seed = r.Result.Table.SeedGames[i+1], new(later.Seed.String())
		}
		views = append(views, view)
	}
	return views
}
