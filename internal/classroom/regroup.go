package classroom

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agon/agon/internal/classroom/classdb"
	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/input"
)

// A newTeam holds the students who are to be one team, with the teams that they come from.
type newTeam struct {
	name     string
	students []int64
	from     []classdb.Team
}

// groups sorts the enrolled students into teams: by the file's team column if that applies, and else as they were.
func (p *importPlan) groups(l *classdb.Lineup, applies bool) []*newTeam {
	was := map[int64]classdb.Team{}
	for _, team := range l.Teams {
		for _, number := range p.member(team.Member).Students {
			was[number] = team
		}
	}
	var groups []*newTeam
	byKey := map[string]*newTeam{}
	for _, s := range p.Students {
		if s.Dropped {
			continue
		}
		old, hadTeam := was[s.Number]
		name, listed := p.teamNames[s.Number]
		if !applies || !listed {
			name = old.Name
		}
		key := fmt.Sprint("student ", s.Number)
		if name != "" && applies {
			key = "team " + input.Fold(name)
		} else if name != "" {
			key = fmt.Sprint("member ", old.Member)
		}
		g := byKey[key]
		if g == nil {
			g = &newTeam{name: name}
			byKey[key] = g
			groups = append(groups, g)
		}
		if listed && applies {
			g.name = name // the file's spelling
		}
		g.students = append(g.students, s.Number)
		if hadTeam && !slices.Contains(g.from, old) {
			g.from = append(g.from, old)
		}
	}
	return groups
}

// regroup gives a lineup its new teams, and says what changes. comp is nil for a lineup of no hosted competition.
func (p *importPlan) regroup(l *classdb.Lineup, comp *HostedCompetition, applies bool) {
	teams, taken := []classdb.Team{}, map[string]bool{}
	for _, old := range l.Teams {
		if len(p.enrolled(old.Member)) == 0 {
			teams = append(teams, old) // its students may return
		} else {
			taken[input.Fold(old.Name)] = true
		}
	}
	h := newHandover(comp)
	scope := cmp.Or(l.Competition, "the class list")
	for _, g := range p.groups(l, applies) {
		team := classdb.Team{Name: g.name}
		var outcome []string
		unchanged := p.isUnchanged(g)
		if unchanged {
			team.Member = g.from[0].Member
		} else {
			team.Member = p.memberFor(g.students)
			outcome = h.handOver(p, g, team.Member)
		}
		teams = append(teams, team)
		switch {
		case len(g.from) == 0, unchanged && g.name == g.from[0].Name:
		case p.moves(g, taken):
			p.changes.add(scope, p.describeTeam(g))
			p.changes.add(scope, outcome...)
		case unchanged:
			p.notes.add(scope, fmt.Sprintf("%s is now called %s.", g.from[0].Name, g.name))
		default:
			p.notes.add(scope, p.describeTeam(g))
			p.notes.add(scope, outcome...)
		}
	}
	slices.SortFunc(teams, func(a, b classdb.Team) int { return cmp.Compare(a.Member, b.Member) })
	l.Teams = teams
	if h != nil && len(h.updated.Disqualified) != len(h.state.Disqualified) {
		p.disqualifications = append(p.disqualifications, h.updated)
	}
}

// isUnchanged reports whether a group is an old team, less any who were dropped.
// A student who now works alone shares nothing with a dropped partner, who may return.
func (p *importPlan) isUnchanged(g *newTeam) bool {
	if len(g.from) != 1 || !slices.Equal(g.students, p.enrolled(g.from[0].Member)) {
		return false
	}
	return g.name != "" || len(p.member(g.from[0].Member).Students) == 1
}

// moves reports whether a group is more than an old team with newcomers, or with a name that no other team had.
func (p *importPlan) moves(g *newTeam, taken map[string]bool) bool {
	old := g.from[0]
	enrolled := p.enrolled(old.Member)
	switch {
	case len(g.from) > 1, countShared(enrolled, g.students) < len(enrolled):
		return true
	case input.Fold(g.name) == input.Fold(old.Name):
		return false
	}
	return g.name == "" || old.Name == "" || taken[input.Fold(g.name)]
}

// memberFor returns the member that has just these students, and adds it if there is none.
func (p *importPlan) memberFor(students []int64) int64 {
	key := fmt.Sprint(students)
	if p.memberOf[key] == 0 {
		p.memberOf[key] = int64(len(p.Members) + 1)
		p.Members = append(p.Members, classdb.Member{ID: p.memberOf[key], Students: students})
	}
	return p.memberOf[key]
}

// describeTeam says who is in a group, and where they come from.
func (p *importPlan) describeTeam(g *newTeam) string {
	if g.name == "" {
		return fmt.Sprintf("%s leaves %s, and works alone.", p.student(g.students[0]).Known, g.from[0].Name)
	}
	var students []string
	for _, number := range g.students {
		origin := " (new)"
		for _, old := range g.from {
			switch {
			case !slices.Contains(p.member(old.Member).Students, number):
			case old.Name == "":
				origin = " (alone until now)"
			case input.Fold(old.Name) == input.Fold(g.name):
				origin = ""
			default:
				origin = " (from " + old.Name + ")"
			}
		}
		students = append(students, p.student(number).Name+origin)
	}
	return fmt.Sprintf("%s becomes %s.", g.name, strings.Join(students, "; "))
}

// A handover passes agents and disqualifications from a competition's old teams to its new ones.
type handover struct {
	state   *snapshot
	updated classdb.Competition
	// inPlay holds each member's last accepted submission, and any later ones that wait for their check.
	inPlay map[int64][]classdb.Submission
}

func newHandover(comp *HostedCompetition) *handover {
	if comp == nil {
		return nil
	}
	s := comp.state.Load()
	h := &handover{state: s, updated: s.Competition, inPlay: map[int64][]classdb.Submission{}}
	h.updated.Disqualified = maps.Clone(s.Disqualified)
	for _, one := range s.submissions {
		if one.Accepted {
			h.inPlay[one.Member] = nil
		}
		if one.Accepted || one.Pending {
			h.inPlay[one.Member] = append(h.inPlay[one.Member], one)
		}
	}
	return h
}

// latest returns the ID under which a member's newest work in play was handed in, or 0.
func (h *handover) latest(member int64) int64 {
	all := h.inPlay[member]
	if len(all) == 0 {
		return 0
	}
	return original(all[len(all)-1])
}

// madeWithout reports whether all of some students had left a member when it handed in its newest work.
func (h *handover) madeWithout(member int64, students []int64) bool {
	all := h.inPlay[member]
	return countShared(students, all[len(all)-1].Without) == len(students)
}

// hasGrade reports whether a member was in a final or a live round, whose grades no roster may change.
func (h *handover) hasGrade(member int64) bool {
	return slices.ContainsFunc(h.state.rounds, func(r classdb.Round) bool {
		counts := r.Kind != classfile.Trial && r.State != classdb.Cancelled
		return counts && slices.ContainsFunc(r.Teams, func(t classdb.RoundTeam) bool { return t.Member == member })
	})
}

// original returns the ID under which a submission's files were handed in.
func original(s classdb.Submission) int64 { return cmp.Or(s.CopyOf, s.ID) }

// handOver gives a group's member the agent of the old team that it continues, or else the newest agent
// of the old teams that mostly join it. It returns what the instructor should know of that.
func (h *handover) handOver(p *importPlan, g *newTeam, member int64) (outcome []string) {
	if h == nil {
		return nil
	}
	title := cmp.Or(g.name, p.names(g.students))
	var source classdb.Team
	sourceContinues, hadWork := false, false
	for _, old := range g.from {
		enrolled := p.enrolled(old.Member)
		common := countShared(enrolled, g.students)
		continues := len(g.from) == 1 || g.name != "" && input.Fold(g.name) == input.Fold(old.Name)
		hadWork = hadWork || h.latest(old.Member) != 0
		if reason := h.state.reason(old.Member); reason != nil && continues && (h.state.disqualified(member) || !h.hasGrade(member)) {
			h.updated.Disqualified[member] = *reason
		} else if reason != nil {
			oldTitle := cmp.Or(old.Name, p.name(old.Member))
			outcome = append(outcome, fmt.Sprintf("The disqualification of %s does not pass to %s, and nor does that agent.", oldTitle, title))
			continue
		}
		if h.latest(old.Member) == 0 || !continues && 2*common <= len(enrolled) || h.madeWithout(old.Member, g.students) {
			continue
		}
		if continues || !sourceContinues && h.latest(old.Member) > h.latest(source.Member) {
			source, sourceContinues = old, continues
		}
	}
	if _, disqualified := h.updated.Disqualified[member]; disqualified {
		outcome = append(outcome, title+" is disqualified, until you reinstate it.")
	}
	// A team that has been together before may have newer work of its own.
	plays := h.inPlay[member]
	if h.latest(source.Member) > h.latest(member) {
		plays = h.inPlay[source.Member]
		for _, one := range plays {
			one.Member, one.CopyOf = member, original(one)
			p.copies = append(p.copies, one)
		}
	}
	if len(plays) > 0 {
		last := plays[len(plays)-1]
		i, _ := h.state.find(original(last))
		return append(outcome, fmt.Sprintf("%s plays %s, which %s handed in.", title, input.Quote(last.Agent), p.name(h.state.submissions[i].Member)))
	}
	if hadWork {
		outcome = append(outcome, title+" has no agent, until it hands one in. Its students can still download their earlier work.")
	}
	return outcome
}
