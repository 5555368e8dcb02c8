package montecarlo

import (
	"encoding/binary"
	"math/bits"
)

// A grid is the fastest path: async updates under a pairwise rule, with codes, on
// a large lattice. Within a step it keeps only the codes up to date. An update of an
// inner cell has no branch: it always adds a word, mostly 0, to each of three rows.
type grid struct {
	codes         []uint8
	adoption      *[256][256]chance
	cells, degree int
	width         int
	steps         [8]int
	// changes holds the words for the rows above, at and below a cell, from the column
	// to its left, by twice its strategy plus 1 if it changes.
	changes [3][4]uint32
}

func newGrid(w *World) *grid {
	g := &grid{codes: w.codes[:len(w.codes)+1], adoption: w.book.adoption, cells: w.Net.Nodes, degree: len(w.Net.Shifts), width: w.Net.Width}
	g.changes[1][1] = 1 << 8
	for d, s := range w.Net.Shifts {
		g.steps[d] = s.Y*g.width + s.X
		g.changes[1+s.Y][1] += 2 << (8 * (1 + s.X))
	}
	for row := range g.changes {
		g.changes[row][3] = -g.changes[row][1]
	}
	return g
}

// portableUpdates makes the updates from r until end. It stops early at one that falls on a side, and returns where it stopped.
func (g *grid) portableUpdates(r, end wyrand) wyrand {
	for codes := g.codes; r != end; r += wyrandStep {
		i, t := r.first().pick(g.cells)
		code := codes[i]
		if code >= onSide {
			break
		}
		if d, t := t.pick(g.degree); t.sample() < g.adoption[code][codes[i+g.steps[d&7]]] {
			for row := range g.changes {
				word := codes[i-1+(row-1)*g.width:]
				binary.LittleEndian.PutUint32(word, binary.LittleEndian.Uint32(word)+g.changes[row][code&1*2+1])
			}
		}
	}
	return r
}

func (e *Engine) gridAsync(first, updates uint64) {
	g, net := e.grid, e.world.Net
	for last := first + updates; first < last; first++ {
		r := e.random.updates.skip(first)
		first += e.beforeMutation(first, last-first)
		end := e.random.updates.skip(first)
		for r = g.updates(r, end); r != end; r = g.updates(r+wyrandStep, end) {
			i, t := r.first().pick(g.cells)
			around := net.Around(uint32(i))
			if m := meet(uint32(i), around, t); m.sample < g.adoption[g.codes[i]][g.codes[m.neighbour]] {
				flip(g.codes, m.node, around)
			}
		}
		if first < last {
			i, _ := end.first().pick(g.cells)
			if s, _ := e.mutant(first); s != g.codes[i]&1 {
				flip(g.codes, uint32(i), net.Around(uint32(i)))
			}
		}
	}
}

// readGrid brings the strategies and their counts up to date. A cell that changed and changed back is no flip.
func (e *Engine) readGrid() {
	codes, strategy, previous := e.world.codes, e.world.Strategy, e.previous
	i, ones, flips := 0, 0, 0
	for ; i+8 <= len(codes); i += 8 {
		word := binary.LittleEndian.Uint64(codes[i:]) & eachByte
		binary.LittleEndian.PutUint64(strategy[i:], word)
		ones += bits.OnesCount64(word)
		flips += bits.OnesCount64(word ^ binary.LittleEndian.Uint64(previous[i:]))
	}
	for ; i < len(codes); i++ {
		strategy[i] = codes[i] & 1
		ones += int(strategy[i])
		flips += int(strategy[i] ^ previous[i])
	}
	e.counts[0], e.counts[1], e.flips = int64(len(codes)-ones), int64(ones), int64(flips)
}
