package montecarlo

import "github.com/agon/agon/spatial/internal/network"

// batch is how many meetings are drawn at once. Who meets whom under a pairwise rule does not depend
// on the strategies, so one loop, whose loads overlap, draws meetings and another applies them.
const batch = 256

// A meeting is a node, the neighbour that it may copy, and the draw that the chance of that must exceed.
type meeting struct {
	node, neighbour uint32
	sample          chance
}

// drawMeetings draws async updates.
func drawMeetings(meetings []meeting, net *network.Network, r wyrand) {
	nodes := net.Nodes
	if net.First != nil {
		first, to := net.First, net.To
		for k := range meetings {
			i, t := r.first().pick(nodes)
			r += wyrandStep
			from := first[i]
			d, t := t.pick(int(first[i+1] - from))
			meetings[k] = meeting{uint32(i), from + uint32(d), t.sample()}
			if first[i+1] == from {
				meetings[k].sample = certain // which no chance exceeds
			}
		}
		for k, m := range meetings {
			if m.sample < certain {
				meetings[k].neighbour = to[m.neighbour]
			} else {
				meetings[k].neighbour = m.node
			}
		}
		return
	}
	for k := range meetings {
		i, t := r.first().pick(nodes)
		meetings[k] = meet(uint32(i), net.Around(uint32(i)), t)
		r += wyrandStep
	}
}

// listMeetings draws the sync updates of the nodes from i on.
func listMeetings(meetings []meeting, net *network.Network, i uint32, r wyrand) {
	for k := range meetings {
		meetings[k] = meet(i, net.Around(i), r.first())
		i, r = i+1, r+wyrandStep
	}
}

// meet draws a node's meeting. One with no neighbours meets itself.
func meet(i uint32, around network.Nodes, t fraction) meeting {
	model := i
	d, t := t.pick(around.Len())
	if d < around.Len() {
		model = around.At(d)
	}
	return meeting{i, model, t.sample()}
}

// pairsAsync makes async updates under a pairwise rule.
func (e *Engine) pairsAsync(first, updates uint64) {
	w := &e.world
	for end := first + updates; first < end; first += batch {
		meetings := e.meetings[:min(batch, end-first)]
		drawMeetings(meetings, w.Net, e.random.updates.skip(first))
		if w.codes == nil {
			for _, m := range meetings {
				if s := w.Strategy[m.neighbour]; s != w.Strategy[m.node] && e.adopts(m) {
					e.change(m.node, s)
				}
			}
			continue
		}
		for k := 0; ; k++ {
			if k = nextAdoption(meetings, k, w.codes, w.book.adoption); k == len(meetings) {
				break
			}
			i := meetings[k].node
			e.change(i, w.codes[i]&1^1)
		}
	}
}

// nextAdoption finds the first meeting from k on that changes its node. With no
// call in it, the loop keeps everything in registers.
//
//go:noinline
func nextAdoption(meetings []meeting, k int, codes []uint8, adoption *[256][256]chance) int {
	for ; k < len(meetings); k++ {
		if m := meetings[k]; m.sample < adoption[codes[m.node]][codes[m.neighbour]] {
			break
		}
	}
	return k
}

// pairsSync works out the next strategies of the nodes from i on, under a pairwise rule.
func (e *Engine) pairsSync(next []uint8, i uint32, first uint64) {
	var room [batch]meeting
	w := &e.world
	for done := 0; done < len(next); done += batch {
		meetings := room[:min(batch, len(next)-done)]
		listMeetings(meetings, w.Net, i+uint32(done), e.random.updates.skip(first+uint64(done)))
		next := next[done:][:len(meetings)]
		if codes := w.codes; codes != nil {
			adoption := w.book.adoption
			for k, m := range meetings {
				code := codes[m.node]
				next[k] = code&1 ^ uint8((uint64(m.sample)-uint64(adoption[code][codes[m.neighbour]]))>>63)
			}
			continue
		}
		for k, m := range meetings {
			next[k] = w.Strategy[m.node]
			if next[k] != w.Strategy[m.neighbour] && e.adopts(m) {
				next[k] = w.Strategy[m.neighbour]
			}
		}
	}
}

// A fermiTable brackets the Fermi function, which leaves one draw in a hundred or so to need an exponential.
type fermiTable [2*fermiReach*fermiDensity + 1]chance

const (
	fermiReach   = 24 // beyond this the chance rounds to 0 or 1
	fermiDensity = 16
)

func newFermiTable() *fermiTable {
	t := new(fermiTable)
	for k := range t {
		t[k] = fermi(float64(k-fermiReach*fermiDensity) / fermiDensity)
	}
	return t
}

// exceeds reports whether fermi(x) > sample. The bracket is wider by 1 each way than rounding could make it.
func (t *fermiTable) exceeds(x float64, sample chance) bool {
	if !(x > 1-fermiReach && x < fermiReach-1) {
		return x > 0
	}
	k := int((x + fermiReach) * fermiDensity)
	if uint32(sample-t[k]+1) <= uint32(t[k+1]-t[k]+2) {
		return sample < fermi(x)
	}
	return sample < t[k]
}

// adopts reports whether a node copies a neighbour of another strategy, where payoffs are kept as sums.
func (e *Engine) adopts(m meeting) bool {
	w, r := &e.world, &e.process.Rule
	if e.fermi != nil {
		mine, theirs := w.rounded(w.sums[m.node], w.divisor(m.node)), w.rounded(w.sums[m.neighbour], w.divisor(m.neighbour))
		return e.fermi.exceeds((theirs-mine)/r.Temperature, m.sample)
	}
	if r.Kind == Proportional && !w.Average && w.sums[m.neighbour] <= w.sums[m.node] {
		return false
	}
	return m.sample < r.adoption(w, m.node, m.neighbour)
}
