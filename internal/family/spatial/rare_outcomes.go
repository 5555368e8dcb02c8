package spatial

import (
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/agon/agon/internal/family/spatial/observable"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/spatial"
)

// plausible returns the values that one more run may well give a figure, whatever the runs so far gave.
func (t *latticeTally) plausible(figure int) []float64 {
	q := t.quantities[figure]
	switch {
	case !t.hasChance():
		return nil
	case t.samples[figure].Agree():
		return []float64{q.least, q.most}
	case !t.nearExtinction:
		return nil
	case strings.HasPrefix(q.name, "mean_"+observable.Drift):
		return []float64{0} // nothing drifts once one strategy is left
	}
	return []float64{q.least, q.most}
}

// fewCells is a few small clusters. A strategy that is down to fewer may die out
// in one run, and recover in another. On a small lattice even a thriving one has few.
func (m *latticeMetadata) fewCells() float64 { return min(100, 1.5*math.Sqrt(float64(m.cells()))) }

// restsOnFewCells reports whether the place or the start leaves a strategy's survival to a few cells.
func (m *latticeMetadata) restsOnFewCells() bool {
	const smallLattice, fewBlocks = 25 * 25, 10
	cells := float64(m.cells())
	hasHubs := strings.HasPrefix(m.Graph, spatial.GraphScaleFree.String()+":")
	if cells <= smallLattice || hasHubs || m.Init == CenterStart {
		return true
	}
	shares := m.startingShares()
	if len(shares) == 0 {
		return false
	}
	// Where cells copy the best, the first steps may leave only the 3 x 3 blocks of cooperators.
	blocks := cells
	for range 9 {
		blocks *= shares[0]
	}
	needsBlocks := len(shares) == 2 && m.Rule == bestRule && m.Graph == ""
	return needsBlocks && blocks < fewBlocks || cells*slices.Min(shares) < m.fewCells()
}

// startingShares returns each strategy's part of a random start, or nil if none were given.
func (m *latticeMetadata) startingShares() (shares []float64) {
	if m.P != nil {
		return []float64{1 - num.Float(m.P), num.Float(m.P)}
	}
	total := new(big.Rat)
	for _, share := range m.Shares {
		total.Add(total, share)
	}
	for _, share := range m.Shares {
		shares = append(shares, num.Float(share)/num.Float(total))
	}
	return shares
}

// endsWithFewCells reports whether some strategy had only a few at a run's last step.
func (t *latticeTally) endsWithFewCells(r latticeResult) bool {
	for i, q := range t.quantities {
		count, _ := r.figures[i].Int64()
		if (q.name == "cooperators" || q.name == "count") && float64(min(count, t.cells()-count)) < t.fewCells() {
			return true
		}
	}
	return false
}

// hasChance reports whether two runs can differ.
func (t *latticeTally) hasChance() bool {
	mutates := t.Mutation != nil && t.Mutation.Sign() > 0
	if t.Init == randomStart {
		if !slices.Contains(t.startingShares(), 1) {
			return true
		}
		if !mutates && t.absorbed() == len(t.runs) {
			return false
		}
	}
	randomRule := t.Rule != bestRule || t.Ties == spatial.TiesRandom.String() || t.Update != spatial.UpdateSync.String()
	return t.Steps > 0 && (mutates || randomRule || hasSampled(t.first().Pairings)) || t.hasRandomGraph()
}

// hasRandomGraph reports whether each run draws a graph of its own.
func (m *latticeMetadata) hasRandomGraph() bool {
	kind, parameters, generated := strings.Cut(m.Graph, ":nodes=")
	return generated && kind != spatial.GraphRing.String() && !strings.Contains(parameters, "seed=")
}
