package cluster

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/internal/sweep/store"
)

// These end a session through no fault of the worker's.
var (
	errFinished = errors.New("the experiment is finished")
	errStopping = errors.New("the coordinator has stopped")
	errUnknown  = errors.New("the coordinator does not know this worker")
)

// A Worker plays the jobs of a coordinator.
type Worker struct {
	Network Network
	Name    string
	Runtime experiment.Runtime
	// Sandbox confines outside agents. A worker that cannot do so then refuses to play them.
	Sandbox bool
	// Wait is how long it goes on with no coordinator, or 0 for no limit.
	Wait time.Duration
	// Note hears of the coordinator's comings and goings.
	Note func(string)

	client *rpcClient
	// wake has a heartbeat sent now.
	wake wakeup
	// coordinator holds the ID of the last one that it joined.
	coordinator atomic.Value
	// heard is when a coordinator last answered, or the worker started.
	heard  time.Time
	played atomic.Int64
	cache  fileCache
}

// Work returns nil when the experiment is finished, which a class never is.
// If the context ends first, it saves checkpoints and hands its tasks back.
func (w *Worker) Work(ctx context.Context) error {
	build, err := sweep.ThisBuild()
	if err != nil {
		return err
	}
	k, err := w.Network.Token.keys()
	if err != nil {
		return err
	}
	w.heard = time.Now()
	conn, err := w.connect(ctx, k)
	if err != nil {
		return err
	}
	defer conn.Close()
	return w.work(ctx, newRPCClient(conn, k), build)
}

// withWaitLimit returns a context that ends when the worker has waited long enough.
func (w *Worker) withWaitLimit(ctx context.Context) (context.Context, context.CancelFunc) {
	if w.Wait == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithDeadlineCause(ctx, w.heard.Add(w.Wait), w.waitError())
}

func (w *Worker) waitError() error {
	return fmt.Errorf("no coordinator with this token answered at %s for %v; check that agon run or agon class serve is running there, or allow longer with --wait", w.Network.where(), w.Wait)
}

func (w *Worker) connect(ctx context.Context, k *keys) (*nats.Conn, error) {
	ctx, cancel := w.withWaitLimit(ctx)
	defer cancel()
	for first := true; ; first = false {
		conn, err := w.Network.dial(ctx, k.password, w.Note)
		if err == nil || input.IsBad(err) {
			return conn, err
		}
		if first && ctx.Err() == nil {
			w.Note("Waiting for the coordinator: " + err.Error())
		}
		if err := parallel.Sleep(ctx, retryEvery); err != nil {
			return nil, err
		}
	}
}

// work serves one session after another, since a coordinator that is resumed knows nothing of the last.
func (w *Worker) work(ctx context.Context, client *rpcClient, build store.Build) error {
	w.client = client
	w.wake = make(wakeup, 1)
	defer w.cache.clear()
	ctx, finish := context.WithCancelCause(ctx)
	defer finish(nil)
	wakes, err := client.conn.Subscribe(client.subject(onWake), func(m *nats.Msg) {
		var ended string
		if client.open(m.Subject, m.Data, &ended) == nil && w.coordinator.Load() == ended {
			finish(errFinished)
		}
		w.wake.send()
	})
	if err != nil {
		return whyClosed(client.conn)
	}
	defer wakes.Unsubscribe()
	for {
		err := w.serveSession(ctx, build)
		switch played := report.Count(w.played.Load(), "job"); {
		case err == errFinished, context.Cause(ctx) == errFinished:
			w.Note("The experiment is finished. This worker played " + played + ".")
			return nil
		case ctx.Err() != nil:
			w.Note("This worker played " + played + ", and has handed back the rest.")
			return ctx.Err()
		case err == errStopping:
			w.Note("The coordinator has stopped, and has this worker's results so far")
		case err == errUnknown:
			w.Note("The coordinator has been restarted, or took this worker for lost; joining again")
		default:
			return err
		}
	}
}

// serveSession joins a coordinator, plays for it, and returns why that ended.
func (w *Worker) serveSession(ctx context.Context, build store.Build) error {
	joined, err := w.join(ctx, build)
	if err != nil {
		return err
	}
	if len(joined.Python) > 0 {
		if err := w.checkHost(ctx, joined.Python); err != nil {
			w.client.tell(onLeave, leaveRequest{joined.Worker, w.Name, err.Error()})
			return err
		}
		// Importing the packages may have taken longer than a lease.
		if joined, err = w.join(ctx, build); err != nil {
			return err
		}
	}
	return newSession(w, joined).serve(ctx)
}

// join waits for a coordinator that takes workers.
func (w *Worker) join(ctx context.Context, build store.Build) (joinReply, error) {
	ctx, cancel := w.withWaitLimit(ctx)
	defer cancel()
	waiting := time.AfterFunc(time.Second, func() { w.Note("Waiting for a coordinator with this token at " + w.Network.where()) })
	defer waiting.Stop()
	request := joinRequest{Name: w.Name, Build: build, Threads: w.Runtime.Threads, Memory: protocol.DefaultBudget(), Sandbox: w.Sandbox}
	for {
		reply, err := ask[joinReply](ctx, w.client, onJoin, request)
		switch {
		case err != nil:
			return reply, err
		case reply.Build.ID != build.ID:
			return reply, errors.New("refused: " + buildMismatch(build, reply.Build))
		case reply.Status == finished:
			return reply, errFinished
		case reply.Status == working:
			w.heard = time.Now()
			w.coordinator.Store(reply.Coordinator)
			return reply, nil
		}
		if err := parallel.Sleep(ctx, retryEvery); err != nil {
			return reply, err
		}
	}
}
