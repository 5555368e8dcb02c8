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
	// The referee or the workers decide which of them run.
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

// take returns the oldest that is due, of machine files or of programs.
func (d *checkQueue) take(c *Class, machines bool) (k *hostedCompetition, next classdb.Submission, found bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, other := range c.competitions {
		all := other.state.Load().submissions
		i := slices.IndexFunc(all, func(s classdb.Submission) bool {
			return s.Pending && (s.Language == classfile.Machine) == machines && !d.busy[s.Member] && (s.Problem == "" || time.Since(d.tried[s.ID]) >= retryEvery)
		})
		if i >= 0 && (!found || all[i].ID < next.ID) {
			k, next, found = other, all[i], true
		}
	}
	if found {
		d.busy[next.Member], d.tried[next.ID] = true, time.Now()
	}
	return k, next, found
}

func (d *checkQueue) release(member int64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.busy, member)
}

// runChecks keeps machine files in a queue of their own, since they take no time and need no worker.
func (c *Class) runChecks(ctx context.Context) {
	d := &checkQueue{busy: map[int64]bool{}, tried: map[int64]time.Time{}}
	var queues sync.WaitGroup
	queues.Go(func() { c.runQueue(ctx, d, true, 1) })
	queues.Go(func() { c.runQueue(ctx, d, false, openChecks) })
	queues.Wait()
}

// runQueue checks up to so many machine files, or programs, at once.
func (c *Class) runQueue(ctx context.Context, d *checkQueue, machines bool, most int64) {
	var checks sync.WaitGroup
	defer checks.Wait()
	var open atomic.Int64
	startDue := func() bool {
		for open.Load() < most && ctx.Err() == nil {
			k, s, found := d.take(c, machines)
			if !found {
				break
			}
			open.Add(1)
			checks.Go(func() {
				c.pauseAfterError(ctx, k.check(ctx, s))
				d.release(s.Member)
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
	if err == nil || ctx.Err() != nil {
		return
	}
	c.note("warning: %v; trying again in %v", err, retryEvery)
	parallel.Sleep(ctx, retryEvery)
}

// check stores a verdict, or else why there is none. It fails only if it cannot store that.
func (k *hostedCompetition) check(ctx context.Context, s classdb.Submission) error {
	var verdict *runner.Verdict
	problem := parallel.Contain(func() (err error) {
		verdict, err = k.runCheck(ctx, s)
		return err
	})
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return k.change(func(now *snapshot, change *classdb.Change) error {
		whose := fmt.Sprintf("%s: version %d from %s", k.Name, s.Version, k.class.directory.Load().name(s.Member))
		change.Submission = &s
		if problem != nil {
			if s.Problem != problem.Error() {
				k.class.note("warning: %s is held, since it could not be checked: %v", whose, problem)
			}
			s.Problem = problem.Error()
			return nil
		}
		was := s.Accepted
		s.Pending, s.Problem, s.Accepted, s.Verdict = false, "", verdict.Refusal == "", verdict
		k.class.note("%s is %s", whose, stageOf(s))
		// To store practice again with all its standings would be most of the work in a large class.
		if k.Automatic && s.Accepted != was && now.rounds[practice].State != classdb.Waiting {
			change.Rounds = []classdb.Round{asWaiting(now.rounds[practice])}
		}
		return nil
	})
}

func (k *hostedCompetition) runCheck(ctx context.Context, s classdb.Submission) (*runner.Verdict, error) {
	files, err := k.class.db.Files(s.ID)
	if err != nil {
		return nil, err
	}
	// The offer may have changed since it came.
	if _, refusal, err := k.inspect(files.Migrated()); refusal != nil || err != nil {
		return refusal, err
	}
	spec, err := k.install(entrantOf(&s))
	if err != nil {
		return nil, err
	}
	verdict, err := k.class.runner.Check(ctx, k.Rules[classfile.Check], spec)
	return &verdict, err
}

// install returns the path of an entrant's submission, which it writes out from the register if need be.
func (k *hostedCompetition) install(e classdb.Entrant) (string, error) {
	files, err := k.class.db.Files(e.Submission)
	if err != nil {
		return "", err
	}
	k.class.installing.Lock()
	defer k.class.installing.Unlock()
	return files.Migrated().Install(k.class.path(agentsFolder, k.Name, e.Name), k.Offer)
}

// Recheck has a submission checked again. It keeps its place until the new verdict.
func (c *Class) Recheck(id int64) (view Submission, err error) {
	instructor := Caller{Role: RoleInstructor}
	k, _, err := c.findSubmission(instructor, id)
	if err != nil {
		return view, err
	}
	err = k.change(func(s *snapshot, change *classdb.Change) error {
		i, _ := s.find(id)
		one := s.submissions[i]
		one.Pending, one.Problem = true, ""
		change.Submission, view = &one, submissionView(one, s.current(s.lastSubmission())[one.Member], instructor)
		return nil
	})
	return view, err
}
