package cluster

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/sweep"
)

// A session is a worker's time with one coordinator, from joining until its lease ends or it leaves.
type session struct {
	*Worker
	joined joinReply
	// warn says each thing once, since a class may have hundreds of runs in a minute.
	warn func(string)
	// sharedThreads are held by games and compilers alike. Runs take turns, since the first to ask is served first.
	sharedThreads *semaphore.Weighted
	// exclusive is read-locked by each task, and locked by one that must be played alone.
	exclusive sync.RWMutex
	// hostChecked says that checkHost has found nothing wrong.
	hostChecked atomic.Bool
	// stop ends the playing, and gives the reason.
	stop context.CancelCauseFunc
	// reporting outlasts the playing, so that checkpoints and last results can be sent.
	reporting context.Context
}

func newSession(w *Worker, joined joinReply) *session {
	return &session{Worker: w, joined: joined, warn: sweep.OnceEach(w.Note), sharedThreads: semaphore.NewWeighted(int64(w.Runtime.Threads))}
}

func (s *session) inClass() bool { return s.joined.Experiment == "" }

// serve plays until the coordinator or the context ends the session, or this computer cannot go on. It returns the reason.
func (s *session) serve(ctx context.Context) error {
	if threads := report.Count(s.Runtime.Threads, "thread"); s.inClass() {
		s.Note(fmt.Sprintf("Joined as %s, to play on %s until it is stopped", s.Name, threads))
	} else {
		s.Note(fmt.Sprintf("Joined as %s, to play %s on %s", s.Name, input.Line(s.joined.Experiment), threads))
	}
	playing, stop := context.WithCancelCause(ctx)
	reporting, stopReporting := context.WithCancel(context.WithoutCancel(ctx))
	s.stop, s.reporting = stop, reporting
	context.AfterFunc(playing, func() {
		parallel.Sleep(reporting, handBackTime)
		stopReporting()
	})
	lists := make(chan []runInfo)
	var heartbeats sync.WaitGroup
	heartbeats.Go(func() {
		stop(s.sendHeartbeats(playing, lists))
		stopReporting()
	})
	s.playRuns(playing, lists)
	stopReporting()
	heartbeats.Wait()

	reason := context.Cause(playing)
	leave := leaveRequest{Worker: s.joined.Worker, Name: s.Name}
	if ctx.Err() == nil && reason != errFinished && reason != errStopping && reason != errUnknown {
		leave.Problem = reason.Error()
	}
	s.client.tell(onLeave, leave)
	return reason
}

// sendHeartbeats passes on each list of runs, until there is nobody to report to or nothing more to report.
func (s *session) sendHeartbeats(playing context.Context, lists chan<- []runInfo) error {
	missed := false
	for number := int64(1); s.reporting.Err() == nil; number++ {
		due := time.After(heartbeatInterval(s.joined.Lease))
		// Even with a short lease, a slow reply must be heard.
		ctx, cancel := context.WithTimeout(s.reporting, 2*max(s.joined.Lease, DefaultLease)/heartbeatsInLease)
		reply, err := ask[heartbeatReply](ctx, s.client, onHeartbeat, heartbeat{s.joined.Worker, number})
		cancel()
		if err == nil {
			s.heard = time.Now()
			switch reply.Status {
			case unknownWorker:
				return errUnknown
			case stopping:
				s.stop(errStopping)
			case finished:
				s.stop(errFinished)
			}
			select {
			case lists <- reply.Runs:
			case <-playing.Done():
			}
		}
		switch {
		case err == nil:
		case playing.Err() != nil:
			if missed || !s.client.conn.IsConnected() {
				return err
			}
		case s.client.conn.IsClosed():
			return whyClosed(s.client.conn)
		case !missed:
			s.Note("The coordinator does not answer; waiting for it")
		case s.Wait > 0 && time.Since(s.heard) > s.Wait:
			return s.waitError()
		}
		missed = err != nil
		select {
		case <-due:
		case <-s.wake:
		case <-s.reporting.Done():
		}
	}
	return nil
}

// playRuns starts each run that is new in a list, and cancels each that is missing from it.
// It returns when the context and all the runs have ended.
func (s *session) playRuns(ctx context.Context, lists <-chan []runInfo) {
	var running sync.WaitGroup
	defer running.Wait()
	cancels := map[runInfo]context.CancelFunc{}
	for {
		var list []runInfo
		select {
		case list = <-lists:
		case <-ctx.Done():
			return
		}
		for info, cancel := range cancels {
			if !slices.Contains(list, info) {
				cancel()
				delete(cancels, info)
			}
		}
		for _, info := range list {
			if cancels[info] == nil {
				runCtx, cancel := context.WithCancel(ctx)
				cancels[info] = cancel
				running.Go(func() { s.playRun(runCtx, info) })
			}
		}
	}
}

// playRun plays a run until its context ends. If this computer cannot, it refuses that run of a class, and leaves an experiment.
func (s *session) playRun(ctx context.Context, info runInfo) {
	r := &workerRun{session: s, info: info, threads: s.sharedThreads}
	switch err := r.play(ctx); {
	case ctx.Err() != nil:
	case s.inClass():
		s.warn("warning: this worker cannot play some games, and goes on with the others: " + err.Error())
		ask[bool](ctx, s.client, onRefuse, refusal{s.joined.Worker, info.Number, err.Error()})
	default:
		s.stop(err)
	}
}
