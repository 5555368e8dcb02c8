package spatial_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
	"github.com/agon/agon/spatial"
)

func wantSame(t *testing.T, when string, got, want *spatial.Simulation) {
	t.Helper()
	if !reflect.DeepEqual(observations(got), observations(want)) {
		t.Errorf("%s: got %v, want %v", when, observations(got)[:5], observations(want)[:5])
	}
}

func TestResumingChangesNothing(t *testing.T) {
	check := func(t *testing.T, c trial) {
		whole := c.simulation(t, spatial.KernelAuto)
		whole.Run(t.Context(), 2, nil)
		resumed, note, err := spatial.Resume(t.Context(), "", whole.Checkpoint([]byte("mine")), c.model, spatial.Options{Seed: c.seed, Kernel: spatial.KernelLiteral})
		if err != nil || string(note) != "mine" {
			t.Fatalf("got the note %q and %v", note, err)
		}
		wantSame(t, "at once", resumed, whole)
		whole.Run(t.Context(), 3, nil)
		resumed.Run(t.Context(), 3, nil)
		wantSame(t, "later", resumed, whole)
	}
	eachTrial(t, 1, few, check)
	check(t, trial{model: spatial.Model{B: rat("3/2"), Ties: spatial.TiesRandom}, start: tenthDefect(67, 30)})
}

// These are large enough to be cut short within a step, and to be shared among threads.
func TestCancellingAndThreadsChangeNothing(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for i := range 10 {
		c := drawTrial(r, i%5, i%8, 34000)
		c.model.Game, c.model.Update = matrix("1 0", "1.3 0"), spatial.Update(i/4%2)
		if i%3 == 1 {
			c.model.Game = testutil.Must(spatial.PublicGoods(rat("40")))
		}
		if c.model.Check() != nil {
			continue
		}
		c.start = evenMix(c.model, 200, 170, 1)
		options := spatial.Options{Seed: c.seed, Threads: 1}
		whole := testutil.Must(spatial.NewSimulation(t.Context(), c.start, c.model, options))
		whole.Run(t.Context(), 2, nil)

		cut := testutil.Must(spatial.NewSimulation(t.Context(), c.start, c.model, options))
		cut.Run(t.Context(), 1, nil)
		if err := cut.Run(testutil.CancelAfter(2), 1, nil); !errors.Is(err, context.Canceled) || cut.Census().Step != 1 {
			t.Fatalf("got %v at step %d of %+v", err, cut.Census().Step, c.model)
		}
		options.Threads = 2
		resumed, _, err := spatial.Resume(t.Context(), "", cut.Checkpoint(nil), c.model, options)
		if err != nil {
			t.Fatal(err)
		}
		cut.Run(t.Context(), 1, nil)
		resumed.Run(t.Context(), 1, nil)
		wantSame(t, "after a cut", cut, whole)
		wantSame(t, "resumed on two threads", resumed, whole)
	}
}

func savedModel() (spatial.Model, spatial.Options) {
	return spatial.Model{
		Game: matrix("0 -1 1", "1 0 -1", "-1 1 0"), Graph: build(spatial.GraphSmallWorld, 200, 4, "0.1", 7),
		Update: spatial.UpdateAsync, Rule: spatial.Fermi(rat("0.5")), Mutation: rat("0.01"),
	}, spatial.Options{Seed: random.NewSeed(7)}
}

// The file was written at step 10, and must never be rewritten. It also pins the draws on every CPU.
func TestCheckpointOfVersion1(t *testing.T) {
	model, options := savedModel()
	resumed, note, err := spatial.Resume(t.Context(), "", testutil.Must(os.ReadFile("testdata/version1.checkpoint")), model, options)
	if err != nil || string(note) != "a note" {
		t.Fatalf("got the note %q and %v", note, err)
	}
	whole, _ := run(t, evenMix(model, 0, 0, 7), model, options, 25)
	resumed.Run(t.Context(), 15, nil)
	wantSame(t, "at step 25", resumed, whole)
}

func TestBadCheckpoints(t *testing.T) {
	saved := testutil.Must(os.ReadFile("testdata/version1.checkpoint"))
	model, options := savedModel()
	refuse := func(data []byte, model spatial.Model, options spatial.Options, want string) {
		t.Helper()
		_, _, err := spatial.Resume(t.Context(), "file", data, model, options)
		wantBadInput(t, err, want)
	}
	for i := range saved {
		damaged := bytes.Clone(saved)
		damaged[i] ^= 4
		refuse(damaged, model, options, "file: ")
		refuse(saved[:i], model, options, "file: ")
	}
	newer := bytes.Clone(saved[:len(saved)-sha256.Size])
	newer[bytes.IndexByte(newer, '\n')+1] = 2
	sum := sha256.Sum256(newer)
	refuse(slices.Concat(newer, sum[:]), model, options, "use a newer agon")
	refuse(saved, model, spatial.Options{}, "different seed")
	for _, change := range []func(*spatial.Model){
		func(m *spatial.Model) { m.Game = matrix("0 -1 1", "1 0 -1", "-1 1 1/1000") },
		func(m *spatial.Model) { m.Graph = build(spatial.GraphSmallWorld, 200, 4, "0.1", 8) },
		func(m *spatial.Model) { m.Graph = nil },
		func(m *spatial.Model) { m.Rule = spatial.Fermi(rat("0.51")) },
		func(m *spatial.Model) { m.Rule = custom{m.Rule} },
		func(m *spatial.Model) { m.Mutation = nil },
		func(m *spatial.Model) { m.Update = spatial.UpdateSync },
		func(m *spatial.Model) { m.NoSelf = true },
		func(m *spatial.Model) { m.Average = true },
	} {
		other := model
		change(&other)
		refuse(saved, other, options, "different model")
	}
}
