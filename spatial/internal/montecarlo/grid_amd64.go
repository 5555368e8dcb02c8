package montecarlo

func (g *grid) updates(r, end roll) roll { return gridUpdates(g, r, end) }

// gridUpdates is [grid.portableUpdates] in half the instructions, all of which every amd64 has.
//
//go:noescape
func gridUpdates(on *grid, r, end roll) roll
