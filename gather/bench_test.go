package gather_test

import (
	"fmt"
	"testing"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/gather/player"
	"github.com/agon/agon/random"
)

// BenchmarkPlay times whole games, with their seeding and set-up.
func BenchmarkPlay(b *testing.B) {
	for _, entrant := range []struct {
		name     string
		strategy gather.Strategy
	}{{"random", player.Random()}, {"handshake", player.Handshake()}, {"hunter", player.Hunter()}} {
		for _, on := range []gather.Board{board(2, 20, 20), board(5, 20, 20), board(10, 100, 100), board(165, 15, 11)} {
			b.Run(fmt.Sprintf("%s/%d,%d,%d", entrant.name, on.N, on.L, on.W), func(b *testing.B) {
				fresh, err := entrant.strategy.Prepare(b.Context(), on)
				if err != nil {
					b.Fatal(err)
				}
				game, team := newGame(b, on), []func() gather.Player{fresh}
				games, turns := uint64(0), 0
				for b.Loop() {
					games++
					turns += play(b, game, team, gather.Setup{Seed: random.NewSeed(games)}).Turns
				}
				b.ReportMetric(float64(turns*on.N)/b.Elapsed().Seconds(), "player-turns/s")
			})
		}
	}
}
