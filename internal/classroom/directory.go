package classroom

import (
	"cmp"
	"slices"

	"github.com/agon/agon/internal/classroom/classdb"
	"github.com/agon/agon/internal/input"
)

// wholeClass stands for a competition's name in the lineup that holds the class's own teams.
const wholeClass = ""

// people looks up students and members, and returns nil for a number that nobody has.
type people struct{ classdb.People }

func (p people) student(number int64) *classdb.Student {
	i, found := slices.BinarySearchFunc(p.Students, number, func(s classdb.Student, n int64) int { return cmp.Compare(s.Number, n) })
	if !found {
		return nil
	}
	return &p.Students[i]
}

func (p people) member(id int64) *classdb.Member {
	i, found := slices.BinarySearchFunc(p.Members, id, func(m classdb.Member, n int64) int { return cmp.Compare(m.ID, n) })
	if !found {
		return nil
	}
	return &p.Members[i]
}

// enrolled returns those of a member's students who have not been dropped.
func (p people) enrolled(member int64) []int64 {
	return slices.DeleteFunc(slices.Clone(p.member(member).Students), func(number int64) bool { return p.student(number).Dropped })
}

func (p people) names(students []int64) string {
	var names []string
	for _, number := range students {
		names = append(names, p.student(number).Name)
	}
	return input.List(names, "and")
}

// name calls a member by its students, also if they have left.
func (p people) name(member int64) string {
	if m := p.member(member); m != nil {
		return p.names(m.Students)
	}
	return ""
}

// describe gives a team its students as they are now.
func (p people) describe(t classdb.Team) classdb.RoundTeam {
	team := classdb.RoundTeam{Member: t.Member, Name: cmp.Or(t.Name, p.names(p.enrolled(t.Member)))}
	for _, number := range p.member(t.Member).Students {
		s := p.student(number)
		if s.Dropped {
			team.Without = append(team.Without, number)
			continue
		}
		team.Students = append(team.Students, classdb.RoundStudent{Number: number, ID: s.ID, Name: s.Name, Email: s.Email, Team: t.Name})
	}
	return team
}

// A directory holds the class's students, teams and tokens. It never changes, but is replaced.
type directory struct {
	people
	// lineups are by competition, and callers by their tokens' hashes.
	lineups map[string]lineup
	callers map[string]Caller
	// instructor is the hash of the instructor's token.
	instructor string
}

// A lineup holds the teams of one competition that have a student left.
type lineup struct {
	teams []classdb.RoundTeam
	// byStudent and byMember hold indices of teams.
	byStudent, byMember map[int64]int
}

func (p people) lineup(stored classdb.Lineup) lineup {
	l := lineup{teams: []classdb.RoundTeam{}, byStudent: map[int64]int{}, byMember: map[int64]int{}}
	for _, t := range stored.Teams {
		team := p.describe(t)
		if len(team.Students) == 0 {
			continue
		}
		for _, s := range team.Students {
			l.byStudent[s.Number] = len(l.teams)
		}
		l.byMember[team.Member] = len(l.teams)
		l.teams = append(l.teams, team)
	}
	return l
}

func (l lineup) has(member int64) bool {
	_, found := l.byMember[member]
	return found
}

// teamOf returns the team that all of some students are in, if there is one.
func (l lineup) teamOf(students []int64) (classdb.RoundTeam, bool) {
	if len(students) == 0 {
		return classdb.RoundTeam{}, false
	}
	first := l.byStudent[students[0]]
	for _, number := range students {
		if i, found := l.byStudent[number]; !found || i != first {
			return classdb.RoundTeam{}, false
		}
	}
	return l.teams[first], true
}

func newDirectory(p people) *directory {
	dir := &directory{people: p, lineups: map[string]lineup{}, callers: map[string]Caller{}}
	for _, l := range p.Lineups {
		dir.lineups[l.Competition] = p.lineup(l)
	}
	for _, s := range p.Students {
		if !s.Dropped && s.TokenHash != "" {
			dir.callers[s.TokenHash] = Caller{Role: RoleStudent, Student: s.Number}
		}
	}
	// A shared token stops working when any of its students is dropped, since that student still knows it.
	for _, m := range p.Members {
		if m.TokenHash != "" && len(p.enrolled(m.ID)) == len(m.Students) {
			dir.callers[m.TokenHash] = Caller{Role: RoleStudent, Student: m.Students[0], Shared: m.ID}
		}
	}
	return dir
}

func (c *Class) loadDirectory() error {
	stored, err := c.db.People()
	if err != nil {
		return err
	}
	dir := newDirectory(people{stored})
	if dir.instructor, err = c.db.InstructorToken(); err != nil {
		return err
	}
	dir.callers[dir.instructor] = asInstructor
	dir.callers[hashToken(c.localToken)] = asInstructor
	c.directory.Store(dir)
	return nil
}

// changeDirectory stores a change to who is in the class.
func (c *Class) changeDirectory(change func(*directory) error) error {
	c.changing.Lock()
	defer c.changing.Unlock()
	if err := change(c.directory.Load()); err != nil {
		return err
	}
	defer c.notifyChanged() // a round may be waiting for someone who has left
	return c.loadDirectory()
}

func (dir *directory) clonePeople() people {
	return people{classdb.People{Students: slices.Clone(dir.Students), Members: slices.Clone(dir.Members), Lineups: slices.Clone(dir.Lineups)}}
}

// holders returns the students whose token a caller has.
func (dir *directory) holders(who Caller) []int64 {
	switch {
	case who.Role != RoleStudent:
		return nil
	case who.Shared != 0:
		return dir.member(who.Shared).Students
	}
	return []int64{who.Student}
}

// belongsTo reports whether a caller is one of a member's students. A shared token is if all who hold it are.
func (dir *directory) belongsTo(who Caller, member int64) bool {
	m := dir.member(member)
	return who.Role == RoleStudent && m != nil && countShared(dir.holders(who), m.Students) == len(dir.holders(who))
}

// owns reports whether a caller may see a member's work.
func (dir *directory) owns(who Caller, member int64) bool {
	return who.Role == RoleInstructor || dir.belongsTo(who, member)
}

// canSee reports whether a caller may see a submission. One that came while they were dropped is theirs only while they are back in its team.
func (dir *directory) canSee(who Caller, s classdb.Submission) bool {
	wasAway := countShared(dir.holders(who), s.Without) > 0
	return dir.owns(who, s.Member) && (!wasAway || dir.lineups[s.Competition].has(s.Member))
}

// countShared counts the students who are in both lists, of which the second is sorted.
func countShared(some, sorted []int64) (n int) {
	for _, number := range some {
		if _, found := slices.BinarySearch(sorted, number); found {
			n++
		}
	}
	return n
}

// lineup returns the competition's teams as the roster has them now.
func (comp *HostedCompetition) lineup() lineup { return comp.class.directory.Load().lineups[comp.Name] }

// teamsOf returns the teams that a round started with, or for practice those of the roster.
func (comp *HostedCompetition) teamsOf(r classdb.Round) []classdb.RoundTeam {
	if r.Number == practice {
		return comp.lineup().teams
	}
	return r.Teams
}

// teamFor returns the team for which a student's token acts now.
func (comp *HostedCompetition) teamFor(who Caller) (classdb.RoundTeam, error) {
	r := comp.class.directory.Load()
	team, found := r.lineups[comp.Name].teamOf(r.holders(who))
	if !found {
		return team, forbidden("this token's students are no longer one team in %s; use your own token, which your instructor has", comp.Name)
	}
	return team, nil
}

// teamIn returns the team that a student was in when a round started.
func (comp *HostedCompetition) teamIn(r classdb.Round, who Caller) (classdb.RoundTeam, bool) {
	dir := comp.class.directory.Load()
	for _, team := range comp.teamsOf(r) {
		if len(team.Students) > 0 && dir.belongsTo(who, team.Member) {
			return team, true
		}
	}
	return classdb.RoundTeam{}, false
}

// findTeam returns a member's team as it is now, or else as it was in the last round that had it.
func (comp *HostedCompetition) findTeam(s *snapshot, member int64) (classdb.RoundTeam, error) {
	if l := comp.lineup(); l.has(member) {
		return l.teams[l.byMember[member]], nil
	}
	for _, r := range slices.Backward(s.rounds) {
		if i := slices.IndexFunc(r.Teams, func(t classdb.RoundTeam) bool { return t.Member == member }); i >= 0 {
			return r.Teams[i], nil
		}
	}
	return classdb.RoundTeam{}, notFound("%s has no member %d", comp.Name, member)
}

func memberView(team classdb.RoundTeam) Member {
	view := Member{ID: team.Member, Name: team.Name, Students: []Enrolled{}}
	for _, s := range team.Students {
		view.Students = append(view.Students, Enrolled{Student{s.ID, s.Name, s.Email, s.Team}, s.Number})
	}
	return view
}

func memberViews(teams []classdb.RoundTeam) []Member {
	views := []Member{}
	for _, team := range teams {
		if len(team.Students) > 0 {
			views = append(views, memberView(team))
		}
	}
	return views
}

// Members lists the class's teams, and its students who are in none.
func (c *Class) Members() []Member { return memberViews(c.directory.Load().lineups[wholeClass].teams) }

// Teams lists the members of a round. Those of practice are the competition's present ones.
func (comp *HostedCompetition) Teams(number int64) ([]Member, error) {
	r, err := comp.state.Load().round(number)
	if err != nil {
		return nil, err
	}
	return memberViews(comp.teamsOf(r)), nil
}

// callerView returns a caller's team in the class list, and the student if the token is their own.
func (r *directory) callerView(who Caller) (*Member, *Enrolled) {
	team, found := r.lineups[wholeClass].teamOf(r.holders(who))
	if !found && who.Shared == 0 { // dropped since the request came
		return nil, nil
	}
	if !found {
		team = r.describe(classdb.Team{Member: who.Shared})
	}
	view := memberView(team)
	if who.Shared != 0 {
		return &view, nil
	}
	i := slices.IndexFunc(view.Students, func(s Enrolled) bool { return s.Number == who.Student })
	return &view, &view.Students[i]
}
