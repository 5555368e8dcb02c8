package kernel

// A move fills one line of the halo: it takes each tile's bit from one of two
// vectors, and hands it to the neighbouring tile.
//
// The bits that land in any one word come from at most two shifts, one of the
// same word (near) and one of any word (far).
type move struct {
	to, from, other int // places along the axis

	pick                   vector // tiles that give from and not other
	keep                   vector // tiles whose bit stays as it is
	near, nearUp, nearDown vector // which bits land, and the shifts left and right
	far, farUp, farDown    vector
	farWord                vector // as two indexes of 32-bit halves, the form that VPERMD takes
}

func (v *vector) set(tile int)      { v[tile/64] |= 1 << (tile % 64) }
func (v *vector) has(tile int) bool { return v[tile/64]>>(tile%64)&1 != 0 }

func (v *vector) and(w *vector) (both vector) {
	for i := range both {
		both[i] = v[i] & w[i]
	}
	return both
}

// connect works out an axis's masks and moves. Tiles that are neighbours along
// it are pitch bits apart.
func (a *axis) connect(pitch, tiles int, wrap bool) {
	index := func(tile int) int { return tile / pitch % a.tiles }
	var all, afterLong vector
	for tile := range tiles {
		i := index(tile)
		all.set(tile)
		if i >= a.short {
			a.long.set(tile)
		}
		if i == 0 || i > a.short {
			afterLong.set(tile)
		}
		if i > 0 {
			a.notFirst.set(tile)
		}
		if i < a.tiles-1 {
			a.notLast.set(tile)
		}
	}
	add := func(side int, m move) {
		for tile := range tiles {
			i := index(tile) + side
			if !m.keep.has(tile) && (wrap || i >= 0 && i < a.tiles) {
				m.route(tile+((i+a.tiles)%a.tiles-index(tile))*pitch, tile)
			}
		}
		a.halo = append(a.halo, m)
	}
	// Inner lines come first: a tile of one cell passes on its own halo.
	end := a.size
	add(-1, move{to: -1, from: end - 1, other: end - 2, pick: a.long})
	add(-1, move{to: -2, from: end - 2, other: end - 3, pick: a.long})
	if a.short > 0 {
		add(+1, move{to: end - 1, pick: all, keep: a.long})
	}
	add(+1, move{to: end, from: 0, other: 1, pick: afterLong})
	add(+1, move{to: end + 1, from: 1, other: 1, pick: all})
}

// route adds one tile's bit to the move.
func (m *move) route(from, to int) {
	word, shift := to/64, to%64-from%64
	up, down := uint64(max(shift, 0)), uint64(max(-shift, 0))
	if from/64 == word && (m.near[word] == 0 || m.nearUp[word] == up && m.nearDown[word] == down) {
		m.near.set(to)
		m.nearUp[word], m.nearDown[word] = up, down
		return
	}
	m.far.set(to)
	m.farUp[word], m.farDown[word] = up, down
	lowHalf := uint64(from / 64 * 2)
	m.farWord[word] = lowHalf | (lowHalf+1)<<32
}

// copyRows fills the halo above and below columns x0 to x1-1.
func (e *slicedEngine) copyRows(words []uint64, x0, x1 int) {
	for i := range e.y.halo {
		m := &e.y.halo[i]
		e.routines.move(m, words[e.offset(x0, m.to):], words[e.offset(x0, m.from):], words[e.offset(x0, m.other):], x1-x0, e.stride)
	}
}

// copyColumns fills the halo at the sides. Run after copyRows, it fills the corners too.
func (e *slicedEngine) copyColumns(words []uint64) {
	for i := range e.x.halo {
		m := &e.x.halo[i]
		e.routines.move(m, words[e.offset(m.to, -2):], words[e.offset(m.from, -2):], words[e.offset(m.other, -2):], e.y.size+4, e.shape.Lanes)
	}
}
