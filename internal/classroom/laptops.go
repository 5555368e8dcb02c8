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
func (c *Class) Join(w http.ResponseWriter, r *http.Request, who Caller, competition string) error {
	k, err := c.competition(competition)
	if err != nil {
		return err
	}
	s := k.state.Load()
	team, err := k.teamFor(who)
	// A live round keeps its teams, though the roster may have changed since it started.
	for _, round := range s.rounds {
		if round.Kind != classfile.Live || !underWay(round) {
			continue
		}
		if then, found := k.teamIn(round, who); found {
			team, err = then, nil
		}
	}
	if err := cmp.Or(err, s.checkEligible(team.Member)); err != nil {
		return err
	}
	return k.hub.Serve(w, r, laptopName(team.Member))
}

// dismiss sends away every laptop that one of some students may have joined with.
func (c *Class) dismiss(students []int64, reason string) {
	for _, m := range c.directory.Load().Members {
		if countShared(students, m.Students) == 0 {
			continue
		}
		for _, k := range c.competitions {
			k.hub.Dismiss(laptopName(m.ID), reason)
		}
	}
}

// laptops are by their entrants' names.
func (k *hostedCompetition) laptops() map[string]*Laptop {
	laptops := map[string]*Laptop{}
	for _, p := range k.hub.Present() {
		laptops[p.Entrant] = &Laptop{p.Agent, p.Connected, float64(p.Delay.Microseconds()) / 1000}
	}
	return laptops
}

// liveEntrants returns the entrants of a live round that starts now.
func (k *hostedCompetition) liveEntrants(s *snapshot) (entrants []classdb.Entrant) {
	laptops := k.laptops()
	for _, team := range k.teamsNow() {
		if l := laptops[laptopName(team.Member)]; l != nil {
			entrants = append(entrants, classdb.Entrant{Name: laptopName(team.Member), Agent: cmp.Or(displayName(l.Agent), "unnamed"), Member: team.Member})
		}
	}
	return s.eligible(entrants)
}

// checkPresent guards a live round's games from being forgotten when they could not be played again.
func (k *hostedCompetition) checkPresent(r classdb.Round) error {
	laptops := k.laptops()
	for _, e := range k.state.Load().eligible(r.Entrants) {
		if laptops[e.Name] == nil {
			return refuse(Conflict, "the laptop of %s has left, so rejudging round %d would lose games that cannot be played again; have all its laptops join, or start a new live round",
				k.class.directory.Load().name(e.Member), r.Number)
		}
	}
	return nil
}

// tellLaptops gives each its own result.
func (k *hostedCompetition) tellLaptops(t runner.Table, entrants []classdb.Entrant) {
	for _, s := range t.Standings {
		if s.Score != nil && slices.ContainsFunc(entrants, func(e classdb.Entrant) bool { return e.Name == s.Entrant && e.Submission == 0 }) {
			k.hub.Tell(s.Entrant, fmt.Sprintf("The round has ended. Your %s is %.3f, and your rank %s of %d.", t.Measure, *s.Score, ShowRanks(s), len(entrants)))
		}
	}
}
