package stats

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestSparseEffectsAreTheDenseOnes(t *testing.T) {
	const members = 60
	for seed := range uint64(6) {
		r := rand.New(rand.NewPCG(seed, 1))
		dense, sparse, size := NewEffects(members), NewSparseEffects(members), 2+int(seed)
		for game := range int64(members * (12 + 6*seed)) {
			var team []Share
			score := r.Int64N(100)
			for _, m := range r.Perm(members)[:size] {
				team = append(team, Share{m, 1 + r.IntN(8)/7})
				score += int64(m * team[len(team)-1].Seats)
			}
			if culprit := team[0]; culprit.Member%20 == 0 {
				dense.Lose(game, culprit)
				sparse.Lose(game, culprit)
				continue
			}
			dense.Observe(game, team, score)
			sparse.Observe(game, team, score)
		}
		want, got, ratios := dense.Estimate(1000), sparse.Estimate(1000), 0.0
		for m := range members {
			if want[m] == nil || got[m] == nil || math.Abs(want[m].Value-got[m].Value) > 1e-6 {
				t.Fatalf("seed %d, member %d: got %+v, want %+v", seed, m, got[m], want[m])
			}
			ratios += got[m].Margins().Up / want[m].Margins().Up / members
		}
		if ratios < 0.97 || ratios > 1.15 {
			t.Errorf("seed %d: the intervals are %.2f times as wide", seed, ratios)
		}
	}
}

func TestSparseEffectsNeedEnoughGames(t *testing.T) {
	e := NewSparseEffects(100)
	for game := range 150 {
		e.Observe(int64(game), []Share{{game % 7, 1}, {7 + game%5, 1}}, int64(game))
	}
	for m, effect := range e.Estimate(200) {
		if effect != nil {
			t.Fatalf("member %d has the effect %v", m, effect.Value)
		}
	}
}
