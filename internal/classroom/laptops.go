package classroom

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"

	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/classroom/referee"
	"github.com/agon/agon/internal/classroom/register"
)

// entrantPrefix begins no house agent's name.
const entrantPrefix = "entrant-"

func laptopName(member int64) string { return fmt.Sprint(entrantPrefix, member) }

// Join serves a student's laptop until it leaves. An error means that nothing has been written.
func (c *Class) Join(w http.ResponseWriter, r *http.Request, who Caller, competition string) error {
	k, err := c.contest(competition)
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
	if err := cmp.Or(err, s.barred(team.Member)); err != nil {
		return err
	}
	return k.hub.Serve(w, r, laptopName(team.Member))
}

// dismiss sends away every laptop that one of some students may have joined with.
func (c *Class) dismiss(students []int64, reason string) {
	for _, m := range c.roll.Load().Members {
		if shared(students, m.Students) == 0 {
			continue
		}
		for _, k := range c.contests {
			k.hub.Dismiss(laptopName(m.ID), reason)
		}
	}
}

// laptops are by their entrants' names.
func (k *contest) laptops() map[string]*Laptop {
	laptops := map[string]*Laptop{}
	for _, p := range k.hub.Present() {
		laptops[p.Entrant] = &Laptop{p.Agent, p.Connected, float64(p.Delay.Microseconds()) / 1000}
	}
	return laptops
}

// present returns the entrants of a live round that starts now.
func (k *contest) present(s *state) (entrants []register.Entrant) {
	laptops := k.laptops()
	for _, team := range k.teamsNow() {
		if l := laptops[laptopName(team.Member)]; l != nil {
			entrants = append(entrants, register.Entrant{Name: laptopName(team.Member), Agent: cmp.Or(legible(l.Agent), "unnamed"), Member: team.Member})
		}
	}
	return s.fielded(entrants)
}

// checkPresent guards a live round's games from being forgotten when they could not be played again.
func (k *contest) checkPresent(r register.Round) error {
	laptops := k.laptops()
	for _, e := range k.state.Load().fielded(r.Entrants) {
		if laptops[e.Name] == nil {
			return refuse(Untimely, "the laptop of %s has left, so rejudging round %d would lose games that cannot be played again; have all its laptops join, or start a new live round",
				k.class.roll.Load().name(e.Member), r.Number)
		}
	}
	return nil
}

// tellLaptops gives each its own result.
func (k *contest) tellLaptops(t referee.Table, entrants []register.Entrant) {
	for _, s := range t.Standings {
		if s.Score != nil && slices.ContainsFunc(entrants, func(e register.Entrant) bool { return e.Name == s.Entrant && e.Submission == 0 }) {
			k.hub.Tell(s.Entrant, fmt.Sprintf("The round has ended. Your %s is %.3f, and your rank %s of %d.", t.Measure, *s.Score, ShowRanks(s), len(entrants)))
		}
	}
}
