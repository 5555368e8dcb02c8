package machines

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
)

type answer struct {
	Scores      [2]float64
	States      int
	Interrupted bool
	Machine     string
}

func answerOf(ctx context.Context, t *testing.T, e experiment.Experiment, m experiment.Monitor) (a answer) {
	t.Helper()
	r := testutil.Must(e.Run(ctx, experiment.Runtime{Catalog: catalog.Builtin(), Threads: 2, Monitor: m}))
	testutil.Must(0, json.Unmarshal(testutil.Must(json.Marshal(r.JSON())), &a))
	return a
}

func TestTrainingAloneFindsWhatBeatDoes(t *testing.T) {
	cases := [][2]string{{"bos", "punitive"}, {"bos", "reluctant"}, {"bos-moods", "punitive-moods"}, {"bos-moods", "mood-swinger"}}
	s := random.NewSeed(1).Stream()
	for i := range 8 {
		text, path := "start: 0\nstates:\n", filepath.Join(t.TempDir(), fmt.Sprint(i, ".yaml"))
		for state := range 4 {
			text += fmt.Sprintf("  %d: {play: %s, next: {stubborn: %d, compromise: %d}}\n", state, []string{"stubborn", "compromise"}[state%2], s.IntN(4), s.IntN(4))
		}
		os.WriteFile(path, []byte(text), 0o666)
		cases = append(cases, [2]string{"bos", path})
	}
	for _, c := range cases {
		b := NewBeat()
		b.Game, b.Agents = c[0], c[1:]
		want := answerOf(t.Context(), t, b, experiment.Silent{})
		if want.States > 4 {
			continue
		}
		for _, fromScratch := range []bool{false, true} {
			training := NewTraining()
			training.Game, training.Agents, training.FromScratch, training.Generations = c[0], c[1:], fromScratch, 1
			if fromScratch {
				training.Generations = 25
			}
			if got := answerOf(t.Context(), t, training, experiment.Silent{}); math.Abs(got.Scores[0]-want.Scores[0]) > 1e-9 {
				t.Errorf("%v, from scratch %v: got %v, want %v", c, fromScratch, got.Scores, want.Scores)
			}
		}
	}
}

type cancelAtOnce struct {
	experiment.Silent
	cancel func()
}

func (m cancelAtOnce) Advance(int64) { m.cancel() }

func TestInterruptedTrainingKeepsItsBest(t *testing.T) {
	training := NewTraining()
	training.Game, training.Agents, training.Generations = "bos", []string{"punitive", "fictitious-play"}, 1e9
	ctx, cancel := context.WithCancel(t.Context())
	if got := answerOf(ctx, t, training, cancelAtOnce{cancel: cancel}); !got.Interrupted || got.Machine == "" {
		t.Errorf("got %+v", got)
	}
}
