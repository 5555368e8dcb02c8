package bargain

const (
	// contextBits is how much of the recent past a forecast can depend on.
	contextBits = 7
	contexts    = 1 << contextBits
	// pseudocount is small, since most opponents do the same in the same context.
	pseudocount = 0.2
	// splitOdds is the prior odds that one more bit of the past matters.
	splitOdds = 1.5
	// maxOdds and maxCount let a forecast recover when the opponent changes.
	maxOdds  = 1e4
	maxCount = 64
)

// A forecast predicts the opponent's action from a context: the recent past as
// bits, with the latest lowest. It averages over all choices of how far back to
// look, by how well each has predicted. This is context-tree weighting (Willems,
// Shtarkov and Tjalkens, 1995).
//
// The node for a context's lowest d bits is at index 1<<d plus those bits.
type forecast [2 * contexts]node

// A node holds what the opponent has done in one context.
type node struct {
	counts [2]float64 // by the opponent's action
	odds   float64    // that the children predict better than this node
	// deeper is those odds as a probability, and own is the rest of it times
	// this node's chance of action 1. They spare predict from dividing.
	deeper, own float64
}

func newForecast() *forecast {
	f := new(forecast)
	for i := range f {
		if i < contexts {
			f[i].odds = splitOdds
		}
		f[i].refresh()
	}
	return f
}

func (n *node) chance(action int) float64 {
	return (n.counts[action] + pseudocount) / (n.counts[0] + n.counts[1] + 2*pseudocount)
}

func (n *node) refresh() {
	n.deeper, n.own = n.odds/(1+n.odds), n.chance(1)/(1+n.odds)
}

// learn counts an action in a context of which only the lowest known bits have
// happened. It returns the probability that the forecast gave that action.
func (f *forecast) learn(context, known, action int) (probability float64) {
	for depth := known; depth >= 0; depth-- {
		n := &f[1<<depth|context&(1<<depth-1)]
		if own := n.chance(action); depth == known {
			probability = own
		} else {
			weighted := float64(n.odds * probability)
			probability = (own + weighted) / (1 + n.odds)
			n.odds = min(max(weighted/own, 1/maxOdds), maxOdds)
		}
		n.counts[action]++
		if n.counts[action] > maxCount {
			n.counts[0], n.counts[1] = n.counts[0]/2, n.counts[1]/2
		}
		n.refresh()
	}
	return probability
}

// predict fills in the probability of action 1 in every context, from the root down.
func (f *forecast) predict(chances *[contexts]float64) {
	var left [contexts]float64 // the weight that shallower nodes have not taken
	chances[0], left[0] = f[1].own, f[1].deeper
	for width := 2; width <= contexts; width *= 2 {
		for context := width - 1; context >= 0; context-- {
			parent, n := context&(width/2-1), &f[width+context]
			chances[context] = chances[parent] + float64(left[parent]*n.own)
			left[context] = left[parent] * n.deeper
		}
	}
}
