package repeated

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/testutil"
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
			ranking := testutil.Must(Format{}.NewRanking(metadata))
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
				testutil.Must(0, ranking.Add(i, 0, fmt.Appendf(nil, `{"row_score":%v,"column_score":%v}`, rounds*outcomes[outcome][0], rounds*outcomes[outcome][1])))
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

// sampledField has some students, and then a house with an agent for both roles and one for each.
func sampledField(seed uint64, students, opponents int) roundRobinMetadata {
	f := roundRobinMetadata{Seed: random.NewSeed(seed), Rounds: 1, Repeats: 2, SelfPlay: true, Noise: new(big.Rat), Unit: big.NewInt(1), Range: [2]float64{0, 100}}
	for i := range students {
		f.Entrants = append(f.Entrants, entrantMetadata{Name: fmt.Sprintf("entrant-%d-v1", i), Plays: [2]bool{true, true}})
	}
	for i, plays := range [][2]bool{{true, true}, {true, false}, {false, true}} {
		f.Entrants = append(f.Entrants, entrantMetadata{Name: fmt.Sprint("house-", i), Plays: plays})
	}
	f.sample(Sampling{opponents, 3})
	return f
}

func seatingsOf(f roundRobinMetadata) map[[2]int]bool {
	all := map[[2]int]bool{}
	for _, lane := range newScoreboard(f).listLanes() {
		row, column := lane.entrantsByRole()
		all[[2]int{row, column}] = true
	}
	return all
}

func TestSamplesOfOpponentsAreBalanced(t *testing.T) {
	for _, students := range []int{5, 11, 12, 13, 40} {
		f := sampledField(uint64(students), students, 10)
		seatings := seatingsOf(f)
		for i := range students {
			met := 0
			for j := range students {
				if seatings[[2]int{i, j}] != seatings[[2]int{j, i}] {
					t.Fatalf("%d and %d play only one seating", i, j)
				}
				if i != j && seatings[[2]int{i, j}] {
					met++
				}
			}
			house := seatings[[2]int{i, students}] && seatings[[2]int{students, i}] && seatings[[2]int{students + 1, i}] && seatings[[2]int{i, students + 2}]
			if met != min(10, students-1) || !house || !seatings[[2]int{i, i}] {
				t.Errorf("of %d students, %d meets %d, and the whole house: %v", students, i, met, house)
			}
		}
		if most := f.Seatings(len(f.Entrants)); len(seatings) > most {
			t.Errorf("%d seatings are past the bound of %d", len(seatings), most)
		}
	}
}

func TestOnlyTheSeedMovesASample(t *testing.T) {
	f := sampledField(1, 40, 10)
	before := seatingsOf(f)
	f.Entrants[7].Name = "entrant-7-v12"
	if !maps.Equal(before, seatingsOf(f)) {
		t.Error("a new version has other opponents")
	}
	if maps.Equal(before, seatingsOf(sampledField(2, 40, 10))) {
		t.Error("another seed gives the same opponents")
	}
}

func TestASampledScoreEstimatesTheFullOne(t *testing.T) {
	const students, seeds = 80, 5
	for name, mean := range map[string]func(own, other int) int64{
		"varied":        func(own, other int) int64 { return int64(10 + (own*7+other*other)%70) },
		"a rare victim": func(_, other int) int64 { return 10 + 80*int64(min(1, 1/(1+other%40))) },
		"a rich house":  func(_, other int) int64 { return 10 + 80*int64(other/students) },
	} {
		// Each entrant gets its mean against the other, give or take some chance.
		play := func(f roundRobinMetadata, chance func() int64) *scoreboard {
			b := newScoreboard(f)
			for _, lane := range b.listLanes() {
				row, column := lane.entrantsByRole()
				for range f.Repeats {
					lane.add(lane.seating, [2]int64{mean(row, column) + chance(), mean(column, row) + chance()})
				}
			}
			return b
		}
		truth := map[string]float64{}
		for _, s := range play(sampledField(0, students, 0), func() int64 { return 0 }).standings().table {
			truth[s.Agent] = num.Float(s.mean)
		}
		var held, bias, width float64
		for seed := range uint64(seeds) {
			r := rand.New(rand.NewPCG(seed, 0))
			for _, s := range play(sampledField(seed, students, 30), func() int64 { return r.Int64N(11) - 5 }).standings().table {
				if s.entrant >= students {
					continue
				}
				if want := truth[s.Agent]; s.CI95[0] <= want && want <= s.CI95[1] {
					held += 1.0 / students / seeds
				}
				bias += (num.Float(s.mean) - truth[s.Agent]) / students / seeds
				width += (s.CI95[1] - s.CI95[0]) / students / seeds
			}
		}
		if held < 0.94 || math.Abs(bias) > 0.3 || width > 18 {
			t.Errorf("%s: %.3f of the intervals hold, with a bias of %.2f and a width of %.1f", name, held, bias, width)
		}
	}
}
