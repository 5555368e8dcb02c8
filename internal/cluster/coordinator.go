package cluster

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/sweep"
)

// leastStay lets every worker that was waiting for a coordinator hear from it, however little is left to do.
const leastStay = 5 * retryEvery

// A Coordinator has workers play a run's jobs.
type Coordinator struct {
	Network Network
	// Lease is how long a worker may be silent, and CheckpointEvery how often its long jobs save their state.
	Lease, CheckpointEvery time.Duration
	// Note hears who comes and goes.
	Note func(string)
	// Ready hears how workers can join, once they can. ca is a file that they need, or "".
	Ready func(url, ca string)
	// Here, if not nil, plays in this process. Its Network is not used.
	Here *Worker
}

// A coordination is one call of Play.
type coordination struct {
	*Coordinator
	*account
	queue  *queue
	refuse func(string)
	// verdict is under the account's lock.
	verdict verdict
}

// Play returns when every job is stored or has failed. If the context ends first,
// it collects the workers' checkpoints, and they wait for the run to be resumed.
func (c *Coordinator) Play(ctx context.Context, run *sweep.Run) error {
	if err := c.play(ctx, run); err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	return nil
}

func (c *Coordinator) play(ctx context.Context, run *sweep.Run) (err error) {
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	o := &coordination{Coordinator: c, refuse: onceEach(c.Note)}
	if o.account, err = newAccount(run, abort, new(sync.Mutex), c.Note); err != nil {
		return err
	}
	k, err := c.Network.Token.keys()
	if err != nil {
		return err
	}
	if c.Network.Listen == "" {
		conn, err := c.Network.dial(ctx, "", c.Note)
		if err != nil {
			return err
		}
		defer conn.Close()
		l := newLine(conn, k)
		if _, err := l.try(ctx, onBeat, envelope{Body: encode(beat{})}, time.Second); err == nil {
			return input.Errorf("another agon run is using this token on %s; give each experiment a token of its own", c.Network.where())
		}
		return o.serve(ctx, l, c.Network.URL, c.Network.CA)
	}
	server, err := embed(&c.Network, k, c.Note)
	if err != nil {
		return err
	}
	defer server.Shutdown()
	defer server.conn.Close()
	return o.serve(ctx, newLine(server.conn, k), server.url, server.ca)
}

func (o *coordination) serve(ctx context.Context, l *line, url, ca string) (err error) {
	if o.queue, err = newQueue(l); err != nil {
		return err
	}
	// Listening comes first, because other runs take a stream with no listener for abandoned.
	d := o.desk(l.keys)
	if err := d.listen(l.conn); err != nil {
		return err
	}
	defer d.close()
	defer o.queue.remove(o.queue.stream())
	if err := o.queue.reset(ctx, o.claimTime(), o.Note); err != nil {
		return err
	}
	began := time.Now()
	if o.run.Left() > 0 {
		o.Ready(url, ca)
	}
	if o.Here != nil {
		// It obeys the coordinator like any other, and tells it of any problem.
		playing, stop := context.WithCancel(context.WithoutCancel(ctx))
		var here sync.WaitGroup
		here.Go(func() { o.Here.work(playing, l, o.run.Build) })
		defer here.Wait()
		defer stop()
	}
	if err = o.dispatch(ctx); err == nil {
		err = o.run.Sync()
	}
	if err != nil {
		o.dismiss(stopping, handBackTime)
		return err
	}
	o.dismiss(finished, min(o.Lease, 2*time.Second))
	pause(ctx, leastStay-time.Since(began))
	return nil
}

// dispatch keeps the queue stocked until nothing is left.
func (o *coordination) dispatch(ctx context.Context) error {
	ticker := time.NewTicker(o.Lease / beatsInLease)
	defer ticker.Stop()
	// A long lease must not put off mending the queue.
	checks := time.NewTicker(min(o.Lease, DefaultLease) / beatsInLease)
	defer checks.Stop()
	warn := onceEach(o.Note)
	for {
		if over, err := o.stock(ctx); over || err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-o.changed:
		case <-ticker.C:
			if conn := o.queue.conn; conn.IsClosed() {
				return closure(conn)
			} else if !conn.IsConnected() { // then the silence is not the workers'
				warn("warning: the connection to NATS is lost; trying again")
			} else {
				o.locked(o.ledger.tick)
			}
		case <-checks.C:
			o.mendQueue(ctx, warn)
		}
	}
}

// claimTime is how long a worker has to claim an offer that it has taken.
func (o *coordination) claimTime() time.Duration { return min(o.Lease, DefaultLease) / 2 }

// mendQueue makes the offers again if they do not reach idle workers, as when a server has lost them.
func (o *coordination) mendQueue(ctx context.Context, warn func(string)) {
	o.mu.Lock()
	stuck := o.ledger.checkQueue()
	o.mu.Unlock()
	if !stuck || !o.queue.conn.IsConnected() {
		return
	}
	err := o.queue.reset(ctx, o.claimTime(), warn)
	if err != nil && ctx.Err() == nil {
		warn("warning: " + err.Error())
	}
	o.locked(o.ledger.resend)
}

func (o *coordination) stock(ctx context.Context) (over bool, err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	exhausted := o.run.Left() == 0
	for !exhausted && o.ledger.hungry() {
		t, err := o.run.Next(ctx, o.ledger.threads)
		if err != nil {
			return false, err
		}
		exhausted = len(t.Spans) == 0
		o.ledger.add(t, 0)
	}
	for _, next := range o.ledger.offers() {
		o.queue.put(next)
	}
	return exhausted && o.ledger.idle(), nil
}

// dismiss gives the workers a verdict, and waits for a while for them to leave.
func (o *coordination) dismiss(v verdict, patience time.Duration) {
	o.locked(func() { o.verdict = v })
	o.queue.conn.Publish(o.queue.subject(onNudge), nil)
	ticker, deadline := time.NewTicker(o.Lease/beatsInLease), time.After(patience)
	defer ticker.Stop()
	for {
		attended := false
		o.locked(func() { attended = o.ledger.attended() })
		if !attended {
			return
		}
		select {
		case <-o.changed:
		case <-ticker.C:
			o.locked(o.ledger.tick)
		case <-deadline:
			return
		}
	}
}
