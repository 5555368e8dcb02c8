package repeated

import (
	"encoding/json"
	"fmt"
	"math/big"
	"testing"

	"github.com/agon/agon/random"
)

// TestOneRepeatIsCovered draws matches whose means are known. As in a real
// game, a pair either agrees on one favourite or the other, or never agrees.
func TestOneRepeatIsCovered(t *testing.T) {
	const trials, rounds = 60, 100
	for _, c := range []struct {
		entrants, oneRole  int
		selfPlay, lopsided bool
		missed             float64
		widest             float64
	}{
		{entrants: 4, selfPlay: true, widest: 7},
		{entrants: 8, widest: 5.5},
		{entrants: 24, widest: 2},
		{entrants: 24, selfPlay: true, lopsided: true, oneRole: 3, missed: 0.2, widest: 2.7},
	} {
		f := roundRobinMetadata{Rounds: rounds, Noise: new(big.Rat), Repeats: 1, SelfPlay: c.selfPlay, Unit: big.NewInt(1), Range: [2]float64{0, 7}}
		for i := range c.entrants {
			f.Entrants = append(f.Entrants, entrantMetadata{Name: fmt.Sprint(i), Plays: [2]bool{true, i >= c.oneRole}})
		}
		metadata, _ := json.Marshal(f)
		stream, outcomes := random.NewSeed(1).Stream(), [3][2]float64{{7, 3}, {3, 7}, {0, 0}}
		var intervals, covered, width float64
		for range trials {
			ranking, err := Format{}.NewRanking(metadata)
			if err != nil {
				t.Fatal(err)
			}
			strength, sums, seats := make([]float64, c.entrants), make([]float64, c.entrants), make([]float64, c.entrants)
			for i := range strength {
				strength[i] = 0.05 + stream.Float64()
			}
			for i, lane := range ranking.(*roundRobinRanking).lanes {
				if stream.Float64() < c.missed {
					continue
				}
				row, column := lane.entrantsByRole()
				clash, first := 0.5*min(strength[row], strength[column]), strength[row]/(strength[row]+strength[column])
				if c.lopsided {
					first = (first + 1) / 2
				}
				chances, outcome, u := [3]float64{(1 - clash) * first, (1 - clash) * (1 - first), clash}, 0, stream.Float64()
				for ; outcome < 2 && u >= chances[outcome]; outcome++ {
					u -= chances[outcome]
				}
				for role, entrant := range [2]int{row, column} {
					sums[entrant] += chances[0]*outcomes[0][role] + chances[1]*outcomes[1][role]
					seats[entrant]++
				}
				if err := ranking.Add(i, 0, fmt.Appendf(nil, `{"row_score":%v,"column_score":%v}`, rounds*outcomes[outcome][0], rounds*outcomes[outcome][1])); err != nil {
					t.Fatal(err)
				}
			}
			for i, s := range ranking.Standings().Entrants {
				intervals, width = intervals+1, width+s.CI95[1]-s.CI95[0]
				if s.CI95[0] <= sums[i]/seats[i] && sums[i]/seats[i] <= s.CI95[1] {
					covered++
				}
			}
		}
		t.Logf("%+v: %.3f are covered, with a width of %.2f", c, covered/intervals, width/intervals)
		if covered < 0.95*intervals || width > c.widest*intervals {
			t.Fail()
		}
	}
}
