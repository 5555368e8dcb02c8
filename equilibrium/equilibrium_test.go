package equilibrium_test

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/agon/agon/equilibrium"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/testutil"
)

// smallPlayer draws a player with up to so many pairs of type and action.
// Some of its types may have probability 0.
func smallPlayer(r *rand.Rand, moves int) game.Player {
	if r.IntN(2) == 0 {
		return player(1 + r.IntN(moves))
	}
	weights := make([]int64, 1+r.IntN(min(3, moves/2)))
	for t := range weights {
		weights[t] = r.Int64N(4)
	}
	weights[r.IntN(len(weights))]++
	return player(moves/len(weights), weights...)
}

// degenerateGame draws its payoffs from a few values, which may be negative,
// fractions or many words long. One game in four is symmetric.
func degenerateGame(seed uint64, rowMoves, columnMoves int) *game.Game {
	r := rand.New(rand.NewPCG(seed, 1))
	values := make([]*big.Rat, 2+r.IntN(3))
	shift := []uint{0, 0, 0, 30, 61, 130}[r.IntN(6)]
	for i := range values {
		n := new(big.Int).Lsh(big.NewInt(int64(i-1)), shift)
		values[i] = new(big.Rat).SetFrac(n.Add(n, big.NewInt(r.Int64N(2))), big.NewInt(1+r.Int64N(3)))
	}
	draw := func(game.Outcome) (*big.Rat, *big.Rat) {
		return values[r.IntN(len(values))], values[r.IntN(len(values))]
	}
	if r.IntN(4) == 0 {
		p := smallPlayer(r, min(rowMoves, columnMoves))
		return symmetrized(newGame(p, p, draw))
	}
	return newGame(smallPlayer(r, rowMoves), smallPlayer(r, columnMoves), draw)
}

func TestAllMatchesItsPlainTwin(t *testing.T) {
	shapes := [][2]int{{4, 4}, {3, 6}, {6, 4}, {4, 5}}
	for seed := range uint64(160) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			g := degenerateGame(seed, shapes[seed%4][0], shapes[seed%4][1])
			checkList(t, texts(all(t, g, 1+int(seed%3))), texts(plainAll(g)))
		})
	}
}

func checkEquilibrium(t *testing.T, g *game.Game, e equilibrium.Equilibrium) {
	t.Helper()
	if !isEquilibrium(g, e.Strategies) {
		t.Fatalf("not an equilibrium: %s", text(e))
	}
	checkList(t, []string{text(e)}, []string{text(equilibrium.Equilibrium{Strategies: e.Strategies, Payoffs: payoffs(g, e.Strategies)})})
}

func checkOne(t *testing.T, g *game.Game) {
	t.Helper()
	e := one(t, g)
	checkEquilibrium(t, g, e)
	if g.Symmetric() && fmt.Sprint(e.Strategies[0]) != fmt.Sprint(e.Strategies[1]) {
		t.Fatalf("not symmetric: %s", text(e))
	}
}

func TestOneSolvesDegenerateGames(t *testing.T) {
	for seed := range uint64(600) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { checkOne(t, degenerateGame(seed, 9, 8)) })
	}
}

func TestOneSolvesLargeGames(t *testing.T) {
	for name, g := range map[string]*game.Game{
		"50x50":      randomGame(1, player(50), player(50), 1000),
		"symmetric":  symmetrized(randomGame(2, player(50), player(50), 1000)),
		"degenerate": randomGame(3, player(50), player(50), 2),
		"lopsided":   randomGame(4, player(2), player(300), 1000),
		"auction":    auction(12, 8),
		"many types": randomGame(5, evenPlayer(3, 20), evenPlayer(3, 20), 100),
	} {
		t.Run(name, func(t *testing.T) { checkOne(t, g) })
	}
}

// In a pure coordination game, every set of actions is played in one equilibrium.
func coordination(n int) *game.Game {
	return newGame(player(n), player(n), func(o game.Outcome) (*big.Rat, *big.Rat) {
		if o.Actions[0] == o.Actions[1] {
			return whole(1), whole(1)
		}
		return whole(0), whole(0)
	})
}

func TestAllCountsCoordinationEquilibria(t *testing.T) {
	if n := len(all(t, coordination(10), 3)); n != 1<<10-1 {
		t.Fatalf("got %d equilibria", n)
	}
}

func TestThreadsChangeNothing(t *testing.T) {
	for name, g := range map[string]*game.Game{
		"degenerate": randomGame(1, player(9), player(10), 3),
		"wide":       randomGame(2, player(11), player(10), 1e18),
		"types":      randomGame(3, evenPlayer(3, 4), evenPlayer(2, 6), 10),
		"lopsided":   randomGame(4, player(200), player(3), 1e6),
		"many types": randomGame(5, player(2), evenPlayer(2, 40), 1e6),
	} {
		t.Run(name, func(t *testing.T) {
			want := all(t, g, 1)
			for _, e := range want {
				checkEquilibrium(t, g, e)
			}
			if e := text(one(t, g)); name != "degenerate" && !slices.Contains(texts(want), e) {
				t.Errorf("All misses %s", e)
			}
			for _, threads := range []int{-1, 2, 7} {
				checkList(t, texts(all(t, g, threads)), texts(want))
			}
		})
	}
}

func TestAllRefusesWhatWouldNotFitInMemory(t *testing.T) {
	g := randomGame(1, player(1), evenPlayer(17, 1000), 10)
	if _, err := equilibrium.All(t.Context(), g, equilibrium.Options{}); !input.IsBad(err) {
		t.Errorf("got the error %v", err)
	}
	checkOne(t, g)
}

func TestProgress(t *testing.T) {
	g := randomGame(1, player(13), player(13), 1000)
	var totals []int64
	for _, threads := range []int{1, 4} {
		var calls, bases, found int64
		equilibria, err := equilibrium.All(t.Context(), g, equilibrium.Options{Threads: threads, Progress: func(b, f int64) {
			if b < bases || f < found {
				t.Errorf("went back from %d, %d to %d, %d", bases, found, b, f)
			}
			calls, bases, found = calls+1, b, f
		}})
		if err != nil || found != int64(len(equilibria)) || threads == 1 && calls < 2 {
			t.Fatalf("%d calls ended at %d of %d equilibria: %v", calls, found, len(equilibria), err)
		}
		totals = append(totals, bases)
	}
	if totals[0] != totals[1] {
		t.Errorf("the bases visited depend on the threads: %v", totals)
	}
}

func TestCancelStopsAnEndlessSearch(t *testing.T) {
	for _, threads := range []int{1, 4} {
		ctx, cancel := context.WithCancel(t.Context())
		o := equilibrium.Options{Threads: threads, Progress: func(int64, int64) { cancel() }}
		if got, err := equilibrium.All(ctx, randomGame(1, player(40), player(40), 1000), o); got != nil || !errors.Is(err, context.Canceled) {
			t.Errorf("got %d equilibria and the error %v", len(got), err)
		}
	}
}

func TestCancelAtAnyMomentGivesNoPartialResult(t *testing.T) {
	g := randomGame(1, evenPlayer(2, 2), player(4), 3)
	for name, solve := range map[string]func(context.Context) ([]equilibrium.Equilibrium, error){
		"All": func(ctx context.Context) ([]equilibrium.Equilibrium, error) {
			return equilibrium.All(ctx, g, equilibrium.Options{Threads: 2})
		},
		"One": func(ctx context.Context) ([]equilibrium.Equilibrium, error) {
			e, err := equilibrium.One(ctx, g)
			return []equilibrium.Equilibrium{e}, err
		},
	} {
		want, _ := solve(t.Context())
		for looks := int64(0); ; looks++ {
			got, err := solve(testutil.CancelAfter(looks))
			if err == nil && looks > 0 {
				checkList(t, texts(got), texts(want))
				break
			}
			if !errors.Is(err, context.Canceled) {
				t.Fatalf("%s after %d looks: %v", name, looks, err)
			}
		}
	}
}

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
