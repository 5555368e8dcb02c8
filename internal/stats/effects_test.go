package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/agon/agon/random"
)

// skewed returns noise with a mean of 0 and the long tail of a search's time.
func skewed(s *random.Stream) float64 { return -math.Log(1-s.Float64()) - 1 }

// A coverage counts how often intervals hold the truth.
type coverage struct{ hits, tries float64 }

func (c *coverage) add(low, truth, high float64) {
	c.tries++
	if low <= truth && truth <= high {
		c.hits++
	}
}

func (c *coverage) wants(t *testing.T, least, most float64) {
	t.Helper()
	t.Logf("coverage %.3f", c.hits/c.tries)
	if !(c.hits/c.tries >= least && c.hits/c.tries <= most) {
		t.Errorf("%v of %v intervals hold the truth", c.hits, c.tries)
	}
}

func TestEffectsCoverTheTruth(t *testing.T) {
	costs, stream := []float64{10, 20, 20, 60, 140}, random.NewSeed(1).Stream()
	const mean = 50
	for _, c := range []struct{ seats, games int64 }{{2, 80}, {3, 250}, {8, 250}} {
		var held coverage
		for range 200 {
			e := NewEffects(len(costs))
			for game := range c.games {
				seats, score := make([]int, len(costs)), 0.0
				for range c.seats {
					m := stream.IntN(len(costs))
					seats[m], score = seats[m]+1, score+costs[m]
				}
				var team []Share
				for m, n := range seats {
					if n > 0 {
						team = append(team, Share{m, n})
					}
				}
				// Slow teams vary more, which ordinary errors would miss.
				e.Observe(game, team, int64(math.Round(score*(1+skewed(stream)/2))))
			}
			for m, j := range e.Estimate(0) {
				held.add(j.Value-j.Margins().Down, costs[m]-mean, j.Value+j.Margins().Up)
			}
		}
		held.wants(t, 0.94, 0.985)
	}
}

func TestEffectsOfExactScoresAndLostSeats(t *testing.T) {
	e := NewEffects(4)
	for game := range int64(60) {
		a, b := int(game%3), int((game+1)%3)
		e.Observe(game, []Share{{a, 2}, {b, 1}}, int64(2*10*(a+1)+10*(b+1)))
		e.Lose(game, Share{3, 1})
		if game < 20 {
			e.Lose(game, Share{0, 1})
		}
	}
	// The mean score is 60, and member 0 lost a quarter of its seats.
	for m, want := range []float64{0.75*-10 + 0.25*940, 0, 10, 940} {
		if got := e.Estimate(1000)[m].Value; math.Abs(got-want) > 1e-9 {
			t.Errorf("member %d has %v, want %v", m, got, want)
		}
	}
	if low := e.Estimate(65); low[3].Value < low[2].Value {
		t.Errorf("under a low cap, to spoil every game has %v and to play worst %v", low[3].Value, low[2].Value)
	}
}

func TestTwoThatFaultUnlessTogetherLeaveTheOthersTheirEffects(t *testing.T) {
	e := NewEffects(5)
	for game := range int64(60) {
		a, b := int(game%3), int((game+1)%3)
		e.Observe(game, []Share{{a, 1}, {b, 1}}, int64(10*(a+1)+10*(b+1)))
		e.Lose(game, Share{3, 1})
		e.Lose(game, Share{4, 1})
		if game%4 == 0 {
			e.Observe(game, []Share{{3, 1}, {4, 1}}, 40)
		}
	}
	// The pair's mean cost is everyone's, 20, and each lost four of its five seats.
	for m, want := range []float64{-10, 0, 10, 0.8 * 960, 0.8 * 960} {
		if got := e.Estimate(1000)[m]; got == nil || math.Abs(got.Value-want) > 1e-9 {
			t.Errorf("member %d has %v, want %v", m, got, want)
		}
	}
}

func TestEffectsThatTheGamesDoNotDetermine(t *testing.T) {
	for name, c := range map[string]struct {
		team func(game int64) []Share
		want []bool
	}{
		"two always together": {func(g int64) []Share { return [][]Share{{{0, 1}, {1, 2}}, {{2, 3}}}[g%2] }, []bool{false, false, false}},
		"apart just once": {func(g int64) []Share {
			return [][]Share{{{0, 3}}, {{0, 1}, {1, 2}}, {{2, 3}}}[min(g, 1+g%2)]
		}, []bool{false, false, false}},
		"one rare":   {func(g int64) []Share { return []Share{{int(min(g/5, 1+g%2)), 3}} }, []bool{false, true, true}},
		"one absent": {func(g int64) []Share { return []Share{{int(g % 2), 3}} }, []bool{true, true, false}},
	} {
		e := NewEffects(3)
		for game := range int64(60) {
			e.Observe(game, c.team(game), game*game%17)
		}
		if !slices.EqualFunc(e.Estimate(99), c.want, func(j *Jackknife, want bool) bool { return (j != nil) == want }) {
			t.Errorf("%s: want estimates for %v", name, c.want)
		}
	}
}

func TestASumOfCorrelatedMeansCoversTheTruth(t *testing.T) {
	var held coverage
	stream := random.NewSeed(2).Stream()
	for range 600 {
		var series [3]Series
		for repeat := range int64(230) {
			shared := 300 * skewed(stream)
			for i := range series {
				if i == 0 || stream.IntN(3) > 0 {
					series[i].Observe(repeat, int64(math.Round(float64(i+1)*(1000+shared+50*skewed(stream)))))
				}
			}
		}
		var sum Jackknife
		for i := range series {
			sum.Add(series[i].Jackknife(), float64(i+1))
		}
		held.add(sum.Value-sum.Margins().Down, 3000, sum.Value+sum.Margins().Up)
	}
	held.wants(t, 0.925, 0.975)
}

func TestPercentilesAreOrderStatistics(t *testing.T) {
	h := Histogram{}
	for i := range 100 {
		h[float64(i+1)]++
	}
	// For 100 observations, binomial tails of 2.5% end at ranks 40 and 61, and at 90 and 100.
	for percent, want := range map[int64][3]float64{50: {50, 40, 61}, 95: {95, 90, 100}} {
		if value, low, high := h.Percentile(percent, 0, 999); [3]float64{value, low, high} != want {
			t.Errorf("%d: got %v from %v to %v, want %v", percent, value, low, high, want)
		}
	}
	if value, low, high := (Histogram{3: 2, 8: 1}).Percentile(50, 0, 999); value != 3 || low != 0 || high != 999 {
		t.Errorf("three observations give %v from %v to %v", value, low, high)
	}
}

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
