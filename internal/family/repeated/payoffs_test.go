package repeated

import (
	"math"
	"math/big"
	"testing"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/experiment/experimenttest"
	"github.com/agon/agon/repeated"
)

func TestThePayoffMatrixSamplesWhatItCannotCompute(t *testing.T) {
	for _, name := range []string{"bos", "bos-moods"} {
		rt := experiment.Runtime{Catalog: experimenttest.FaultyCatalog(), Threads: 2, Monitor: experiment.Silent{}}
		known, err := roundRobin(name, 5, 1, "uncompromising", "follower").PayoffMatrix(t.Context(), rt)
		if err != nil {
			t.Fatal(err)
		}
		rt.Catalog.Agents.Add("firm", "", firm())
		sampled, _ := roundRobin(name, 5, 300, "firm", "follower").PayoffMatrix(t.Context(), rt)
		for i := range 8 {
			got, want := sampled.Cells[i/4][i/2%2], known.Cells[i/4][i/2%2]
			role := i % 2
			low, high := got.Interval(game.Role(role))
			if !want.Exact || got.Exact != (i >= 6) || math.Abs(got.Mean[role]-want.Mean[role]) > high-low || high-low > 0.2 {
				t.Errorf("%s, cell %d: got %+v, want %+v", name, i, got, want)
			}
		}
	}
}

func firm() repeated.Strategy {
	return repeated.StrategyFunc(func(game.Side) repeated.Agent { return repeated.AgentFunc(func(*repeated.View) int { return 0 }) })
}

func roundRobin(game string, noise int64, repeats int, agents ...string) *RoundRobin {
	t := NewRoundRobin()
	t.Game, t.Agents, t.Repeats, t.Noise = game, agents, repeats, big.NewRat(noise, 100)
	return t
}
