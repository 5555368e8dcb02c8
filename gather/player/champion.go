package player

import (
	"github.com/agon/agon/gather"
	"github.com/agon/agon/gather/player/internal/champion"
)

// Champion is agon's own entrant. For each board it works out how a team of
// champions can gather soonest. It follows that plan until it sees signs of a
// stranger, and then hunts. It accepts every legal board.
//
// docs/researchers/champion.md explains the ideas and gives its results.
func Champion() gather.Strategy { return champion.Strategy{} }
