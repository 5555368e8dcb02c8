package experiment

import (
	"math/big"
	"slices"
	"strings"

	"github.com/agon/agon/spatial"
)

// fewCells is a few small clusters. A strategy that is down to fewer cells in one
// run may die out in another, or may recover where in this one it did not.
const fewCells = 100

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
	case strings.HasPrefix(q.name, "mean_"+driftObservable):
		return []float64{0} // nothing drifts once one strategy is left
	}
	return []float64{q.least, q.most}
}

// fewestCells returns the fewest that any strategy had in a run. For a record
// that does not say, it takes the last step's, or a share that runs often fall to.
func (t *latticeTally) fewestCells(r latticeResult) int64 {
	if r.Fewest != nil {
		return *r.Fewest
	}
	fewest := t.cells() / 30
	for i, q := range t.quantities {
		if q.name == "cooperators" || q.name == "count" {
			count, _ := r.figures[i].Int64()
			fewest = min(fewest, count, t.cells()-count)
		}
	}
	return fewest
}

// hasChance reports whether two runs can differ.
func (t *latticeTally) hasChance() bool {
	mutates := t.Mutation != nil && t.Mutation.Sign() > 0
	if t.Init == randomStart {
		if !t.startsWithOneStrategy() {
			return true
		}
		if !mutates && t.absorbed() == len(t.runs) {
			return false
		}
	}
	sampled := slices.ContainsFunc(t.first().Pairings, func(p pairing) bool { return p.Method == sampledPairing })
	randomRule := t.Rule != bestRule || t.Ties == spatial.TiesRandom.String() || t.Update != spatial.UpdateSync.String()
	return t.Steps > 0 && (mutates || randomRule || sampled) || t.hasRandomGraph()
}

// startsWithOneStrategy reports whether the shares of a random start leave it no choice.
func (f *latticeFacts) startsWithOneStrategy() bool {
	if f.P != nil {
		return f.P.IsInt()
	}
	present := slices.DeleteFunc(slices.Clone(f.Shares), func(share *big.Rat) bool { return share.Sign() == 0 })
	return len(present) == 1
}

// hasRandomGraph reports whether each run draws a graph of its own.
func (f *latticeFacts) hasRandomGraph() bool {
	kind, parameters, generated := strings.Cut(f.Graph, ":nodes=")
	return generated && kind != spatial.GraphRing.String() && !strings.Contains(parameters, "seed=")
}
