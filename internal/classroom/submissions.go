package classroom

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/agon/agon/internal/classroom/classdb"
	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/classroom/runner"
	"github.com/agon/agon/internal/classroom/submission"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/input/jsonapi"
	"github.com/agon/agon/internal/report"
)

// An Upload is what a student sent. Name is "" to take the agent's own.
type Upload struct {
	Name  string
	Files []submission.File
}

// An uploadLimiter keeps each member to one upload at a time, which bounds the server's memory, and to so many an hour.
type uploadLimiter struct {
	mu      sync.Mutex
	sending map[int64]bool
	recent  map[int64][]time.Time
}

func (u *uploadLimiter) begin(member int64, perHour int, now time.Time) (end func(), err error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	recent := slices.DeleteFunc(u.recent[member], func(t time.Time) bool { return now.Sub(t) >= time.Hour })
	u.recent[member] = recent
	switch {
	case u.sending[member]:
		return nil, jsonapi.Refuse(http.StatusTooManyRequests, "another upload of yours or your team's is under way; let it finish")
	case len(recent) >= perHour:
		minutes := int(recent[0].Add(time.Hour).Sub(now)/time.Minute) + 1
		return nil, jsonapi.Refuse(http.StatusTooManyRequests, "you are at the limit of %s an hour; try again in %s", report.Count(perHour, "upload"), report.Count(minutes, "minute"))
	}
	u.sending[member] = true
	u.recent[member] = append(recent, now)
	return func() {
		u.mu.Lock()
		defer u.mu.Unlock()
		delete(u.sending, member)
	}, nil
}

// uploadingTeam returns the team for which a student may hand something in.
func (comp *HostedCompetition) uploadingTeam(who Caller) (classdb.RoundTeam, error) {
	s := comp.state.Load()
	team, err := comp.teamFor(who)
	return team, cmp.Or(err, s.checkEligible(team.Member), comp.checkOpen(s))
}

func (s *snapshot) checkEligible(member int64) error {
	if s.disqualified(member) {
		return forbidden("you are disqualified from %s; ask your instructor", s.Name)
	}
	return nil
}

// Submit stores the next version of a student's team, to be checked. It calls receive only if the team may hand one in.
func (comp *HostedCompetition) Submit(who Caller, receive func(classfile.Uploads) (Upload, error)) (Submission, error) {
	team, err := comp.uploadingTeam(who)
	if err != nil {
		return Submission{}, err
	}
	end, err := comp.class.uploads.begin(team.Member, comp.class.file.Uploads.PerHour, comp.class.now())
	if err != nil {
		return Submission{}, err
	}
	defer end()
	upload, err := receive(comp.class.file.Uploads)
	if err != nil {
		return Submission{}, err
	}
	files, err := submission.Receive(upload.Files, comp.class.file.Uploads)
	if err != nil {
		return Submission{}, err
	}
	agent, verdict, err := comp.inspect(files)
	if err != nil {
		return Submission{}, err
	}
	if verdict == nil && !comp.class.options.Code.takes(agent.Language) {
		verdict = &runner.Verdict{Refusal: "this server has no sandbox, so it runs no code; hand in a machine file, or play live with agon join"}
	}
	s := classdb.Submission{Competition: comp.Name, Language: agent.Language, Pending: verdict == nil, Verdict: verdict}
	s.Agent = cmp.Or(displayName(upload.Name), displayName(agent.Name), displayName(input.Stem(files[0].Path)))
	if err := input.CheckName(s.Agent); err != nil {
		return Submission{}, err
	}
	if err := comp.add(who, &s, files); err != nil {
		return Submission{}, err
	}
	return submissionView(s, nil, who), nil
}

// inspect returns a verdict only if the offer does not cover the files.
func (comp *HostedCompetition) inspect(files submission.Files) (submission.Agent, *runner.Verdict, error) {
	agent, err := files.Inspect(comp.Offer)
	if input.IsBad(err) {
		return agent, &runner.Verdict{Refusal: err.Error()}, nil
	}
	return agent, nil, err
}

// add asks again whose it is and whether it is in time, so that nothing slips in after a final's cutoff.
func (comp *HostedCompetition) add(who Caller, s *classdb.Submission, files submission.Files) error {
	comp.class.changing.Lock()
	defer comp.class.changing.Unlock()
	team, err := comp.uploadingTeam(who)
	if err != nil {
		return err
	}
	s.Member, s.Without, s.Received = team.Member, team.Without, comp.class.now()
	if err := comp.class.db.AddSubmission(s, files); err != nil {
		return err
	}
	comp.publish(classdb.Change{Submission: s})
	return nil
}

func stageOf(s classdb.Submission) Stage {
	switch {
	case s.Pending && s.Problem != "":
		return Held
	case s.Pending:
		return Checking
	case s.Accepted:
		return Accepted
	}
	return Refused
}

// submissionView takes its member's current submission, which may be nil.
func submissionView(s classdb.Submission, current *classdb.Submission, who Caller) Submission {
	view := Submission{
		ID: s.ID, Competition: s.Competition, Member: s.Member, Version: s.Version, Agent: s.Agent, Language: s.Language,
		Received: s.Received, State: stageOf(s), Current: current != nil && current.ID == s.ID, CopyOf: s.CopyOf,
	}
	if !s.Pending {
		view.Verdict = new(*s.Verdict)
		view.Verdict.Scores = append([]runner.Score{}, s.Verdict.Scores...)
	}
	if who.Role == RoleInstructor {
		view.Problem = s.Problem
	}
	return view
}

// Submissions lists a member's submissions, or with 0 all that the caller may see, the newest first.
func (comp *HostedCompetition) Submissions(who Caller, member int64) ([]Submission, error) {
	s, dir, views := comp.state.Load(), comp.class.directory.Load(), []Submission{}
	if member != 0 && !dir.owns(who, member) {
		return nil, forbidden("only the instructor may name another member")
	}
	current := comp.currentSubmissions(s)
	for _, one := range slices.Backward(s.submissions) {
		if dir.canSee(who, one) && (member == 0 || one.Member == member) {
			views = append(views, submissionView(one, current[one.Member], who))
		}
	}
	return views, nil
}

func (c *Class) findSubmission(who Caller, id int64) (*HostedCompetition, classdb.Submission, error) {
	for _, comp := range c.competitions {
		s := comp.state.Load()
		if i, found := s.find(id); found && c.directory.Load().canSee(who, s.submissions[i]) {
			return comp, s.submissions[i], nil
		}
	}
	return nil, classdb.Submission{}, notFound("there is no submission %d that you may see", id)
}

// Submission returns a submission when it is no longer being checked, or as it is when the context ends.
func (c *Class) Submission(ctx context.Context, who Caller, id int64) (Submission, error) {
	comp, one, err := c.findSubmission(who, id)
	if err != nil {
		return Submission{}, err
	}
	var s *snapshot
	c.watch(ctx, func() bool {
		s = comp.state.Load()
		i, _ := s.find(id)
		one = s.submissions[i]
		return stageOf(one) != Checking
	})
	return submissionView(one, comp.currentSubmissions(s)[one.Member], who), nil
}

// Archive returns a submission's files as a zip, with a name for it. A student gets only what was handed in while they were in the team.
func (c *Class) Archive(who Caller, id int64) (name string, zip []byte, err error) {
	_, s, err := c.findSubmission(who, id)
	if err != nil {
		return "", nil, err
	}
	if _, _, err := c.findSubmission(who, original(s)); err != nil {
		return "", nil, forbidden("this version was handed in before you joined the team; ask those who wrote it for the files")
	}
	files, err := c.db.Files(id)
	if err != nil {
		return "", nil, err
	}
	return fmt.Sprintf("%s-%s.zip", s.Competition, entrantOf(&s).Name), files.Zip(), nil
}
