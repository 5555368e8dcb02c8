//go:build !amd64

package montecarlo

func (g *grid) updates(r, end roll) roll { return g.portableUpdates(r, end) }
