package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/internal/sweep/store"
)

// reportEvery bounds the finished work that dies with a worker.
const reportEvery = 250 * time.Millisecond

// A shift is a worker's time under one lease.
type shift struct {
	*Worker
	line      *line
	admission admission
	nudge     bell
	ready     atomic.Bool
	// floor is shared by tasks, except one that must be played alone.
	floor sync.RWMutex
	// reporting outlasts the playing, so that checkpoints and last results can be sent.
	reporting context.Context
}

// serve plays until the coordinator has a verdict, the context ends, or this machine cannot go on.
func (s *shift) serve(ctx context.Context) (v verdict, err error) {
	nudges, err := s.line.conn.Subscribe(s.line.subject(onNudge), func(*nats.Msg) { s.nudge.ring() })
	if err != nil {
		return v, closure(s.line.conn)
	}
	defer nudges.Unsubscribe()
	playing, stop := context.WithCancel(ctx)
	defer stop()
	reporting, hangUp := context.WithCancel(context.WithoutCancel(ctx))
	defer hangUp()
	s.reporting = reporting
	context.AfterFunc(playing, func() { pause(reporting, handBackTime); hangUp() })
	var heart sync.WaitGroup
	heart.Go(func() {
		defer hangUp()
		defer stop()
		v, err = s.pulse(playing, stop)
	})
	play := s.play
	if s.admission.Pool {
		play = newRota(s).play
	}
	problem := play(playing)
	if playing.Err() != nil {
		problem = nil
	}
	hangUp()
	heart.Wait()
	if problem != nil {
		s.line.tell(onLeave, departure{s.admission.Worker, problem.Error()})
		return v, problem
	}
	s.line.tell(onLeave, departure{Worker: s.admission.Worker})
	return v, err
}

// pulse sends heartbeats until there is nobody to report to, or nothing more to report.
func (s *shift) pulse(playing context.Context, stop func()) (v verdict, _ error) {
	every, missed := s.admission.Lease/beatsInLease, false
	for number := int64(1); s.reporting.Err() == nil; number++ {
		b, next := beat{Worker: s.admission.Worker, Number: number}, time.After(every)
		if s.ready.Load() {
			b.Threads = s.Runtime.Threads
		}
		brief, cancel := context.WithTimeout(s.reporting, 2*every)
		heard, err := ask[verdict](brief, s.line, onBeat, b)
		cancel()
		switch {
		case err == nil && (heard == stranger || heard == finished):
			s.heard = time.Now()
			return heard, nil
		case err == nil:
			v, s.heard, missed = heard, time.Now(), false
			if v == stopping {
				stop()
			}
		case playing.Err() != nil:
			if missed || !s.line.conn.IsConnected() {
				return v, nil
			}
			missed = true
		case s.line.conn.IsClosed():
			return v, closure(s.line.conn)
		case s.Wait > 0 && time.Since(s.heard) > s.Wait && missed:
			return v, s.deserted()
		case !missed:
			missed = true
			s.Note("The coordinator does not answer; waiting for it")
		}
		select {
		case <-next:
		case <-s.nudge:
		case <-s.reporting.Done():
		}
	}
	return v, nil
}

// play takes an offer for each free thread and no more, so that no task waits here while another worker idles.
func (s *shift) play(ctx context.Context) error {
	if err := s.prepare(ctx, s.line, s.admission); err != nil {
		return err
	}
	s.study.Sandbox = s.Sandbox
	bench := sweep.NewExecutor(s.study, s.Runtime, sweep.ExecutorOptions{CheckpointEvery: s.admission.CheckpointEvery})
	q, err := newQueue(s.line)
	if err != nil {
		return err
	}
	s.ready.Store(true)
	s.nudge.ring()
	tasks, ctx := errgroup.WithContext(ctx)
	threads, offers := semaphore.NewWeighted(int64(s.Runtime.Threads)), &taker{queue: q}
	for threads.Acquire(ctx, 1) == nil {
		free := 1
		for threads.TryAcquire(1) {
			free++
		}
		err := offers.take(ctx, free, func(o offer, m jetstream.Msg) {
			free--
			tasks.Go(func() error {
				defer threads.Release(1)
				return s.attempt(ctx, bench, o, m)
			})
		})
		threads.Release(int64(free))
		if err != nil { // the coordinator mends the queue
			pause(ctx, retryEvery)
		}
	}
	return tasks.Wait()
}

// attempt claims a task and plays it. An error means that this machine cannot go on.
func (s *shift) attempt(ctx context.Context, bench *sweep.Executor, o offer, m jetstream.Msg) error {
	if !o.Alone {
		s.floor.RLock()
		defer s.floor.RUnlock()
	}
	c := claim{Worker: s.admission.Worker, Ticket: rand.Text(), Task: o.ID}
	g, err := ask[grant](ctx, s.line, onClaim, c)
	if err != nil || g.Verdict != carryOn {
		m.Nak()
		s.nudge.ring()
		pause(ctx, retryEvery)
		return nil
	}
	m.Ack()
	if !g.Granted {
		return nil
	}
	o.Task = g.Task
	return s.perform(ctx, bench, assignment{Claim: c, Offer: o, Checkpointed: g.Checkpointed})
}

// perform plays a task and reports on it. The caller shares the floor, unless the task is to be played alone.
func (s *shift) perform(ctx context.Context, bench *sweep.Executor, a assignment) error {
	out := &outbox{shift: s, careful: a.Offer.Careful, checkpointed: a.Checkpointed, bulletin: bulletin{Claim: a.Claim}, sent: time.Now()}
	if a.Offer.Alone {
		s.floor.Lock()
		defer s.floor.Unlock()
		if ctx.Err() != nil || out.send() != nil { // which tells the coordinator that the job has begun
			return nil
		}
	}
	seconds, err := bench.Play(ctx, a.Offer.Task, out)
	out.Seconds, out.Done = seconds, err == nil
	if ctx.Err() != nil || out.cut {
		err = nil
	} else if err != nil {
		out.Problem = err.Error()
	}
	if !out.cut {
		out.send()
	}
	return err
}

// An outbox is the [sweep.Sink] of one task. It gathers small jobs into one bulletin.
type outbox struct {
	shift        *shift
	careful      bool
	checkpointed []job
	bulletin
	bytes int
	sent  time.Time
	// cut says that the task is no longer this worker's.
	cut bool
}

var errWithdrawn = errors.New("the task was withdrawn")

func (o *outbox) Put(j store.Job) error {
	o.Jobs, o.bytes = append(o.Jobs, j), o.bytes+32+len(j.Record)
	for _, data := range j.Files {
		o.bytes += len(data)
	}
	if o.careful || o.bytes > o.shift.line.partSize*3/4 || time.Since(o.sent) > reportEvery {
		return o.send()
	}
	return nil
}

func (o *outbox) Checkpoint(lane, repeat int64) ([]byte, error) {
	if !slices.Contains(o.checkpointed, job{lane, repeat}) {
		return nil, nil
	}
	data, err := ask[[]byte](o.shift.reporting, o.shift.line, onCheckpoint, wanted{o.Claim, job{lane, repeat}})
	o.cut = err != nil
	if len(data) == 0 {
		return nil, err
	}
	return data, nil
}

func (o *outbox) SetCheckpoint(lane, repeat int64, data []byte) error {
	o.bulletin.Checkpoint = &checkpoint{job{lane, repeat}, data}
	return o.send()
}

func (o *outbox) send() error {
	o.Number++
	if accepted, _ := ask[bool](o.shift.reporting, o.shift.line, onReport, o.bulletin); !accepted {
		o.cut = true
		o.shift.nudge.ring()
		return errWithdrawn
	}
	for _, j := range o.Jobs {
		if j.Record != nil {
			o.shift.played.Add(1)
		}
	}
	o.Jobs, o.bulletin.Checkpoint, o.bytes, o.sent = nil, nil, 0, time.Now()
	return nil
}
