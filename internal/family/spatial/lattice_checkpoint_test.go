package spatial

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/experiment/experimenttest"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/testutil"
)

// A stopper ends a context after some steps.
type stopper struct {
	experiment.Silent
	left atomic.Int64
	stop func()
}

func (s *stopper) Advance(steps int64) {
	if steps == 1 && s.left.Add(-1) == 0 {
		s.stop()
	}
}

func TestAResumedRunIsIdentical(t *testing.T) {
	for i, line := range spatialModels {
		line, extensions := fmt.Sprint(line, " --repeats ", 1+i%2), []string{".csv", ".rle"}
		if i == 0 {
			line, extensions = line+" --size 700x3", append(extensions, ".gif", ".png")
		}
		want := testutil.Must(runLattice(t.Context(), t, experimenttest.Runtime(1), line, extensions...))
		line += " --checkpoint " + filepath.Join(t.TempDir(), "saved")
		for attempt, finished := 0, 0; finished < 2; attempt++ { // the last reads a finished checkpoint
			ctx, cancel := context.WithCancel(t.Context())
			monitor, rt := &stopper{stop: cancel}, experimenttest.Runtime(1+attempt%2)
			monitor.left.Store(13)
			rt.Monitor = monitor
			got, err := runLattice(ctx, t, rt, line, extensions...)
			cancel()
			if err == nil {
				finished++
			} else if err != context.Canceled || attempt > 10 {
				t.Fatalf("%s: attempt %d: %v", line, attempt, err)
			}
			if err == nil && attempt == 0 && i != 1 {
				t.Fatalf("%s: it was never interrupted", line)
			}
			for name := range got {
				if got[name] != want[name] {
					t.Errorf("%s: the %s differs", line, name)
				}
			}
		}
	}
}

// An eagerShelf is always due, and keeps every checkpoint.
type eagerShelf struct{ saved [][]byte }

func (*eagerShelf) Due() bool { return true }

func (s *eagerShelf) Load(int64) ([]byte, error) {
	if s.saved == nil {
		return nil, nil
	}
	return s.saved[0], nil
}

func (s *eagerShelf) Save(_ int64, checkpoint []byte) error {
	s.saved = append(s.saved, checkpoint)
	return nil
}

func TestAJobResumesFromEveryStep(t *testing.T) {
	for _, line := range []string{"--size 8 --b 2.5 --p 0.3 --steps 8 --burn-in 1 --measure all", "--size 8 --b 1.1 --steps 8 --measure changes"} {
		plan := testutil.Must(experimenttest.WithFlags(t, NewLattice(), line).Plan(t.Context(), experimenttest.Runtime(1)))
		play := func(shelf *eagerShelf) (outcome string) {
			if err := plan.Play(t.Context(), experiment.Batch{First: 2, Count: 1, Keep: []string{seriesFile, textFile}, Checkpoints: shelf}, func(o experiment.Outcome) error {
				outcome = string(testutil.Must(json.Marshal(o)))
				return nil
			}); err != nil {
				t.Fatal(err)
			}
			return outcome
		}
		var all eagerShelf
		want := play(&all)
		for step := 1; step < 8; step++ {
			one := &eagerShelf{[][]byte{all.saved[step-1]}}
			if got := play(one); got != want || len(one.saved) != 8-step {
				t.Errorf("%s: from step %d, saved %d times and got\n%s\nwant\n%s", line, step, len(one.saved)-1, got, want)
			}
		}
	}
}

func TestACheckpointIsSavedWhenDue(t *testing.T) {
	path := filepath.Join(t.TempDir(), "saved")
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		_, err := runLattice(ctx, t, experimenttest.Runtime(1), "--steps 1e9 --mutation 0.1 --size 8 --checkpoint-every 1ms --checkpoint "+path)
		ended <- err
	}()
	for testutil.Must(openCheckpoint(path)).saved.Running[0] == nil {
		select {
		case err := <-ended:
			t.Fatal(err)
		case <-time.After(time.Millisecond):
		}
	}
	cancel()
	<-ended
}

func TestBadCheckpointsAreRefusedAndKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "saved")
	line := "--size 5 --steps 3 --checkpoint " + path
	testutil.Must(runLattice(t.Context(), t, experimenttest.Runtime(1), line))
	good := testutil.Must(os.ReadFile(path))
	flipped := slices.Clone(good)
	flipped[len(good)/2]++
	for _, c := range []struct {
		data []byte
		want string
	}{
		{good[:len(good)-1], "damaged"}, {good[:len(runCheckpoint)+2], "damaged"}, {flipped, "damaged"}, {[]byte("CD\n"), "not a checkpoint"},
		{bytes.Replace(good, []byte(" 1\n"), []byte(" 2\n"), 1), "newer agon"},
	} {
		os.WriteFile(path, c.data, 0o666)
		_, err := runLattice(t.Context(), t, experimenttest.Runtime(1), line)
		if !input.IsBad(err) || !strings.Contains(err.Error(), c.want) || !bytes.Equal(testutil.Must(os.ReadFile(path)), c.data) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}
