package spatial

import (
	"math"
	"slices"
	"strings"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/spatial"
)

const (
	changesObservable  = "changes"
	payoffObservable   = "payoff"
	clustersObservable = "clusters"
	driftObservable    = "drift"
)

// observables names what --measure can add, in the order of the series' columns.
func observables() []string {
	return []string{changesObservable, payoffObservable, clustersObservable, driftObservable}
}

func parseObservables(text string) ([]string, error) {
	var asked []string
	for word := range strings.SplitSeq(text, ",") {
		name, err := input.Choose("observable", word, append(observables(), "all"))
		if err != nil {
			return nil, err
		}
		asked = append(asked, name)
	}
	if slices.Contains(asked, "all") {
		return []string{"all"}, nil
	}
	return slices.DeleteFunc(observables(), func(name string) bool { return !slices.Contains(asked, name) }), nil
}

// A quantity is a number that describes a step or a run, and its bounds.
type quantity struct {
	name string
	// strategy is "" unless there is one such quantity for each.
	strategy    string
	least, most float64
}

func (q quantity) key() string {
	if q.strategy == "" {
		return q.name
	}
	return q.name + "_" + q.strategy
}

// mean returns the quantity that is this one's mean over steps.
func (q quantity) mean() quantity {
	q.name = "mean_" + strings.TrimPrefix(q.name, "mean_")
	return q
}

// measured lists what [latticePlan.read] gives.
func (f *latticeMetadata) measured() (all []quantity) {
	cells := float64(f.cells())
	for _, name := range f.Measure {
		switch name {
		case changesObservable:
			all = append(all, quantity{"changes", "", 0, cells})
		case payoffObservable:
			games := 9.0
			if f.Graph != "" {
				games = cells
			}
			reach := min(f.Reach*games, math.MaxFloat64)
			all = append(all, quantity{"mean_payoff", "", -reach, reach})
		case clustersObservable:
			for _, s := range f.names() {
				all = append(all, quantity{"clusters", s, 0, cells}, quantity{"mean_cluster_size", s, 0, cells}, quantity{"largest_cluster", s, 0, cells})
			}
		case driftObservable:
			all = append(all, quantity{"drift_x", "", -1, 1}, quantity{"drift_y", "", -1, 1})
		}
	}
	return all
}

// read appends the latest step's observables.
func (p *latticePlan) read(readings []float64, sim *spatial.Simulation) []float64 {
	for _, name := range p.Measure {
		switch name {
		case changesObservable:
			readings = append(readings, float64(sim.Changes()))
		case payoffObservable:
			readings = append(readings, num.Float(sim.MeanPayoff()))
		case clustersObservable:
			for _, sizes := range sim.Clusters() {
				var clusters, cells, largest int64
				for _, s := range sizes {
					clusters, cells, largest = clusters+s.Clusters, cells+s.Clusters*s.Cells, s.Cells
				}
				readings = append(readings, float64(clusters), float64(cells)/float64(max(1, clusters)), float64(largest))
			}
		case driftObservable:
			x, y := drift(sim.Previous().Lattice(), sim.Current().Lattice(), p.world.model)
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
					fromX, fromY, sources = fromX+d[0], fromY+d[1], sources+1
				}
			}
			weight := whole / max(1, sources)
			sumX, sumY, changes = sumX-int64(fromX*weight), sumY-int64(fromY*weight), changes+1
		}
	}
	total := float64(whole * max(1, changes))
	return float64(sumX) / total, float64(sumY) / total
}
