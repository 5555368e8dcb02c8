package spatial

import (
	"maps"
	"math/big"
	"slices"

	"github.com/agon/agon/spatial/internal/network"
)

// Counts returns how many cells hold each strategy of the game.
func (s *Simulation) Counts() []int64 { return slices.Clone(s.engine.counts()) }

// Changes counts the cells that differ between [Simulation.Previous] and
// [Simulation.Current]. Under async updates, a cell that changed and changed back is not one of them.
func (s *Simulation) Changes() int64 {
	switch {
	case s.resumed != nil:
		return s.resumed.differences(s.Current().Lattice())
	case s.hasPrevious:
		return s.engine.changes()
	}
	return 0
}

func (l *Lattice) differences(other *Lattice) int64 {
	if l.wide() == nil && other.wide() == nil {
		return l.cells.Differences(other.cells)
	}
	return differences(l.bytes(), other.bytes())
}

// Payoff returns exactly what a cell earns in the current lattice. It panics if there is no such cell.
func (s *Simulation) Payoff(x, y int) *big.Rat {
	checkCell(x, y, s.width, s.height)
	return s.payoffCalculator().Exact(func(i uint32) uint8 {
		return uint8(s.engine.at(int(i)%s.width, int(i)/s.width, false))
	}, uint32(y*s.width+x))
}

// MeanPayoff returns exactly what the cells of the current lattice earn on average. It reads every cell.
func (s *Simulation) MeanPayoff() *big.Rat {
	return s.payoffCalculator().Mean(s.Current().Lattice().colours())
}

// A ClusterSize says how many clusters have a certain number of cells.
type ClusterSize struct{ Cells, Clusters int64 }

// Clusters returns, for each strategy of the game, the sizes of its clusters from
// the smallest up. A cluster is a largest set of cells with one strategy that is
// connected through the model's neighbours. It reads every cell.
func (s *Simulation) Clusters() [][]ClusterSize {
	tallies := make([]map[int64]int64, s.model.Strategies())
	for i := range tallies {
		tallies[i] = map[int64]int64{}
	}
	network.Clusters(s.payoffCalculator().Net, s.Current().Lattice().colours(), func(strategy uint8, cells int64) { tallies[strategy][cells]++ })
	sizes := make([][]ClusterSize, len(tallies))
	for i, tally := range tallies {
		for _, cells := range slices.Sorted(maps.Keys(tally)) {
			sizes[i] = append(sizes[i], ClusterSize{cells, tally[cells]})
		}
	}
	return sizes
}
