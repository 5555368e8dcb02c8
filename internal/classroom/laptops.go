package classroom

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"

	"github.com/agon/agon/internal/classroom/classdb"
	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/classroom/runner"
)

func laptopName(member int64) string { return fmt.Sprint(classfile.EntrantPrefix, member) }

// Join serves a student's laptop until it leaves. An error means that nothing has been written.
func (comp *HostedCompetition) Join(w http.ResponseWriter, r *http.Request, who Caller) error {
	s := comp.state.Load()
	team, err := comp.teamFor(who)
	// A live round keeps its teams, though the roster may have changed since it started.
	for _, round := range s.rounds {
		if round.Kind != classfile.Live || !underWay(round) {
			continue
		}
		if then, found := comp.teamIn(round, who); found {
			team, err = then, nil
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
		if countShared(students, m.Students) == 0 {
			continue
		}
		for _, comp := range c.competitions {
			comp.hub.Dismiss(laptopName(m.ID), reason)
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
