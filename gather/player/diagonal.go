package player

import "github.com/agon/agon/gather"

// Diagonal is [Cross] turned by 45 degrees. Each step of player 1 then cuts two
// of the others' paths, so its line need be only half the longer side. The
// others come the opposite way along that side, and have all arrived after as
// many more turns as the shorter side has cells. After that all play as [Hunter].
func Diagonal() gather.Strategy {
	return protocol(func(b gather.Board) (gather.Player, int) {
		long, short := max(b.L, b.W), min(b.L, b.W)
		l := line{draw: gather.SouthEast, length: long/2 - 2, search: gather.NorthEast}
		if b.L > b.W {
			l.search = gather.SouthWest
		}
		return l, long/2 + short + 2
	})
}
