package spatial_test

import (
	"context"
	"math/big"
	"slices"
	"strings"

	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/random"
	"github.com/agon/agon/spatial"
)

func rat(text string) *big.Rat { return must(num.Parse(text)) }

func matrix(rows ...string) *spatial.Game {
	payoffs := make([][]*big.Rat, len(rows))
	for i, row := range rows {
		for _, text := range strings.Fields(row) {
			payoffs[i] = append(payoffs[i], rat(text))
		}
	}
	return must(spatial.NewGame(payoffs))
}

// evenMix returns a random start for the model. With a graph, the size is the graph's.
func evenMix(m spatial.Model, width, height int, seed uint64) *spatial.Lattice {
	if m.Graph != nil {
		width, height = m.Graph.Nodes(), 1
	}
	return must(spatial.Mixed(context.Background(), width, height, slices.Repeat([]*big.Rat{rat("1")}, m.Strategies()), random.NewSeed(seed)))
}

// outside hides that a rule is built in, and that it only imitates.
type outside struct{ spatial.Rule }

// donation is the experiment of Ohtsuki and others (2006), at a cost of 1.
func donation(benefit string) spatial.Fixation {
	net := new(big.Rat).Sub(rat(benefit), rat("1"))
	return spatial.Fixation{
		Model: spatial.Model{
			Game: matrix(net.String()+" -1", benefit+" 0"), Neighbors: spatial.NeighborsVonNeumann, NoSelf: true,
			Update: spatial.UpdateAsync, Rule: spatial.DeathBirth(rat("0.01")),
		},
		Width: 10, Height: 10, Resident: spatial.Defect, Mutant: spatial.Cooperate, MaxSteps: 1e6,
	}
}
