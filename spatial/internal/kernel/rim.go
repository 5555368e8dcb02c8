package kernel

// A rimLine is a row or column of vectors that holds, in some tiles, cells of the
// rim: those along a fixed edge, whose blocks are smaller than the others'.
type rimLine struct {
	place int
	tiles vector
}

// findRim works out the span and rim of an axis with fixed ends. Tiles that are
// neighbours along it are pitch bits apart.
func (a *axis) findRim(pitch, tiles int) {
	a.inner = min(a.cells, 3)
	if a.cells < 3 {
		return // all its cells are alike
	}
	// When tiles are tiny, the rim shows in the halos of the second and the last but one.
	for _, place := range []int{-1, 0, a.size - 1, a.size} {
		line := rimLine{place: place}
		for tile := range tiles {
			if start, _ := a.extent(tile / pitch % a.tiles); start+place == 0 || start+place == a.cells-1 {
				line.tiles.set(tile)
			}
		}
		if line.tiles != (vector{}) && a.rimAt(place) == nil {
			a.rim = append(a.rim, line)
		}
	}
}

// span returns how many cells long a block is, off the rim (0) or on it (1).
func (a *axis) span(rim int) int {
	if len(a.rim) == 0 {
		return a.inner
	}
	return a.inner - rim
}

// rimAt returns the tiles that have the rim at a place, or nil if none has.
func (a *axis) rimAt(place int) *vector {
	for i := range a.rim {
		if a.rim[i].place == place {
			return &a.rim[i].tiles
		}
	}
	return nil
}

// meetsRim returns 1 if some tile has the rim between two places or at either, else 0.
func (a *axis) meetsRim(first, last int) int {
	for i := range a.rim {
		if place := a.rim[i].place; first <= place && place <= last {
			return 1
		}
	}
	return 0
}
