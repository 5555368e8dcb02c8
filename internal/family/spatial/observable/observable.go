// Package observable reads what --measure adds to the shares of a lattice run.
package observable

import (
	"slices"
	"strings"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/spatial"
)

// The observables.
const (
	Changes  = "changes"
	Payoff   = "payoff"
	Clusters = "clusters"
	Drift    = "drift"
)

// All names what --measure can add, in the order of the series' columns.
func All() []string { return []string{Changes, Payoff, Clusters, Drift} }

// Parse reads a list of names, or "all".
func Parse(text string) ([]string, error) {
	var asked []string
	for word := range strings.SplitSeq(text, ",") {
		name, err := input.Choose("observable", word, append(All(), "all"))
		if err != nil {
			return nil, err
		}
		asked = append(asked, name)
	}
	if slices.Contains(asked, "all") {
		return []string{"all"}, nil
	}
	return slices.DeleteFunc(All(), func(name string) bool { return !slices.Contains(asked, name) }), nil
}

// Read appends the readings of some observables at the latest step. Clusters gives three for each strategy, and Drift two.
func Read(readings []float64, names []string, sim *spatial.Simulation, m spatial.Model) []float64 {
	for _, name := range names {
		switch name {
		case Changes:
			readings = append(readings, float64(sim.Changes()))
		case Payoff:
			readings = append(readings, num.Float(sim.MeanPayoff()))
		case Clusters:
			for _, sizes := range sim.Clusters() {
				var clusters, cells, largest int64
				for _, s := range sizes {
					clusters += s.Clusters
					cells += s.Clusters * s.Cells
					largest = s.Cells
				}
				readings = append(readings, float64(clusters), float64(cells)/float64(max(1, clusters)), float64(largest))
			}
		case Drift:
			x, y := drift(sim.Previous().Lattice(), sim.Current().Lattice(), m)
			readings = append(readings, x, y)
		}
	}
	return readings
}

// drift says which way strategies spread in a step. Each cell that changed has
// a mean offset from the neighbours that held its new strategy, and the drift is
// the mean of those. It is 0 on average under a rule that favours no direction.
func drift(before, after *spatial.Lattice, m spatial.Model) (right, down float64) {
	// Every number of neighbours divides this, so the sums are exact, and 0 for a symmetric pattern.
	const whole = 840
	var offsets [][2]int
	for i := range 9 {
		dx, dy := i%3-1, i/3-1
		if i != 4 && (dx*dy == 0 || m.Neighbors == spatial.NeighborsMoore || m.Neighbors == spatial.NeighborsHex && dx != dy) {
			offsets = append(offsets, [2]int{dx, dy})
		}
	}
	var sumX, sumY, changes int64
	width, height := after.Size()
	for y := range height {
		for x := range width {
			now := after.At(x, y)
			if now == before.At(x, y) {
				continue
			}
			var fromX, fromY, sources int
			for _, d := range offsets {
				u, v := x+d[0], y+d[1]
				if u < 0 || u == width || v < 0 || v == height {
					if m.Edges == spatial.EdgesFixed {
						continue
					}
					u, v = (u+width)%width, (v+height)%height
				}
				if before.At(u, v) == now {
					fromX, fromY = fromX+d[0], fromY+d[1]
					sources++
				}
			}
			weight := whole / max(1, sources)
			sumX -= int64(fromX * weight)
			sumY -= int64(fromY * weight)
			changes++
		}
	}
	total := float64(whole * max(1, changes))
	return float64(sumX) / total, float64(sumY) / total
}
