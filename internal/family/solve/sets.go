package solve

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/agon/agon/equilibrium"
	"github.com/agon/agon/game"
)

// maxConvexSets bounds both the sets, which can be exponentially many, and the
// equilibria that are sorted into them.
const maxConvexSets = 2000

// An equilibriumShape says what equilibria lie between the extreme ones.
type equilibriumShape struct {
	// isolated says that there are none.
	isolated bool
	// sets holds the largest sets of two or more extreme equilibria in which
	// every row strategy goes with every column strategy. Each player may mix
	// its strategies in a set at will. It is nil past the limit.
	sets [][]int
}

func shapeOf(equilibria []equilibrium.Equilibrium) equilibriumShape {
	// The equilibria are edges between the two players' distinct strategies.
	edges, numbers := make([][2]int, len(equilibria)), [2]map[string]int{{}, {}}
	for i, e := range equilibria {
		for role, strategy := range e.Strategies {
			key := fmt.Sprint(fractionTable(strategy))
			if _, ok := numbers[role][key]; !ok {
				numbers[role][key] = len(numbers[role])
			}
			edges[i][role] = numbers[role][key]
		}
	}
	if len(numbers[game.Row]) == len(edges) && len(numbers[game.Column]) == len(edges) {
		return equilibriumShape{isolated: true, sets: [][]int{}}
	}
	if len(edges) > maxConvexSets {
		return equilibriumShape{}
	}
	return equilibriumShape{sets: maximalBicliques(edges, len(numbers[game.Row]))}
}

// maximalBicliques returns the edges of each that has several. Its columns are
// always those that some of the rows have in common.
func maximalBicliques(edges [][2]int, rows int) [][]int {
	partners := make([]big.Int, rows) // a bit for each column
	for _, e := range edges {
		p := &partners[e[game.Row]]
		p.SetBit(p, e[game.Column], 1)
	}
	var common []*big.Int
	var both big.Int
	seen := map[string]bool{"": true}
	add := func(columns *big.Int) {
		if key := string(columns.Bytes()); !seen[key] {
			seen[key] = true
			common = append(common, new(big.Int).Set(columns))
		}
	}
	for row := range partners {
		for _, columns := range common {
			add(both.And(columns, &partners[row]))
		}
		add(&partners[row])
		if len(common) > maxConvexSets {
			return nil
		}
	}
	var sets [][]int
	for _, columns := range common {
		var set []int
		for i, e := range edges {
			if columns.Bit(e[game.Column]) == 1 && both.And(columns, &partners[e[game.Row]]).Cmp(columns) == 0 {
				set = append(set, i)
			}
		}
		if len(set) > 1 {
			sets = append(sets, set)
		}
	}
	slices.SortFunc(sets, slices.Compare)
	return sets
}
