package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/internal/sweep/store"
)

var (
	// ErrRefused is behind the error of a run that none of the workers can play.
	ErrRefused = errors.New("no worker can play this")
	// ErrClosed ends a run whose coordinator is not open.
	ErrClosed = errors.New("the coordinator of the workers is closed")
)

// leastTimeOpen lets every worker that was waiting for a coordinator hear from it, however little is left to do.
const leastTimeOpen = 5 * retryEvery

// A Coordinator shares workers among runs, and stores what they play. Set its
// exported fields, and call Open or PlayOnly once. It is safe for concurrent use.
type Coordinator struct {
	Network Network
	// Lease is how long a worker may be silent, and CheckpointEvery how often long jobs save their state. 0 is the default.
	Lease, CheckpointEvery time.Duration
	// Note hears who comes and goes.
	Note func(string)
	// Here, if not nil, plays in this process. Its Network, Wait and Note are not used.
	Here *Worker
	// Python lists the packages that agents may import. A worker that lacks one does not join.
	Python []string

	id    string
	build store.Build
	// experiment names the run of PlayOnly. It is "" for a class.
	experiment string
	warn       func(string)
	client     *rpcClient
	queue      *queue
	// cleanups undo the steps of Open.
	cleanups []func()

	// mu guards the fields below, and the state of every member and run.
	mu sync.Mutex
	// life is nil before Open, and ends at Close.
	life    context.Context
	status  status
	members map[string]*member
	// runs are in the order in which they came, and lastRun is the newest one's number.
	runs    []*coordinatorRun
	lastRun int
}

// Open lets workers join at url. ca is a file that they need, or "". The caller must call Close, even after an error.
func (c *Coordinator) Open(ctx context.Context) (url, ca string, err error) {
	c.id = rand.Text()
	c.Lease = cmp.Or(c.Lease, DefaultLease)
	c.warn = sweep.OnceEach(c.Note)
	if c.build, err = sweep.ThisBuild(); err != nil {
		return "", "", err
	}
	if url, ca, err = c.connect(ctx); err != nil {
		return "", "", err
	}
	life, end := context.WithCancelCause(context.WithoutCancel(ctx))
	c.locked(func() {
		c.life = life
		c.members = map[string]*member{}
	})
	// Listening comes before the stream is made, because others take a stream with no listener for abandoned.
	server := c.newRPCServer()
	var background sync.WaitGroup
	c.cleanups = append(c.cleanups, func() {
		end(ErrClosed)
		background.Wait()
		c.queue.remove(c.queue.stream())
		server.close()
		c.locked(func() { clear(c.members) })
	})
	if err := server.listen(c.client.conn); err != nil {
		return "", "", err
	}
	background.Go(func() { end(c.runClock(life)) })
	if c.Here != nil {
		c.Here.Wait = 0
		c.Here.Note = func(string) {} // it tells the coordinator of any problem
		background.Go(func() { c.Here.work(life, c.client, c.build) })
	}
	return url, ca, nil
}

// connect starts a NATS server, or reaches an existing one.
func (c *Coordinator) connect(ctx context.Context) (url, ca string, err error) {
	k, err := c.Network.Token.keys()
	if err != nil {
		return "", "", err
	}
	var conn *nats.Conn
	if c.Network.Listen != "" {
		server, err := embed(&c.Network, k, c.Note)
		if err != nil {
			return "", "", err
		}
		c.cleanups = append(c.cleanups, server.Shutdown)
		conn, url, ca = server.conn, server.url, server.ca
	} else {
		if conn, err = c.Network.dial(ctx, "", c.Note); err != nil {
			return "", "", err
		}
		url, ca = c.Network.URL, c.Network.CA
	}
	c.cleanups = append(c.cleanups, conn.Close)
	c.client = newRPCClient(conn, k)
	c.queue = &queue{rpcClient: c.client}
	if c.Network.Listen == "" && c.queue.hasCoordinator(ctx) {
		return "", "", input.Errorf("another agon run is using this token on %s; give each experiment a token of its own", c.Network.where())
	}
	return url, ca, nil
}

// servesClass reports whether runs come and go, as in a class, and not one experiment is played to its end.
func (c *Coordinator) servesClass() bool { return c.experiment == "" }

// Close ends every run. Workers then wait for another coordinator, unless they were told that the experiment is finished.
func (c *Coordinator) Close() {
	for _, cleanup := range slices.Backward(c.cleanups) {
		cleanup()
	}
	c.cleanups = nil
}

// Play returns when every job of a run is stored or has failed. It waits while there is no worker, and fails
// with [ErrRefused] if no worker that is there can play the run. However it ends, it has then let go of the run.
func (c *Coordinator) Play(ctx context.Context, run *sweep.Run) error {
	return c.play(ctx, &coordinatorRun{sweep: run})
}

// Check is like Play, for a small run that someone waits for. One worker plays it beside its other
// work, as soon as it has so many bytes of memory to spare. So slow runs hold up no check.
func (c *Coordinator) Check(ctx context.Context, run *sweep.Run, memory int64) error {
	return c.play(ctx, &coordinatorRun{sweep: run, info: runInfo{Check: true}, memory: memory})
}

func (c *Coordinator) play(ctx context.Context, r *coordinatorRun) error {
	if err := r.sweep.Definition.Portable(); err != nil || r.sweep.Left() == 0 {
		return err
	}
	if err := c.addRun(ctx, r); err != nil {
		return err
	}
	defer c.removeRun(r)
	return c.dispatch(ctx, r)
}

// PlayOnly opens the coordinator for one run, tells the workers when that is finished, and closes. ready hears what
// Open returned. If the context ends first, it collects the workers' checkpoints, and they wait for the run to be resumed.
func (c *Coordinator) PlayOnly(ctx context.Context, run *sweep.Run, ready func(url, ca string)) error {
	c.experiment = cmp.Or(run.Definition.Title, run.Definition.Family+" "+run.Definition.Command)
	defer c.Close()
	url, ca, err := c.Open(ctx)
	if err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	r := &coordinatorRun{sweep: run}
	if err := c.addRun(ctx, r); err != nil {
		return err
	}
	defer c.removeRun(r)
	began := time.Now()
	if run.Left() > 0 {
		ready(url, ca)
	}
	if err := c.dispatch(ctx, r); err != nil {
		c.dismiss(stopping, c.present, handBackTime) // even an overdue worker may bring a checkpoint
		return err
	}
	c.dismiss(finished, c.responsive, DefaultLease)
	parallel.Sleep(ctx, leastTimeOpen-time.Since(began))
	return nil
}

// dismiss tells the workers to stop, and gives those that are awaited some time to leave.
func (c *Coordinator) dismiss(s status, awaited func() []*member, patience time.Duration) {
	c.locked(func() {
		c.status = s
		c.wakeWorkers()
	})
	deadline := time.Now().Add(patience)
	for gone := false; !gone && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
		c.locked(func() { gone = len(awaited()) == 0 })
	}
}

// wakeWorkers waits for no receipt, since the next heartbeat brings the same news. The end of
// the experiment is in the message itself, for a worker that is too slow to ask in time. The caller holds the lock.
func (c *Coordinator) wakeWorkers() {
	id := ""
	if c.status == finished {
		id = c.id
	}
	c.client.publish(onWake, id)
}

// runClock ticks until the context ends, or the connection gives up.
func (c *Coordinator) runClock(ctx context.Context) error {
	for parallel.Sleep(ctx, heartbeatInterval(c.Lease)) == nil {
		switch conn := c.client.conn; {
		case conn.IsClosed():
			return whyClosed(conn)
		case conn.IsConnected():
			c.locked(c.tick)
		default: // the silence is not the workers' fault
			c.warn("warning: the connection to NATS is lost; trying again")
		}
	}
	return nil
}

func (c *Coordinator) locked(f func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	f()
}
