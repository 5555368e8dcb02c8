package classroom

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agon/agon/internal/classroom/classdb"
	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/classroom/runner"
	"github.com/agon/agon/internal/parallel"
)

const (
	// retryEvery is the pause before trying again what failed through the host, which may have been mended.
	retryEvery = time.Minute
	// openChecks bounds the programs that are being checked, each of which has a database open.
	// The runner or the workers decide which of them run.
	openChecks = 100
)

// A checkQueue hands out the submissions that wait for a check.
type checkQueue struct {
	mu sync.Mutex
	// busy holds the members that have one being checked, so that nobody's many versions hold up the rest.
	busy map[int64]bool
	// tried holds when each submission was last taken.
	tried map[int64]time.Time
}

// take returns the oldest submission that is due, among either machine files or programs. comp is nil if there is none.
func (q *checkQueue) take(c *Class, machines bool) (comp *HostedCompetition, next classdb.Submission) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, other := range c.competitions {
		all := other.state.Load().submissions
		i := slices.IndexFunc(all, func(s classdb.Submission) bool {
			return s.Pending && (s.Language == classfile.Machine) == machines && !q.busy[s.Member] && (s.Problem == "" || time.Since(q.tried[s.ID]) >= retryEvery)
		})
		if i >= 0 && (comp == nil || all[i].ID < next.ID) {
			comp, next = other, all[i]
		}
	}
	if comp != nil {
		q.busy[next.Member], q.tried[next.ID] = true, time.Now()
	}
	return comp, next
}

func (q *checkQueue) release(member int64) {
	q.mu.Lock()
	defer q.mu.Unlock()
	delete(q.busy, member)
}

// runQueue checks up to so many machine files, or programs, at once.
func (c *Class) runQueue(ctx context.Context, q *checkQueue, machines bool, most int64) {
	var checks sync.WaitGroup
	defer checks.Wait()
	var open atomic.Int64
	startDue := func() bool {
		for open.Load() < most && ctx.Err() == nil {
			comp, s := q.take(c, machines)
			if comp == nil {
				break
			}
			open.Add(1)
			checks.Go(func() {
				c.pauseAfterError(ctx, comp.check(ctx, s))
				q.release(s.Member)
				open.Add(-1)
				c.notifyChanged()
			})
		}
		return false
	}
	// A held submission comes due with no change to announce it.
	for ctx.Err() == nil {
		period, end := context.WithTimeout(ctx, retryEvery)
		c.watch(period, startDue)
		end()
	}
}

// pauseAfterError reports that the background could not store its work, and waits before it goes on.
func (c *Class) pauseAfterError(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		c.note("warning: %v; trying again in %v", err, retryEvery)
		parallel.Sleep(ctx, retryEvery)
	}
}

// check stores a verdict, or else why there is none. It fails only if it cannot store that.
func (comp *HostedCompetition) check(ctx context.Context, s classdb.Submission) error {
	var verdict *runner.Verdict
	problem := parallel.Contain(func() (err error) {
		verdict, err = comp.runCheck(ctx, s)
		return err
	})
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return comp.change(func(now *snapshot, change *classdb.Change) error {
		whose := fmt.Sprintf("%s: version %d from %s", comp.Name, s.Version, comp.class.directory.Load().name(s.Member))
		change.Submission = &s
		if problem != nil {
			if s.Problem != problem.Error() {
				comp.class.note("warning: %s is held, since it could not be checked: %v", whose, problem)
			}
			s.Problem = problem.Error()
			return nil
		}
		was := s.Accepted
		s.Pending, s.Problem = false, ""
		s.Accepted, s.Verdict = verdict.Refusal == "", verdict
		comp.class.note("%s is %s", whose, stageOf(s))
		// To store practice again with all its standings would be most of the work in a large class.
		if comp.Automatic && s.Accepted != was && now.rounds[practice].State != classdb.Waiting {
			change.Rounds = []classdb.Round{asWaiting(now.rounds[practice])}
		}
		return nil
	})
}

func (comp *HostedCompetition) runCheck(ctx context.Context, s classdb.Submission) (*runner.Verdict, error) {
	files, err := comp.class.db.Files(s.ID)
	if err != nil {
		return nil, err
	}
	// The offer may have changed since it came.
	if _, refusal, err := comp.inspect(files.Migrated()); refusal != nil || err != nil {
		return refusal, err
	}
	spec, err := comp.install(entrantOf(&s))
	if err != nil {
		return nil, err
	}
	verdict, err := comp.class.runner.Check(ctx, comp.Rules[classfile.Check], spec)
	return &verdict, err
}

// install returns the path of an entrant's submission, which it writes out from the database if need be.
func (comp *HostedCompetition) install(e classdb.Entrant) (string, error) {
	files, err := comp.class.db.Files(e.Submission)
	if err != nil {
		return "", err
	}
	comp.class.installing.Lock()
	defer comp.class.installing.Unlock()
	return files.Migrated().Install(comp.class.path(agentsFolder, comp.Name, e.Name), comp.Offer)
}

// Recheck has a submission checked again. It keeps its place until the new verdict.
func (c *Class) Recheck(id int64) (view Submission, err error) {
	comp, _, err := c.findSubmission(asInstructor, id)
	if err != nil {
		return view, err
	}
	err = comp.change(func(s *snapshot, change *classdb.Change) error {
		i, _ := s.find(id)
		one := s.submissions[i]
		one.Pending, one.Problem = true, ""
		change.Submission = &one
		view = submissionView(one, s.current(s.lastSubmission())[one.Member], asInstructor)
		return nil
	})
	return view, err
}
