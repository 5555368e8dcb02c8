package player_test

import (
	"context"
	"errors"
	"runtime"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/gather/player"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
)

// There is a board here for each plan. bench/champion.py measures the rest.
func TestChampionsMeetTheirTargets(t *testing.T) {
	for _, c := range []struct {
		n, l, w, games int
		most           float64
	}{
		{2, 20, 20, 200, 15},
		{10, 32, 32, 200, 34.4},
		{8, 10, 100, 50, 55},
		{9, 92, 1, 300, 39.5},
		{64, 15, 11, 30, 12.8},
	} {
		b := gather.Board{N: c.n, L: c.l, W: c.w}
		if mean := stat.Mean(newTable(t, b, "champion").scores(c.games, 0), nil); mean > c.most {
			t.Errorf("%+v: mean %.1f, want at most %v", b, mean, c.most)
		}
	}
}

// The leader is a champion in one team, and a stranger in the other.
func TestChampionsCopeWithStrangers(t *testing.T) {
	tb := newTable(t, gather.Board{N: 5, L: 20, W: 20}, "champion")
	champion := tb.team[0]
	for name, most := range map[string]float64{"handshake": 57, "waiter": 69, "sweeper": 55, "random": 77, "cross": 65, "diagonal": 65} {
		stranger := newTable(t, gather.Board{N: 5, L: 20, W: 20}, name).team[0]
		var turns []float64
		for _, tb.team = range [][]func() gather.Player{{champion, stranger}, {stranger, champion, champion}} {
			turns = append(turns, tb.scores(60, 0)...)
		}
		if mean := stat.Mean(turns, nil); mean > most {
			t.Errorf("with %s: mean %.1f, want at most %v", name, mean, most)
		}
	}
}

func TestAChampionFinishesWithAnyoneOnAnyBoard(t *testing.T) {
	boards := 50
	if testutil.IsLong() {
		boards = 400
	}
	stream := random.NewSeed(2).Stream()
	sides, counts := []int{1, 2, 3, 4, 5, 6, 9, 14}, []int{1, 2, 2, 3, 4, 5, 9, 70}
	for range boards {
		b := gather.Board{N: counts[stream.IntN(len(counts))], L: sides[stream.IntN(len(sides))], W: sides[stream.IntN(len(sides))]}
		tb := newTable(t, b, append([]string{"champion"}, others()...)...)
		pool := tb.team
		tb.team = make([]func() gather.Player, b.N)
		for game := range uint64(12) {
			for seat := range tb.team {
				tb.team[seat] = pool[stream.IntN(len(pool))]
				if stream.IntN(4) < int(game%5) {
					tb.team[seat] = pool[0]
				}
			}
			tb.team[stream.IntN(b.N)] = pool[0]
			if !tb.play(gather.Setup{Seed: random.NewSeed(game)}).Finished {
				t.Errorf("game %d on %+v did not finish", game, b)
			}
		}
	}
}

func TestAChampionPlaysOnTheLargestBoards(t *testing.T) {
	for _, b := range []gather.Board{
		{N: 1, L: 1000, W: 1000}, {N: 2, L: 4096, W: 4096}, {N: 64, L: 10_000, W: 1677}, {N: 1024, L: 1400, W: 1400},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := player.Champion().Prepare(t.Context(), b)
		runtime.ReadMemStats(&after)
		if mib := (after.TotalAlloc - before.TotalAlloc) >> 20; err != nil || mib > 16 {
			t.Errorf("%+v: preparing took %d MiB, with error %v", b, mib, err)
		}
	}
	b := gather.Board{N: 3, L: 10_000, W: 7}
	if result := newTable(t, b, "champion").play(gather.Setup{}); result.Turns > b.L/2+b.W {
		t.Errorf("%+v took %d turns", b, result.Turns)
	}
}

func TestPreparingAChampionCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, n := range []int{2, 9} {
		if _, err := player.Champion().Prepare(ctx, gather.Board{N: n, L: 50, W: 40}); !errors.Is(err, context.Canceled) {
			t.Errorf("n = %d: %v", n, err)
		}
	}
}
