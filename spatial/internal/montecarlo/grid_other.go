//go:build !amd64

package montecarlo

func (g *grid) updates(r, end wyrand) wyrand { return g.portableUpdates(r, end) }
