package montecarlo

func (g *grid) updates(r, end wyrand) wyrand { return gridUpdates(g, r, end) }

// gridUpdates is [grid.portableUpdates] in half the instructions, all of which every amd64 has.
//
//go:noescape
func gridUpdates(on *grid, r, end wyrand) wyrand
