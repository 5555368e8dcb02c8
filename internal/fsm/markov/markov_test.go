package markov

import (
	"math"
	"testing"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/fsm/fsmtest"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/random"
)

func TestEveryMethodEqualsTheRules(t *testing.T) {
	for trial := range uint64(150) {
		s := random.NewSeed(trial).Stream()
		g, noise, rounds := fsmtest.Game(s), fsmtest.Noise(s), 1+s.IntN(7)
		row, column := fsmtest.Table(s, g.Side(game.Row)), fsmtest.Table(s, g.Side(game.Column))
		m := NewModel(g, noise)
		c, _ := m.explore(t.Context(), row, column, rounds)
		walked, _ := c.walk(t.Context(), rounds, func(int64) {})
		doubled, _ := c.double(t.Context(), rounds, func(int64) {})
		for role, total := range fsmtest.Totals(row, column, rounds, noise) {
			if want := num.Float(total); math.Abs(walked[role]-want) > 1e-12 || math.Abs(doubled[role]-want) > 1e-12 {
				t.Fatalf("trial %d: walking gave %v and doubling %v, want %v", trial, walked, doubled, want)
			}
		}
		const long = 1 << 30
		totals, _ := m.Totals(t.Context(), row, column, long, nil)
		means, err := m.LongRun(t.Context(), row, column, nil)
		if err != nil || !(math.Abs(means[0]-totals[0]/long) < 1e-5 && math.Abs(means[1]-totals[1]/long) < 1e-5) {
			t.Fatalf("trial %d: the long run is %v, %v, but a long match gave %v", trial, means, err, totals)
		}
	}
}
