package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/internal/sweep/store"
)

// A Worker plays the jobs of a coordinator or a pool.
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

	played atomic.Int64
	// heard is when a coordinator last answered, or the worker started.
	heard time.Time
	// study has that hash, and any files of its are in that folder.
	study  *sweep.Definition
	hash   string
	folder *scratch
	// cache holds the files of a pool's runs.
	cache cache
}

// Work returns nil when the experiment is finished, which a pool never is. If the context ends first, it saves checkpoints and hands its tasks back.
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
	return w.work(ctx, newLine(conn, k), build)
}

// patient returns a context that ends when the worker has waited long enough.
func (w *Worker) patient(ctx context.Context) (context.Context, context.CancelFunc) {
	if w.Wait == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithDeadlineCause(ctx, w.heard.Add(w.Wait), w.deserted())
}

func (w *Worker) deserted() error {
	return fmt.Errorf("no coordinator with this token answered at %s for %v; check that agon run or agon class serve is running there, or allow longer with --wait", w.Network.where(), w.Wait)
}

func (w *Worker) connect(ctx context.Context, k *keys) (*nats.Conn, error) {
	ctx, cancel := w.patient(ctx)
	defer cancel()
	for first := true; ; first = false {
		conn, err := w.Network.dial(ctx, k.password, w.Note)
		if err == nil || input.IsBad(err) {
			return conn, err
		}
		if first && ctx.Err() == nil {
			w.Note("Waiting for the coordinator: " + err.Error())
		}
		if err := pause(ctx, retryEvery); err != nil {
			return nil, err
		}
	}
}

// work serves one shift after another, since a coordinator that is resumed knows nothing of the last.
func (w *Worker) work(ctx context.Context, l *line, build store.Build) error {
	defer w.discard()
	defer w.cache.clear()
	for {
		a, err := w.join(ctx, l, build)
		if err != nil {
			return err
		}
		v := a.Verdict
		if v == carryOn {
			v, err = (&shift{Worker: w, line: l, admission: a, nudge: newBell()}).serve(ctx)
		}
		switch played := report.Count(w.played.Load(), "job"); {
		case err != nil:
			return err
		case v == finished:
			w.Note("The experiment is finished. This worker played " + played + ".")
			return nil
		case ctx.Err() != nil:
			w.Note("This worker played " + played + ", and has handed back the rest.")
			return ctx.Err()
		case v == stopping:
			w.Note("The coordinator has stopped, and has this worker's results so far")
		default:
			w.Note("The coordinator has been restarted, or took this worker for lost; joining again")
		}
	}
}

func (w *Worker) join(ctx context.Context, l *line, build store.Build) (admission, error) {
	ctx, cancel := w.patient(ctx)
	defer cancel()
	defer time.AfterFunc(time.Second, func() { w.Note("Waiting for a coordinator with this token at " + w.Network.where()) }).Stop()
	for {
		a, err := ask[admission](ctx, l, onJoin, application{w.Name, build, !w.Sandbox})
		if err == nil && a.Build.ID != build.ID {
			err = errors.New("refused: " + mismatch(build, a.Build))
		}
		if err != nil || a.Verdict != stopping {
			w.heard = time.Now()
			return a, err
		}
		if err := pause(ctx, retryEvery); err != nil {
			return a, err
		}
	}
}

// prepare fetches the study and its files, unless it has them, and checks that this machine can play it.
func (w *Worker) prepare(ctx context.Context, l *line, a admission) error {
	fetch := func(ctx context.Context, hash string) ([]byte, error) { return ask[[]byte](ctx, l, onFile, hash) }
	if w.hash != a.Study {
		w.discard()
		s, folder, err := unpack(ctx, a.Study, fetch)
		w.folder = folder
		if err != nil {
			return err
		}
		if err := s.BuildPrograms(ctx, sweep.BuildOptions{Threads: w.Runtime.Threads, Confined: w.Sandbox}); err != nil {
			return err
		}
		w.study, w.hash = s, a.Study
	}
	w.Note(fmt.Sprintf("Joined as %s, to play %s on %s", w.Name,
		input.Line(cmp.Or(w.study.Title, w.study.Family+" "+w.study.Command)), report.Count(w.Runtime.Threads, "thread")))
	return nil
}

// A fetcher returns the content that has a hash.
type fetcher = func(ctx context.Context, hash string) ([]byte, error)

// unpack fetches a study, and its files if it has any. The caller must remove their folder, even after an error.
func unpack(ctx context.Context, hash string, fetch fetcher) (s *sweep.Definition, folder *scratch, err error) {
	text, err := fetch(ctx, hash)
	if err != nil {
		return nil, nil, err
	}
	s = new(sweep.Definition)
	if err := json.Unmarshal(text, s); err != nil {
		return nil, nil, err
	}
	path := ""
	if len(s.Inputs) > 0 {
		if folder, err = newScratch(os.TempDir()); err != nil {
			return nil, nil, fmt.Errorf("cannot make a folder for the experiment's files (%w); set TMPDIR to a place that can be written", err)
		}
		path = folder.path
	}
	return s, folder, s.Unpack(ctx, path, fetch)
}

func (w *Worker) discard() {
	w.folder.remove()
	w.study, w.hash, w.folder = nil, "", nil
}
