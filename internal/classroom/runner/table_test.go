package runner

import (
	"slices"
	"testing"

	"github.com/agon/agon/internal/tournament"
)

func TestRanksAreThoseThatTheIntervalsAllow(t *testing.T) {
	type ranked struct {
		name              string
		rank, best, worst int
	}
	want := []ranked{{"house", 0, 0, 0}, {"clear", 1, 1, 1}, {"high", 2, 2, 3}, {"middle", 3, 2, 4}, {"low", 4, 3, 4}, {"twin", 5, 5, 6}, {"other twin", 5, 5, 6}, {"none", 0, 0, 0}}
	for _, sign := range []float64{1, -1} {
		scored := func(name string, mean, margin float64) tournament.Standing {
			return tournament.Standing{Name: name, Score: new(sign * mean), CI95: &[2]float64{sign*mean - margin, sign*mean + margin}}
		}
		table := Table{LowerIsBetter: sign < 0}
		table.fill(tournament.Standings{Entrants: []tournament.Standing{
			{Name: "none"}, scored("twin", 1, 0), scored("low", 4, 0.6), scored("high", 6, 0.6), scored("middle", 5, 0.6),
			scored("other twin", 1, 0), scored("clear", 9, 1), scored("house", 10, 9),
		}}, 7)
		var got []ranked
		for _, s := range table.Standings {
			got = append(got, ranked{s.Entrant, s.Rank, s.Ranks[0], s.Ranks[1]})
		}
		if !slices.Equal(got, want) {
			t.Errorf("with the sign %v: got %v", sign, got)
		}
	}
}
