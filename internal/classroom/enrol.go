package classroom

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agon/agon/internal/classroom/classdb"
	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/classroom/roster"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/sweep/store"
)

// An Import is a roster, and what to do with it.
type Import struct {
	Roster roster.Roster
	// Competition is the one whose teams it sets. With none, it sets the class's, and those of
	// each open competition that has no teams of its own.
	Competition string
	// Drop takes out the students that it lacks. Their tokens stop working, but nothing of theirs is deleted.
	Drop bool
	// Yes agrees to any changes, and Confirm to those of the preview that gave it.
	Yes     bool
	Confirm string
}

// An importPlan is the class as a roster would leave it.
type importPlan struct {
	people
	// teamNames holds the team column, by the numbers of the students whom the file lists.
	teamNames map[int64]string
	// memberOf finds a member by its students.
	memberOf          map[string]int64
	copies            []classdb.Submission
	disqualifications []classdb.Competition
	// changes need the instructor's consent, and notes do not.
	changes, notes messageList
}

// Preview says what an import would do, and changes nothing.
func (c *Class) Preview(in Import) (Enrolment, error) {
	c.changing.Lock()
	defer c.changing.Unlock()
	p, err := c.planImport(&in)
	if err != nil {
		return Enrolment{}, err
	}
	return p.enrolment(in), nil
}

// Enrol imports a roster. It refuses one that would move, merge or drop anyone, unless the import agrees to that.
func (c *Class) Enrol(in Import) (Enrolment, error) {
	var e Enrolment
	var before *directory
	err := c.changeDirectory(func(r *directory) error {
		p, err := c.planImport(&in)
		if err != nil {
			return err
		}
		before, e = r, p.enrolment(in)
		if err := in.agreesTo(e); err != nil {
			return err
		}
		e.Invitations = p.invite(in.Competition)
		if err := c.db.SetPeople(p.People, p.copies, p.disqualifications); err != nil {
			return err
		}
		for _, comp := range c.competitions {
			if err := comp.reload(); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return Enrolment{}, err
	}
	wasInClass := func(i Invitation) bool { return before.student(i.Students[0].Number) != nil }
	if slices.ContainsFunc(e.Invitations, wasInClass) {
		e.Notes = append(e.Notes, "Students whose shared token no longer acts for them everywhere now have their own. Send each theirs.")
	}
	for _, comp := range c.competitions {
		err = errors.Join(err, comp.followRoster(before))
	}
	return e, err
}

func (in Import) agreesTo(e Enrolment) error {
	switch {
	case len(e.Changes) == 0, in.Yes, in.Confirm == e.Confirm:
		return nil
	case in.Confirm != "":
		return conflict("the class has changed since the preview, so nothing was changed; import the roster again")
	}
	return conflict("nothing was changed, since this roster would move, merge or drop students; send it again with yes=true (--yes on the command line) to agree: %s",
		strings.Join(e.Changes, " "))
}

func (p *importPlan) enrolment(in Import) Enrolment {
	e := Enrolment{Invitations: Invitations{}, Students: len(in.Roster.Students), Changes: p.changes.lines()}
	e.Notes = append(append([]string{}, in.Roster.Notes...), p.notes.lines()...)
	e.Confirm = store.Hash(fmt.Appendf(nil, "%q %v", e.Changes, in.Roster.Students))
	return e
}

// planImport also gives the import's competition its proper spelling.
func (c *Class) planImport(in *Import) (*importPlan, error) {
	if in.Competition != wholeClass {
		comp, err := c.Competition(in.Competition)
		if err != nil {
			return nil, err
		}
		in.Competition = comp.Name
	}
	p := &importPlan{people: c.directory.Load().clonePeople(), teamNames: map[int64]string{}, memberOf: map[string]int64{}}
	for _, m := range p.Members {
		p.memberOf[fmt.Sprint(m.Students)] = m.ID
	}
	if err := p.enrol(in.Roster); err != nil {
		return nil, err
	}
	p.leaveOut(in.Drop)
	var kept []string
	for i := range p.Lineups {
		l := &p.Lineups[i]
		comp, _ := c.Competition(l.Competition) // the class's own lineup has none, and nor has one that left the class file
		follows := l.Competition == wholeClass || comp != nil && !l.Own && comp.checkOpen(comp.state.Load()) == nil
		named := in.Competition != wholeClass && l.Competition == in.Competition
		plain := in.Competition == wholeClass && in.Roster.HasTeams
		l.Own = l.Own || named
		p.regroup(l, comp, named || plain && follows)
		if plain && comp != nil && !follows && !slices.Equal(l.Teams, p.Lineups[0].Teams) {
			kept = append(kept, comp.Name)
		}
	}
	hasTeams := slices.ContainsFunc(p.Lineups[0].Teams, func(t classdb.Team) bool { return t.Name != "" })
	if hasTeams && in.Competition == wholeClass && !in.Roster.HasTeams {
		p.notes.add("", "There is no team column, so the teams stay as they are. An empty one would have everyone work alone.")
	}
	if len(kept) > 0 {
		p.notes.add("", fmt.Sprintf("The teams of %s stay as they are, since a competition that is closed, or has its own, changes only with --competition.", input.List(kept, "and")))
	}
	return p, nil
}

// enrol adds the file's new students, and brings the others up to date.
func (p *importPlan) enrol(file roster.Roster) error {
	var known []roster.Known
	var last int64
	for _, s := range p.Students {
		known = append(known, s.Known)
		last = s.Number
	}
	matching, err := file.Match(known)
	if err != nil {
		return err
	}
	p.changes.add("", matching.Guesses...)
	for row, listed := range file.Students {
		i := matching.Known[row]
		if i == roster.New {
			last++
			i = len(p.Students)
			p.Students = append(p.Students, classdb.Student{Number: last})
		}
		s := &p.Students[i]
		was := s.Known
		s.Known = was.Update(listed)
		if !slices.Contains(s.Names, s.Name) {
			s.Names = append(slices.Clip(s.Names), s.Name)
		}
		if was.Name != "" && (was.Name != s.Name || was.ID != "" && was.ID != s.ID) {
			p.notes.add("", fmt.Sprintf("%s is now %s.", was, s.Known))
		}
		p.teamNames[s.Number] = listed.Team
	}
	return nil
}

// leaveOut drops the students that the file lacks, or says that they stay.
func (p *importPlan) leaveOut(drop bool) {
	var staying []string
	for i, s := range p.Students {
		switch _, listed := p.teamNames[s.Number]; {
		case listed || s.Dropped:
		case drop:
			p.Students[i].Dropped = true
			p.changes.add("", fmt.Sprintf("%s is dropped, and their token stops working. Their work and their finished grades stay.", s.Known))
		default:
			staying = append(staying, s.Name)
		}
	}
	if len(staying) > 0 {
		p.notes.add("", fmt.Sprintf("Still in the class, though this roster lacks them: %s. agon class roster --drop takes them out.", input.List(staying, "and")))
	}
}

// followRoster sends away the laptops of teams that have changed, and has practice played by the present ones.
func (comp *HostedCompetition) followRoster(before *directory) error {
	was, now := before.lineups[comp.Name], comp.lineup()
	// A laptop stays for a live round that it is playing, since that round keeps its teams.
	isLive := slices.ContainsFunc(comp.state.Load().rounds, func(r classdb.Round) bool { return r.Kind == classfile.Live && underWay(r) })
	dir, changed := comp.class.directory.Load(), len(was.teams) != len(now.teams)
	for _, team := range was.teams {
		lostStudent := slices.ContainsFunc(team.Students, func(s classdb.RoundStudent) bool { return dir.student(s.Number).Dropped })
		if lostStudent || !now.has(team.Member) && !isLive {
			comp.hub.Dismiss(laptopName(team.Member), "your team or the roster has changed; join again")
		}
		changed = changed || !now.has(team.Member)
	}
	return comp.change(func(s *snapshot, change *classdb.Change) error {
		r := s.rounds[practice]
		if changed && comp.Automatic && r.State != classdb.Cancelled && !slices.Equal(comp.entrants(s, r), r.Entrants) {
			change.Rounds = []classdb.Round{asWaiting(r)}
		}
		return nil
	})
}

// A messageList holds sentences for the instructor. One that holds in several competitions is said once.
type messageList struct {
	texts  []string
	scopes map[string][]string
}

// add takes the scope "" for what holds everywhere.
func (r *messageList) add(scope string, texts ...string) {
	if r.scopes == nil {
		r.scopes = map[string][]string{}
	}
	for _, text := range texts {
		if r.scopes[text] == nil {
			r.texts = append(r.texts, text)
		}
		r.scopes[text] = append(r.scopes[text], scope)
	}
}

func (r *messageList) lines() []string {
	lines := []string{}
	for _, text := range r.texts {
		if scopes := r.scopes[text]; scopes[0] != "" {
			text = fmt.Sprintf("In %s: %s", input.List(scopes, "and"), text)
		}
		lines = append(lines, text)
	}
	return lines
}
