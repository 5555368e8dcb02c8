package classroom

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agon/agon/internal/classroom/classdb"
	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/classroom/live"
	"github.com/agon/agon/internal/input"
)

// practice is the number of the round that every competition has.
const practice = 0

// A HostedCompetition is a competition of an open class: its rules, its stored state and its laptops.
type HostedCompetition struct {
	*classfile.Competition
	class *Class
	hub   *live.Hub
	state atomic.Pointer[snapshot]
	// attempts holds a *roundAttempt for the number of each round that is being played.
	attempts sync.Map
}

// A snapshot is a competition as it is stored. It never changes, but is replaced.
type snapshot struct {
	classdb.Competition
	// submissions are the oldest first, and rounds are in order of number.
	submissions []classdb.Submission
	rounds      []classdb.Round
}

// A roundAttempt is one attempt to play a round to its end.
type roundAttempt struct {
	stop        context.CancelFunc
	provisional atomic.Pointer[classdb.Result]
}

func (c *Class) openCompetition(rules *classfile.Competition) (*HostedCompetition, error) {
	rounds, err := c.db.Rounds(rules.Name)
	if err != nil {
		return nil, err
	}
	comp := &HostedCompetition{Competition: rules, class: c}
	comp.state.Store(&snapshot{rounds: rounds})
	if err := comp.reload(); err != nil {
		return nil, err
	}
	s := comp.state.Load()
	if was := s.Family; was != rules.Family && (len(s.submissions) > 0 || len(s.rounds) > 1) {
		return nil, input.Place{Source: filepath.Join(c.file.Folder, classfile.Name)}.Errorf(
			"the competition %s has been played with the family %s; change that back, or give the new one another name", rules.Name, was)
	}
	if comp.hub, err = live.NewHub(c.options.Catalog, rules); err != nil {
		return nil, err
	}
	if len(s.rounds) > 0 && s.Family == rules.Family {
		return comp, nil
	}
	return comp, comp.change(func(s *snapshot, change *classdb.Change) error {
		first := comp.newRound(classfile.Practice, practice)
		first.State = classdb.Done
		change.Rounds = []classdb.Round{first}
		s.edit(change).Family = rules.Family
		return nil
	})
}

// change stores what decide makes of the present state, which nothing alters meanwhile.
func (comp *HostedCompetition) change(decide func(*snapshot, *classdb.Change) error) error {
	comp.class.changing.Lock()
	defer comp.class.changing.Unlock()
	var change classdb.Change
	if err := decide(comp.state.Load(), &change); err != nil || change.Competition == nil && change.Submission == nil && change.Rounds == nil {
		return err
	}
	if err := comp.class.db.Store(change); err != nil {
		return err
	}
	comp.publish(change)
	return nil
}

// publish brings the state into line with a change that is stored.
func (comp *HostedCompetition) publish(change classdb.Change) {
	s := *comp.state.Load()
	if change.Competition != nil {
		s.Competition = *change.Competition
	}
	if change.Submission != nil {
		i, _ := s.find(change.Submission.ID)
		s.submissions = put(s.submissions, i, *change.Submission)
	}
	for _, r := range change.Rounds {
		s.rounds = put(s.rounds, int(r.Number), r)
	}
	comp.state.Store(&s)
	comp.class.notifyChanged()
}

// reload reads all of the state but its rounds, which no roster changes.
func (comp *HostedCompetition) reload() (err error) {
	s := *comp.state.Load()
	if s.Competition, err = comp.class.db.Competition(comp.Name, comp.Family); err != nil {
		return err
	}
	if s.submissions, err = comp.class.db.Submissions(comp.Name); err != nil {
		return err
	}
	comp.state.Store(&s)
	return nil
}

// put returns a copy of a list with one item replaced, or added at its end.
func put[T any](list []T, i int, item T) []T {
	return slices.Concat(list[:i], []T{item}, list[min(i+1, len(list)):])
}

// edit adds a copy of the competition to a change, and returns that.
func (s *snapshot) edit(change *classdb.Change) *classdb.Competition {
	if change.Competition == nil {
		change.Competition = new(s.Competition)
		change.Competition.Disqualified = maps.Clone(s.Disqualified)
	}
	return change.Competition
}

func (s *snapshot) find(submission int64) (int, bool) {
	return slices.BinarySearchFunc(s.submissions, submission, func(one classdb.Submission, id int64) int { return cmp.Compare(one.ID, id) })
}

func (s *snapshot) round(number int64) (classdb.Round, error) {
	if number < 0 || number >= int64(len(s.rounds)) {
		return classdb.Round{}, notFound("%s has no round %d; its last is %d", s.Name, number, len(s.rounds)-1)
	}
	return s.rounds[number], nil
}

// lastFinal returns the last final that was not cancelled.
func (s *snapshot) lastFinal() (classdb.Round, bool) {
	for _, r := range slices.Backward(s.rounds) {
		if r.Kind == classfile.Final && r.State != classdb.Cancelled {
			return r, true
		}
	}
	return classdb.Round{}, false
}

func (s *snapshot) lastSubmission() int64 {
	if len(s.submissions) == 0 {
		return 0
	}
	return s.submissions[len(s.submissions)-1].ID
}

// current returns each member's last submission, up to a cutoff, that was accepted.
func (s *snapshot) current(cutoff int64) map[int64]*classdb.Submission {
	current := map[int64]*classdb.Submission{}
	for i, one := range s.submissions {
		if one.Accepted && one.ID <= cutoff {
			current[one.Member] = &s.submissions[i]
		}
	}
	return current
}

// currentSubmissions returns the current submissions of the competition's present teams.
func (comp *HostedCompetition) currentSubmissions(s *snapshot) map[int64]*classdb.Submission {
	current, l := s.current(s.lastSubmission()), comp.lineup()
	maps.DeleteFunc(current, func(member int64, _ *classdb.Submission) bool { return !l.has(member) })
	return current
}

func (s *snapshot) disqualified(member int64) bool { return s.reason(member) != nil }

// reason returns nil unless a member is disqualified.
func (s *snapshot) reason(member int64) *string {
	if reason, ok := s.Disqualified[member]; ok {
		return &reason
	}
	return nil
}

func (comp *HostedCompetition) overdue() bool {
	return !comp.Deadline.IsZero() && comp.class.options.Now().After(comp.Deadline)
}

// checkOpen fails if nothing can be handed in.
func (comp *HostedCompetition) checkOpen(s *snapshot) error {
	switch {
	case s.Closed:
		return conflict("the instructor has closed %s to submissions", comp.Name)
	case comp.overdue() && (s.Waived == nil || !s.Waived.Equal(comp.Deadline)):
		return conflict("the deadline of %s was %s", comp.Name, comp.Deadline.Format(time.DateTime+" MST"))
	}
	return nil
}

// SetOpen opens a competition to submissions, even past its deadline, or closes it.
func (comp *HostedCompetition) SetOpen(open bool) (Competition, error) {
	err := comp.change(func(s *snapshot, change *classdb.Change) error {
		s.edit(change).Closed = !open
		if open && comp.overdue() {
			s.edit(change).Waived = new(comp.Deadline.UTC())
		}
		return nil
	})
	return comp.view(asInstructor), err
}

func (comp *HostedCompetition) view(who Caller) Competition {
	s := comp.state.Load()
	view := Competition{
		Name: comp.Name, Title: comp.Title, Family: comp.Family, Summary: comp.Summary, Open: comp.checkOpen(s) == nil,
		Languages: comp.class.options.Code.languages(comp.Offer), Packages: append([]string{}, comp.Offer.Python...),
	}
	view.Packages = append(view.Packages, comp.Offer.JarNames()...)
	if team, err := comp.teamFor(who); err == nil {
		view.Member, view.Disqualified = new(memberView(team)), s.reason(team.Member)
	}
	if final, ok := s.lastFinal(); ok && who.Role == RoleStudent && len(s.Disqualified) > 0 {
		team, _ := comp.teamIn(final, who)
		view.Disqualified = cmp.Or(view.Disqualified, s.reason(team.Member))
	}
	if !comp.Deadline.IsZero() {
		view.Deadline = &comp.Deadline
	}
	for _, r := range slices.Backward(s.rounds) {
		view.Rounds = append(view.Rounds, comp.roundView(r, who))
	}
	return view
}
