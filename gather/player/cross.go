package player

import "github.com/agon/agon/gather"

// Cross has player 1 draw a ring round the shorter side of the torus. The others
// walk along the longer side until they see it, and follow it to its end. That
// takes up to l + w turns, after which all play as [Hunter].
func Cross() gather.Strategy {
	return protocol(func(b gather.Board) (gather.Player, int) {
		// A gap of two cells is too narrow to pass through unawares.
		l := line{draw: gather.South, length: min(b.L, b.W) - 3, search: gather.East}
		if b.W > b.L {
			l.draw, l.search = l.search, l.draw
		}
		return l, b.L + b.W
	})
}
