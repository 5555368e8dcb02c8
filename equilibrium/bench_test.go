package equilibrium_test

import (
	"testing"

	"github.com/agon/agon/game"
)

type benchmark struct {
	name string
	game *game.Game
}

func BenchmarkAll(b *testing.B) {
	for _, c := range []benchmark{
		{"14x14/payoffs<10", randomGame(1, player(14), player(14), 10)},
		{"14x14/payoffs<1e3", randomGame(1, player(14), player(14), 1e3)},
		{"14x14/payoffs<1e9", randomGame(1, player(14), player(14), 1e9)},
		{"14x14/payoffs<1e18", randomGame(1, player(14), player(14), 1e18)},
		{"3x500", randomGame(1, player(3), player(500), 1e6)},
		{"2x2/8x8 types", randomGame(1, evenPlayer(2, 8), evenPlayer(2, 8), 1e3)},
		{"coordination 12x12", coordination(12)},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				all(b, c.game, 1)
			}
		})
	}
}

func BenchmarkOne(b *testing.B) {
	for _, c := range []benchmark{
		{"bos-moods", bos(2, 1)},
		{"50x50", randomGame(1, player(50), player(50), 1e3)},
		{"50x50 symmetric", symmetrized(randomGame(1, player(50), player(50), 1e3))},
		{"100x100", randomGame(1, player(100), player(100), 1e3)},
		{"3x3/20x20 types", randomGame(1, evenPlayer(3, 20), evenPlayer(3, 20), 1e3)},
		{"auction/50 values, 20 bids", auction(50, 20)},
		{"2x2/1x1000 types", randomGame(1, player(2), evenPlayer(2, 1000), 1e3)},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				one(b, c.game)
			}
		})
	}
}
