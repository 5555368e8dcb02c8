package cluster

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/internal/sweep/store"
)

var (
	// ErrRefused is behind the error of a run that none of a pool's workers can play.
	ErrRefused = errors.New("no worker can play this")
	// ErrClosed ends a run whose pool is not open.
	ErrClosed = errors.New("the pool of workers is closed")
)

// A Pool keeps workers from one run to the next, and shares them among runs that go on at once.
// Set its fields before Open. It is then safe for concurrent use.
type Pool struct {
	// Network has the address to listen at, the token and any certificate.
	Network Network
	// Lease is how long a worker may be silent, or 0 for DefaultLease.
	Lease time.Duration
	// Note, if not nil, hears who comes and goes.
	Note func(string)
	// Here, if not nil, plays in this process. Its Network is not used.
	Here *Worker
	// Python lists the packages that agents may import, by those names. A worker that lacks one does not join.
	Python []string

	open atomic.Pointer[office]
}

// An office is a pool from one Open to its Close.
type office struct {
	lease  time.Duration
	python []string
	note   func(string)
	warn   func(string)
	build  store.Build
	server *embedded
	line   *line
	desk   *desk
	// life ends at Close, which waits for the staff.
	life  context.Context
	end   context.CancelFunc
	staff sync.WaitGroup

	mu sync.Mutex
	// crew knows the workers, and has a branch for each run.
	crew *ledger
	// runs are in the order in which they are served.
	runs []*booking
}

// Open starts to listen, and says how workers can join. ca is a file that they need, or "". The caller must call Close.
func (p *Pool) Open(ctx context.Context) (url, ca string, err error) {
	o := &office{lease: cmp.Or(p.Lease, DefaultLease), python: p.Python, note: orSilence(p.Note)}
	o.warn, o.crew = onceEach(o.note), newLedger(o.note, nil)
	if o.build, err = sweep.ThisBuild(); err != nil {
		return "", "", err
	}
	k, err := p.Network.Token.keys()
	if err != nil {
		return "", "", err
	}
	if o.server, err = embed(&p.Network, k, o.note); err != nil {
		return "", "", err
	}
	o.life, o.end = context.WithCancel(context.WithoutCancel(ctx))
	o.line, o.desk = newLine(o.server.conn, k), o.newDesk(k)
	if err := o.desk.listen(o.server.conn); err != nil {
		o.close()
		return "", "", err
	}
	o.staff.Go(o.keepTime)
	if here := p.Here; here != nil {
		here.Note, here.Wait = orSilence(here.Note), 0
		o.staff.Go(func() { here.work(o.life, o.line, o.build) }) // it tells the pool of any problem
	}
	p.open.Store(o)
	return o.server.url, o.server.ca, nil
}

func orSilence(note func(string)) func(string) {
	if note == nil {
		return func(string) {}
	}
	return note
}

// Play returns when every job of a run is stored or has failed, and waits for as long as there
// is no worker. It fails with [ErrRefused] if no worker
// there can play the run. However it ends, the pool has then let go of the run.
func (p *Pool) Play(ctx context.Context, run *sweep.Run) error { return p.play(ctx, run, item{}) }

// Check is like Play, for a small run that someone waits for. One worker plays it beside its other
// work, as soon as it has so many bytes of memory to spare. So slow runs hold up no check.
func (p *Pool) Check(ctx context.Context, run *sweep.Run, memory int64) error {
	return p.play(ctx, run, item{Check: true, Memory: memory})
}

func (p *Pool) play(ctx context.Context, run *sweep.Run, it item) error {
	o := p.open.Load()
	if o == nil {
		return ErrClosed
	}
	if err := run.Definition.Portable(); err != nil || run.Left() == 0 {
		return err
	}
	if err := o.play(ctx, run, it); err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	return run.Sync()
}

// Workers returns the names of those that are there, in order.
func (p *Pool) Workers() (names []string) {
	o := p.open.Load()
	if o == nil {
		return nil
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, m := range o.crew.members {
		if m.threads > 0 {
			names = append(names, m.name)
		}
	}
	slices.Sort(names)
	return names
}

// Close ends every Play, and leaves the workers waiting for the pool to open again.
func (p *Pool) Close() {
	if o := p.open.Swap(nil); o != nil {
		o.close()
	}
}

func (o *office) close() {
	o.end()
	o.staff.Wait()
	o.desk.close()
	o.server.conn.Close()
	o.server.Shutdown()
}

func (o *office) keepTime() {
	for pause(o.life, o.lease/beatsInLease) == nil {
		o.mu.Lock()
		o.crew.tick()
		for _, b := range o.runs {
			b.changed.ring()
		}
		o.mu.Unlock()
	}
}

func (o *office) play(ctx context.Context, run *sweep.Run, it item) error {
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	a, err := newAccount(run, abort, &o.mu, o.note)
	if err != nil {
		return err
	}
	b := o.book(a, it)
	defer o.unbook(b)
	for {
		var over bool
		b.locked(func() { over, err = b.over(o.crew.threads) })
		if over || err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-o.life.Done():
			return ErrClosed
		case <-b.changed:
		}
	}
}

func (o *office) book(a *account, it item) *booking {
	defer o.announce()
	o.mu.Lock()
	defer o.mu.Unlock()
	b := newBooking(a, it)
	a.ledger.members, o.crew.branches = o.crew.members, append(o.crew.branches, a.ledger)
	o.runs = slices.Insert(o.runs, 0, b) // the others have had their turns
	return b
}

func (o *office) unbook(b *booking) {
	o.mu.Lock()
	o.runs = slices.DeleteFunc(o.runs, func(other *booking) bool { return other == b })
	o.crew.branches = slices.DeleteFunc(o.crew.branches, func(l *ledger) bool { return l == b.ledger })
	o.mu.Unlock()
	o.announce()
	b.visitors.Wait()
}

// announce waits for no receipt. A worker that misses it asks anyway, once a heartbeat.
func (o *office) announce() { o.line.conn.Publish(o.line.subject(onNews), nil) }
