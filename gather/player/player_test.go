package player_test

import (
	"maps"
	"math"
	"slices"
	"sync"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/gather/player"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
)

func builtIns() map[string]gather.Strategy {
	return map[string]gather.Strategy{
		"random": player.Random(), "waiter": player.Waiter(), "handshake": player.Handshake(),
		"sweeper": player.Sweeper(), "hunter": player.Hunter(), "collector": player.Collector(),
		"cross": player.Cross(), "diagonal": player.Diagonal(), "champion": player.Champion(),
	}
}

// others returns the names of all but the champion, which is slower to prepare.
func others() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(builtIns())), func(name string) bool { return name == "champion" })
}

// A table is a board with a team ready to play on it.
type table struct {
	t    *testing.T
	game *gather.Game
	team []func() gather.Player
}

func newTable(t *testing.T, b gather.Board, names ...string) table {
	game := testutil.Must(gather.NewGame(b))
	var team []func() gather.Player
	prepared := map[string]func() gather.Player{}
	for _, name := range names {
		if prepared[name] == nil {
			prepared[name] = testutil.Must(builtIns()[name].Prepare(t.Context(), b))
		}
		team = append(team, prepared[name])
	}
	return table{t, game, team}
}

func (tb table) play(setup gather.Setup) gather.Result {
	result, err := tb.game.Play(tb.t.Context(), tb.team, setup)
	if err != nil || result.Fault != nil {
		tb.t.Errorf("seed %v: %v, %#v", setup.Seed, err, result.Fault)
	}
	return result
}

func (tb table) scores(games, maxTurns int) (turns []float64) {
	for i := range uint64(games) {
		turns = append(turns, float64(tb.play(gather.Setup{Seed: random.NewSeed(i), MaxTurns: maxTurns}).Turns))
	}
	return turns
}

// The wanted means come from an independent program. It was not the same in
// every detail, so they may be off by 6% besides the error of sampling.
func TestMeans(t *testing.T) {
	for _, c := range []struct {
		name           string
		n, l, w, games int
		want           float64
	}{
		{"random", 5, 20, 20, 500, 359},
		{"handshake", 2, 20, 20, 1000, 167},
		{"handshake", 9, 15, 22, 300, 69.4},
		{"hunter", 2, 20, 20, 600, 86},
		{"hunter", 10, 32, 32, 150, 83.7},
		{"hunter", 9, 92, 1, 100, 38.9},
		{"hunter", 9, 2, 75, 100, 32.7},
		{"hunter", 64, 15, 11, 30, 12.6},
		{"collector", 5, 20, 20, 100, 109.7},
		{"cross", 9, 76, 50, 30, 110.2},
		{"diagonal", 10, 32, 32, 50, 41.3},
	} {
		b := gather.Board{N: c.n, L: c.l, W: c.w}
		mean, deviation := stat.MeanStdDev(newTable(t, b, c.name).scores(c.games, 0), nil)
		if math.Abs(mean-c.want) > 0.06*c.want+2*stat.StdErr(deviation, float64(c.games)) {
			t.Errorf("%s on %+v: mean %.1f, want about %v", c.name, b, mean, c.want)
		}
	}
}

// A hunter can keep going back to its neighbours for ever. It avoids that by
// skipping those with nothing to tell, and by pausing longer each time.
func TestAHunterGetsThroughACrowdOfWaiters(t *testing.T) {
	for _, name := range []string{"hunter", "champion"} {
		tb := newTable(t, gather.Board{N: 64, L: 12, W: 12}, name, "waiter")
		hunter, waiter := tb.team[0], tb.team[1]
		for _, id := range []int{1, 32, 64} {
			tb.team = slices.Repeat([]func() gather.Player{waiter}, 64)
			tb.team[id-1] = hunter
			if worst := slices.Max(tb.scores(20, 0)); worst > 600 {
				t.Errorf("with %s as player %d, a game took %v turns", name, id, worst)
			}
		}
	}
}

// Unless they turn now and then, two hunters can go the same way round for ever.
// Two champions set out the same way if both have odd ids.
func TestHuntersOnARingBreakStep(t *testing.T) {
	for _, team := range [][]string{
		{"hunter", "hunter"}, {"champion", "champion"}, {"champion", "sweeper"}, {"champion", "waiter", "champion"},
	} {
		if worst := slices.Max(newTable(t, gather.Board{N: len(team), L: 92, W: 1}, team...).scores(300, 5000)); worst > 2000 {
			t.Errorf("%v took %v turns", team, worst)
		}
	}
}

func TestAHunterFindsAnyoneOnAnyBoard(t *testing.T) {
	stream := random.NewSeed(1).Stream()
	sides := []int{1, 2, 3, 4, 5, 7, 12, 30}
	names := others()
	for i := range uint64(500) {
		b := gather.Board{N: 1 + stream.IntN(8), L: sides[stream.IntN(len(sides))], W: sides[stream.IntN(len(sides))]}
		team := make([]string, b.N)
		for seat := range team {
			team[seat] = names[stream.IntN(len(names))]
		}
		team[stream.IntN(b.N)] = "hunter"
		if !newTable(t, b, team...).play(gather.Setup{Seed: random.NewSeed(i)}).Finished {
			t.Errorf("%v on %+v did not finish with seed %d", team, b, i)
		}
	}
}

func TestNeighboursShakeHandsInOneTurn(t *testing.T) {
	b := gather.Board{N: 2, L: 9, W: 9}
	names := []string{"handshake", "sweeper", "hunter"}
	for _, lower := range append(names, "waiter") {
		for _, higher := range names {
			for place := gather.North; place < gather.NumMoves; place++ {
				starts := []gather.Point{{}, b.Step(gather.Point{}, place)}
				if got := newTable(t, b, lower, higher).play(gather.Setup{Starts: starts}); got.Turns != 1 {
					t.Errorf("%s with %s to its %v took %d turns", lower, higher, place, got.Turns)
				}
			}
		}
	}
}

func TestAHandshakeIsGivenUpAfterThreeTries(t *testing.T) {
	var moves []gather.Move
	newTable(t, gather.Board{N: 2, L: 9, W: 9}, "sweeper", "waiter").play(gather.Setup{
		Starts: []gather.Point{{X: 4, Y: 4}, {X: 4, Y: 5}}, MaxTurns: 4,
		Observer: func(f *gather.Frame) error {
			if f.Turn > 0 {
				moves = append(moves, f.Moves[0])
			}
			return nil
		},
	})
	if want := []gather.Move{gather.Stay, gather.Stay, gather.Stay, gather.East}; !slices.Equal(moves, want) {
		t.Errorf("got %v, want %v", moves, want)
	}
}

func TestASweeperSeesEveryCell(t *testing.T) {
	for _, b := range []gather.Board{{N: 2, L: 12, W: 9}, {N: 2, L: 7, W: 11}, {N: 2, L: 10, W: 1}, {N: 2, L: 2, W: 2}} {
		tb := newTable(t, b, "waiter", "sweeper")
		oneSweep := max(b.L, b.W) * (min(b.L, b.W)/3 + 2)
		for cell := range b.L * b.W {
			starts := []gather.Point{{X: cell % b.L, Y: cell / b.L}, {}}
			if !tb.play(gather.Setup{Starts: starts, MaxTurns: oneSweep}).Finished {
				t.Errorf("%+v: missed %v", b, starts[0])
			}
		}
	}
}

func TestOnePreparationServesManyGoroutines(t *testing.T) {
	b := gather.Board{N: 4, L: 11, W: 8}
	for name := range builtIns() {
		first := newTable(t, b, name)
		want := first.scores(10, 200)
		var group sync.WaitGroup
		for range 3 {
			tb := newTable(t, b)
			tb.team = first.team
			group.Go(func() {
				if got := tb.scores(10, 200); !slices.Equal(got, want) {
					t.Errorf("%s: got %v, want %v", name, got, want)
				}
			})
		}
		group.Wait()
	}
}

func TestAMoveAllocatesNothing(t *testing.T) {
	for name := range builtIns() {
		tb := newTable(t, gather.Board{N: 70, L: 40, W: 40}, name)
		allocations := func(turns int) float64 {
			return testing.AllocsPerRun(5, func() { tb.play(gather.Setup{MaxTurns: turns}) })
		}
		if short, long := allocations(1), allocations(30); long != short {
			t.Errorf("%s: %v allocations in 1 turn, but %v in 30", name, short, long)
		}
	}
}

func TestRefusedBoards(t *testing.T) {
	for name, strategy := range builtIns() {
		if _, err := strategy.Prepare(t.Context(), gather.Board{N: 2, L: 5}); !input.IsBad(err) {
			t.Errorf("%s on a board with no cells: %v", name, err)
		}
	}
	if _, err := player.Hunter().Prepare(t.Context(), gather.Board{N: 17, L: 4096, W: 4096}); !input.IsBad(err) {
		t.Errorf("hunters with over 1 GiB of charts: %v", err)
	}
}
