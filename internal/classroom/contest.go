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

	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/classroom/live"
	"github.com/agon/agon/internal/classroom/register"
	"github.com/agon/agon/internal/input"
)

// practice is the number of the round that every competition has.
const practice = 0

// A contest is a competition that is being hosted.
type contest struct {
	*classfile.Competition
	class *Class
	hub   *live.Hub
	state atomic.Pointer[state]
	// sittings holds a *sitting for the number of each round that is being played.
	sittings sync.Map
}

// A state is a competition as it is stored. It never changes, but is replaced.
type state struct {
	register.Competition
	// submissions are the oldest first, and rounds by number.
	submissions []register.Submission
	rounds      []register.Round
}

// A sitting is one attempt to play a round to its end.
type sitting struct {
	stop context.CancelFunc
	// sofar has the provisional standings.
	sofar atomic.Pointer[register.Result]
}

func (c *Class) openContest(rules *classfile.Competition) (_ *contest, err error) {
	k, s := &contest{Competition: rules, class: c}, new(state)
	if s.Competition, err = c.register.Competition(rules.Name, rules.Family); err != nil {
		return nil, err
	}
	if s.submissions, err = c.register.Submissions(rules.Name); err != nil {
		return nil, err
	}
	if s.rounds, err = c.register.Rounds(rules.Name); err != nil {
		return nil, err
	}
	if was := s.Family; was != rules.Family && (len(s.submissions) > 0 || len(s.rounds) > 1) {
		return nil, input.Place{Source: filepath.Join(c.file.Folder, classfile.Name)}.Errorf(
			"the competition %s has been played with the family %s; change that back, or give the new one another name", rules.Name, was)
	}
	if k.hub, err = live.NewHub(c.options.Catalog, rules); err != nil {
		return nil, err
	}
	k.state.Store(s)
	if len(s.rounds) > 0 && s.Family == rules.Family {
		return k, nil
	}
	return k, k.change(func(s *state, change *register.Change) error {
		first := k.newRound(classfile.Practice, practice)
		first.State = register.Done
		change.Rounds, s.edit(change).Family = []register.Round{first}, rules.Family
		return nil
	})
}

// change stores what decide makes of the present state, which nothing alters meanwhile.
func (k *contest) change(decide func(*state, *register.Change) error) error {
	k.class.changing.Lock()
	defer k.class.changing.Unlock()
	var change register.Change
	if err := decide(k.state.Load(), &change); err != nil || change.Competition == nil && change.Submission == nil && change.Rounds == nil {
		return err
	}
	if err := k.class.register.Store(change); err != nil {
		return err
	}
	k.publish(change)
	return nil
}

// publish brings the state into line with a change that is stored.
func (k *contest) publish(change register.Change) {
	s := *k.state.Load()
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
	k.state.Store(&s)
	k.class.announce()
}

// reload brings the state into line with what a roster has stored for its new teams.
func (k *contest) reload() (err error) {
	s := *k.state.Load()
	if s.Competition, err = k.class.register.Competition(k.Name, k.Family); err != nil {
		return err
	}
	if s.submissions, err = k.class.register.Submissions(k.Name); err != nil {
		return err
	}
	k.state.Store(&s)
	return nil
}

// put returns a copy of a list with one item replaced, or added at its end.
func put[T any](list []T, i int, item T) []T {
	return slices.Concat(list[:i], []T{item}, list[min(i+1, len(list)):])
}

// edit adds a copy of the competition to a change, and returns that.
func (s *state) edit(change *register.Change) *register.Competition {
	if change.Competition == nil {
		change.Competition = new(s.Competition)
		change.Competition.Disqualified = maps.Clone(s.Disqualified)
	}
	return change.Competition
}

func (s *state) find(submission int64) (int, bool) {
	return slices.BinarySearchFunc(s.submissions, submission, func(one register.Submission, id int64) int { return cmp.Compare(one.ID, id) })
}

func (s *state) round(number int64) (register.Round, error) {
	if number < 0 || number >= int64(len(s.rounds)) {
		return register.Round{}, refuse(NotFound, "%s has no round %d; its last is %d", s.Name, number, len(s.rounds)-1)
	}
	return s.rounds[number], nil
}

// lastFinal returns the last that was not cancelled.
func (s *state) lastFinal() (register.Round, bool) {
	for _, r := range slices.Backward(s.rounds) {
		if r.Kind == classfile.Final && r.State != register.Cancelled {
			return r, true
		}
	}
	return register.Round{}, false
}

func (s *state) lastSubmission() int64 {
	if len(s.submissions) == 0 {
		return 0
	}
	return s.submissions[len(s.submissions)-1].ID
}

// current returns each member's last submission, up to a cutoff, that was accepted.
func (s *state) current(cutoff int64) map[int64]*register.Submission {
	current := map[int64]*register.Submission{}
	for i, one := range s.submissions {
		if one.Accepted && one.ID <= cutoff {
			current[one.Member] = &s.submissions[i]
		}
	}
	return current
}

// playing returns the current submissions of the competition's present teams.
func (k *contest) playing(s *state) map[int64]*register.Submission {
	current, l := s.current(s.lastSubmission()), k.lineup()
	maps.DeleteFunc(current, func(member int64, _ *register.Submission) bool { return !l.has(member) })
	return current
}

func (s *state) disqualified(member int64) bool { return s.reason(member) != nil }

// reason returns nil unless a member is disqualified.
func (s *state) reason(member int64) *string {
	if reason, ok := s.Disqualified[member]; ok {
		return &reason
	}
	return nil
}

func (k *contest) overdue() bool {
	return !k.Deadline.IsZero() && k.class.options.Now().After(k.Deadline)
}

// closure says why nothing can be handed in, or is nil.
func (k *contest) closure(s *state) error {
	switch {
	case s.Closed:
		return refuse(Untimely, "the instructor has closed %s to submissions", k.Name)
	case k.overdue() && (s.Waived == nil || !s.Waived.Equal(k.Deadline)):
		return refuse(Untimely, "the deadline of %s was %s", k.Name, k.Deadline.Format(time.DateTime+" MST"))
	}
	return nil
}

// SetOpen opens a competition to submissions, even past its deadline, or closes it.
func (c *Class) SetOpen(competition string, open bool) (Competition, error) {
	k, err := c.contest(competition)
	if err != nil {
		return Competition{}, err
	}
	err = k.change(func(s *state, change *register.Change) error {
		s.edit(change).Closed = !open
		if open && k.overdue() {
			s.edit(change).Waived = new(k.Deadline.UTC())
		}
		return nil
	})
	return k.view(Caller{Role: Instructor}), err
}

func (k *contest) view(who Caller) Competition {
	s := k.state.Load()
	view := Competition{
		Name: k.Name, Title: k.Title, Family: k.Family, Summary: k.Summary, Open: k.closure(s) == nil,
		Languages: k.class.options.Code.languages(k.Offer), Packages: append([]string{}, k.Offer.Python...),
	}
	if team, err := k.teamFor(who); err == nil {
		view.Member, view.Disqualified = new(memberView(team)), s.reason(team.Member)
	}
	if final, ok := s.lastFinal(); ok && who.Role == Pupil && len(s.Disqualified) > 0 {
		team, _ := k.teamIn(final, who)
		view.Disqualified = cmp.Or(view.Disqualified, s.reason(team.Member))
	}
	for _, jar := range k.Offer.Jars {
		view.Packages = append(view.Packages, filepath.Base(jar))
	}
	if !k.Deadline.IsZero() {
		view.Deadline = &k.Deadline
	}
	for _, r := range slices.Backward(s.rounds) {
		view.Rounds = append(view.Rounds, k.roundView(r, who))
	}
	return view
}
