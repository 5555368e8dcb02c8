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
	"github.com/agon/agon/internal/family/spatial/checkpoint"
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

// An eagerStore is always due, and keeps every checkpoint.
type eagerStore struct{ saved [][]byte }

func (*eagerStore) Due() bool { return true }

func (s *eagerStore) Load(int64) ([]byte, error) {
	if s.saved == nil {
		return nil, nil
	}
	return s.saved[0], nil
}

func (s *eagerStore) Save(_ int64, data []byte) error {
	s.saved = append(s.saved, data)
	return nil
}

func TestAJobResumesFromEveryStep(t *testing.T) {
	for _, line := range []string{"--size 8 --b 2.5 --p 0.3 --steps 8 --burn-in 1 --measure all", "--size 8 --b 1.1 --steps 8 --measure changes"} {
		plan := testutil.Must(experimenttest.WithFlags(t, NewLattice(), line).Plan(t.Context(), experimenttest.Runtime(1)))
		play := func(checkpoints *eagerStore) (outcome string) {
			if err := plan.Play(t.Context(), experiment.Batch{First: 2, Count: 1, Keep: []string{seriesFile, textFile}, Checkpoints: checkpoints}, func(o experiment.Outcome) error {
				outcome = string(testutil.Must(json.Marshal(o)))
				return nil
			}); err != nil {
				t.Fatal(err)
			}
			return outcome
		}
		var all eagerStore
		want := play(&all)
		for step := 1; step < 8; step++ {
			one := &eagerStore{[][]byte{all.saved[step-1]}}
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
	for testutil.Must(checkpoint.Open(path)).Saved.Running[0] == nil {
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
		{good[:len(good)-1], "damaged"}, {good[:len("agon checkpoint 1")], "damaged"}, {flipped, "damaged"}, {[]byte("CD\n"), "not a checkpoint"},
		{bytes.Replace(good, []byte(" 1\n"), []byte(" 2\n"), 1), "newer agon"},
	} {
		os.WriteFile(path, c.data, 0o666)
		_, err := runLattice(t.Context(), t, experimenttest.Runtime(1), line)
		if !input.IsBad(err) || !strings.Contains(err.Error(), c.want) || !bytes.Equal(testutil.Must(os.ReadFile(path)), c.data) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

// The first release saved this file part of the way through its run. Never write it again.
func TestAReleasedCheckpointWithOneSharedSampleFinishes(t *testing.T) {
	const model = "--size 12 --game ipd --self true --agents gradual,random,defector --rounds 20 --noise 0.05 --mutation 0.01 --steps 12000 "
	const releasedMean = 0.9933191550925925 // of the whole run
	path := filepath.Join(t.TempDir(), "saved")
	if err := os.WriteFile(path, testutil.Must(os.ReadFile("testdata/shared-sample.checkpoint")), 0o666); err != nil {
		t.Fatal(err)
	}
	line := model + "--repeats 2 --checkpoint " + path
	counter, rt := &stopper{stop: func() {}}, experimenttest.Runtime(1)
	rt.Monitor = counter
	first := testutil.Must(runLattice(t.Context(), t, rt, line))["report"]
	if steps := -counter.left.Load(); steps >= 7*12000 || !strings.Contains(first, "reach 5 more runs") || !strings.Contains(first, "from 1000 matches") {
		t.Errorf("took %d steps, and reported:\n%s", steps, first)
	}
	if again := testutil.Must(runLattice(t.Context(), t, rt, line))["report"]; again != first {
		t.Errorf("the finished checkpoint gives:\n%s\nand not:\n%s", again, first)
	}
	if got := resultOf(t, NewLattice(), line); got.Mean != releasedMean || len(got.Runs) != 2 {
		t.Errorf("got %+v", got)
	}
}

func TestIntervalsAllowForASharedSample(t *testing.T) {
	// In one round gradual cooperates, so these are its true payoffs with random.
	const run = "--size 6 --steps 5 --p 0.5 --rule fermi --temperature 5 "
	truth := resultOf(t, NewLattice(), run+"--payoffs 3,1.5,4,2.25 --repeats 500").Mean
	var intervals [][2]float64
	for seed := range 20 {
		path := filepath.Join(t.TempDir(), "saved")
		line := fmt.Sprint(run, "--agents gradual,random --rounds 1 --samples 2 --repeats 100 --seed ", seed, " --checkpoint ", path)
		resultOf(t, NewLattice(), line)
		// This leaves what the first release would have saved after one repeat.
		c := testutil.Must(checkpoint.Open(path))
		c.Saved.Pairings, c.Saved.Samples = c.Saved.Samples[0], nil
		c.Saved.Finished = map[int64]checkpoint.FinishedJob{0: c.Saved.Finished[0]}
		if err := c.Write(); err != nil {
			t.Fatal(err)
		}
		intervals = append(intervals, resultOf(t, NewLattice(), line).CI95)
	}
	experimenttest.WantCoverage(t, "lattice", truth, intervals)
}
