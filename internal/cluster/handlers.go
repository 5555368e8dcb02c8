package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"

	"github.com/agon/agon/internal/report"
)

// newRPCServer returns the server of all the requests that workers make.
func (c *Coordinator) newRPCServer() *rpcServer {
	s := newRPCServer(c.client.keys)
	handle(s, onJoin, c.join)
	handle(s, onHeartbeat, c.heartbeat)
	handle(s, onLeave, c.leave)
	handle(s, onRefuse, c.refuse)
	handle(s, onFile, c.file)
	handle(s, onClaim, c.claim)
	handle(s, onCheckpoint, c.checkpoint)
	handle(s, onReport, c.report)
	return s
}

func (c *Coordinator) join(request joinRequest) (joinReply, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	reply := joinReply{
		Build: c.build, Status: c.status, Coordinator: c.id,
		Lease: c.Lease, CheckpointEvery: c.CheckpointEvery, Experiment: c.experiment, Python: c.Python,
	}
	if request.Build.ID != c.build.ID {
		c.warn(fmt.Sprintf("warning: refused worker %s: %s", request.Name, buildMismatch(request.Build, c.build)))
		return reply, nil
	}
	if !request.Sandbox && c.servesClass() {
		c.warn(fmt.Sprintf("warning: worker %s has --unsafe-no-sandbox, so agents there can read each other's files and its token", request.Name))
	}
	if c.status == working {
		reply.Worker = rand.Text()
		c.members[reply.Worker] = &member{joinRequest: request, refusals: map[*coordinatorRun]string{}}
	}
	return reply, nil
}

func (c *Coordinator) heartbeat(h heartbeat) (heartbeatReply, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	reply := heartbeatReply{Status: c.status}
	m := c.members[h.Worker]
	if m == nil {
		if c.status != finished {
			reply.Status = unknownWorker
		}
		return reply, nil
	}
	if h.Number > m.heartbeats {
		isFirst, wasOverdue := m.heartbeats == 0, m.overdue()
		m.heartbeats = h.Number
		m.silence = 0
		if isFirst {
			c.Note(fmt.Sprintf("Worker %s joined with %s; %s", m.Name, report.Count(m.Threads, "thread"), c.describeThreads()))
		}
		if isFirst || wasOverdue {
			c.reschedule()
		}
	}
	for _, r := range c.runs {
		if m.plays(r) {
			reply.Runs = append(reply.Runs, r.info)
		}
	}
	return reply, nil
}

func (c *Coordinator) leave(request leaveRequest) (bool, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	m := c.members[request.Worker]
	c.removeMember(request.Worker, "")
	c.reschedule()
	switch {
	case request.Problem != "":
		c.warn(fmt.Sprintf("warning: worker %s cannot play, and left: %s", request.Name, request.Problem))
	case m == nil || m.heartbeats == 0:
	case c.status != working || c.life.Err() != nil:
		c.Note(fmt.Sprintf("Worker %s played %s", m.Name, report.Count(m.jobs, "job")))
	default:
		c.Note(fmt.Sprintf("Worker %s left after %s; %s", m.Name, report.Count(m.jobs, "job"), c.describeThreads()))
	}
	return true, nil
}

func (c *Coordinator) refuse(request refusal) (bool, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	m, r := c.members[request.Worker], c.findRun(request.Run)
	if m == nil || r == nil {
		return false, nil
	}
	c.warn(fmt.Sprintf("warning: worker %s cannot play some games: %s", m.Name, request.Reason))
	m.refusals[r] = "worker " + m.Name + " said: " + request.Reason
	c.takeBack(r, request.Worker, "")
	c.reschedule()
	return true, nil
}

func (c *Coordinator) claim(request claim) (claimReply, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	m, r := c.members[request.Worker], c.findRun(request.Run)
	if m == nil || r == nil || !m.plays(r) || c.status != working {
		return claimReply{Declined: true}, nil
	}
	t := r.leases.lease(request)
	if t == nil {
		return claimReply{}, nil
	}
	r.changed.send()
	reply := claimReply{Task: t.work, ReportEach: t.reportEach, Alone: t.alone}
	for _, span := range t.work.Spans {
		for _, repeat := range r.sweep.Checkpointed(span) {
			reply.Checkpointed = append(reply.Checkpointed, jobID{span.Lane, repeat})
		}
	}
	return reply, nil
}

// findRun returns nil for a run that is over. The caller holds the lock.
func (c *Coordinator) findRun(number int) *coordinatorRun {
	if i := slices.IndexFunc(c.runs, func(r *coordinatorRun) bool { return r.info.Number == number }); i >= 0 {
		return c.runs[i]
	}
	return nil
}

// use returns a claim's run, or nil if that is over, and its task, or nil if the claim does not hold
// it. The run's database then stays open until the caller calls done.
func (c *Coordinator) use(cl claim) (r *coordinatorRun, t *task, done func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if r = c.findRun(cl.Run); r == nil {
		return nil, nil, func() {}
	}
	r.requests.Add(1)
	return r, r.leases.held(cl), r.requests.Done
}

var errNoFile = errors.New("no run has that file")

// file does not answer for a run that is over. The worker learns of that at its next heartbeat.
func (c *Coordinator) file(request fileRequest) ([]byte, error) {
	r, _, done := c.use(claim{Run: request.Run})
	defer done()
	if r == nil {
		return nil, errNoFile
	}
	if request.Hash == r.info.Definition {
		return r.definition, nil
	}
	if !r.sweep.Definition.HasFile(request.Hash) {
		return nil, errNoFile
	}
	data, err := r.sweep.Blob(context.Background(), request.Hash)
	return data, r.abortOn(err)
}

// checkpoint gives one only to the task's holder, since a lane's number means something else in another run.
func (c *Coordinator) checkpoint(request checkpointRequest) ([]byte, error) {
	r, t, done := c.use(request.Claim)
	defer done()
	if t == nil {
		return nil, nil
	}
	data, err := r.sweep.Checkpoint(request.Job.Lane, request.Job.Repeat)
	return data, r.abortOn(err)
}

// report refuses the work of a worker whose lease ran out: if it was frozen, its agents' clocks were wrong.
func (c *Coordinator) report(update taskReport) (accepted bool, _ error) {
	r, t, done := c.use(update.Claim)
	defer done()
	if t != nil {
		t.storing.Lock()
		defer t.storing.Unlock()
	}
	c.mu.Lock()
	m := c.members[update.Claim.Worker]
	isNew := m != nil && t != nil && r.leases.awaits(update) != nil
	c.mu.Unlock()
	if !isNew {
		return m != nil, nil // a known worker is repeating itself
	}
	var played int64
	for _, j := range update.Jobs {
		if j.Record == nil {
			continue // the lease table decides whether a job has failed for good
		}
		if r.abortOn(r.sweep.Put(j)) != nil {
			return false, nil
		}
		played++
	}
	if saved := update.Checkpoint; saved != nil && r.abortOn(r.sweep.SetCheckpoint(saved.Job.Lane, saved.Job.Repeat, saved.Data)) != nil {
		return false, nil
	}
	r.sweep.Timed(t.work, update.Seconds)
	c.locked(func() {
		m.jobs += played
		r.leases.record(update, m.Name)
	})
	r.changed.send()
	return true, nil
}
