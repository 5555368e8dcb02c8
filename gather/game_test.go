package gather_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/gather"
	"github.com/agon/agon/gather/player"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
)

// A script is a player made of a function.
type script = gather.PlayerFunc

func always(m gather.Move) script { return func(*gather.View) gather.Move { return m } }

func wander(v *gather.View) gather.Move { return gather.Move(v.Random().IntN(int(gather.NumMoves))) }

func teamOf(players ...gather.Player) (team []func() gather.Player) {
	for _, p := range players {
		team = append(team, func() gather.Player { return p })
	}
	return team
}

// at pairs up coordinates: x, y, x, y and so on.
func at(xy ...int) (points []gather.Point) {
	for i := 0; i < len(xy); i += 2 {
		points = append(points, gather.Point{X: xy[i], Y: xy[i+1]})
	}
	return points
}

func board(n, l, w int) gather.Board { return gather.Board{N: n, L: l, W: w} }

func newGame(b gather.Board) *gather.Game { return testutil.Must(gather.NewGame(b)) }

func play(t testing.TB, game *gather.Game, team []func() gather.Player, setup gather.Setup) gather.Result {
	return testutil.Must(game.Play(t.Context(), team, setup))
}

func TestRules(t *testing.T) {
	east, west, stay := always(gather.East), always(gather.West), always(gather.Stay)
	for _, c := range []struct {
		name     string
		l, w     int
		starts   []gather.Point
		team     []func() gather.Player
		turns    int
		finished bool
	}{
		{"one player has everything", 5, 5, at(1, 1), teamOf(east), 0, true},
		{"a shared start scores 0", 5, 5, at(1, 1, 1, 1), teamOf(east), 0, true},
		{"the last turn counts", 9, 9, at(0, 0, 4, 0), teamOf(east, west), 2, true},
		{"a swap is no meeting", 8, 1, at(0, 0, 1, 0), teamOf(east, west), 20, false},
		{"nor is crossing", 8, 8, at(0, 0, 1, 0), teamOf(always(gather.SouthEast), always(gather.SouthWest)), 20, false},
		{"north is towards y = 0, and wraps", 1, 9, at(0, 1, 0, 7), teamOf(always(gather.North), stay), 3, true},
		{"a mark gives no unit", 9, 1, at(0, 0, 1, 0), teamOf(east), 20, false},
		{"units are passed on", 9, 1, at(0, 0, 0, 0, 5, 0), teamOf(stay, east), 5, true},
		{"finishing on the cap", 30, 1, at(0, 0, 20, 0), teamOf(east, stay), 20, true},
	} {
		got := play(t, newGame(board(len(c.starts), c.l, c.w)), c.team, gather.Setup{Starts: c.starts, MaxTurns: 20})
		if want := (gather.Result{Turns: c.turns, Finished: c.finished}); got != want {
			t.Errorf("%s: got %+v, want %+v", c.name, got, want)
		}
	}
}

func TestDefaultCap(t *testing.T) {
	got := play(t, newGame(board(2, 3, 7)), teamOf(always(gather.Stay)), gather.Setup{Starts: at(0, 0, 1, 1)})
	if want := (gather.Result{Turns: 1980}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// The offset between two random walkers is a Markov chain, so their expected
// time from each offset solves a linear system.
func TestTwoRandomWalkers(t *testing.T) {
	b, cells := board(2, 20, 20), 400
	system, ones := mat.NewDense(cells, cells, nil), mat.NewVecDense(cells, nil)
	system.Set(0, 0, 1)
	for i := 1; i < cells; i++ {
		system.Set(i, i, 1)
		ones.SetVec(i, 1)
		for first := range gather.NumMoves {
			for second := range gather.NumMoves {
				p := b.Step(b.Step(gather.Point{X: i % b.L, Y: i / b.L}, first), second)
				system.Set(i, p.Y*b.L+p.X, system.At(i, p.Y*b.L+p.X)-1.0/81)
			}
		}
	}
	var times mat.VecDense
	if err := times.SolveVec(system, ones); err != nil {
		t.Fatal(err)
	}
	exact := mat.Sum(&times) / float64(cells)
	if math.Abs(exact-560.12) > 0.005 {
		t.Errorf("the exact mean is %.4f, want 560.12", exact)
	}

	const games = 10_000
	game, total := newGame(b), 0
	for i := range uint64(games) {
		total += play(t, game, teamOf(script(wander)), gather.Setup{Seed: random.NewSeed(i)}).Turns
	}
	// The time is nearly exponential, so its deviation is about its mean.
	if mean := float64(total) / games; math.Abs(mean-exact) > 3*exact/math.Sqrt(games) {
		t.Errorf("the mean in play is %.1f, want about %.2f", mean, exact)
	}
}

func TestEachSeatHasItsOwnStream(t *testing.T) {
	game := newGame(board(3, 50, 50))
	// draws returns each seat's number in turn 2, when player 1 wastes some.
	draws := func(seed uint64, waste int, starts []gather.Point) (numbers []uint64) {
		play(t, game, teamOf(script(func(v *gather.View) gather.Move {
			if v.Turn() == 2 {
				numbers = append(numbers, v.Random().Uint64())
			} else if v.ID() == 1 {
				v.Random().Skip(uint64(waste))
			}
			return gather.Stay
		})), gather.Setup{Seed: random.NewSeed(seed), Starts: starts, MaxTurns: 2})
		return numbers
	}
	first := draws(1, 0, nil)
	if first[0] == first[1] || first[1] == first[2] || first[0] == draws(2, 0, nil)[0] {
		t.Errorf("seats or seeds share a stream: %v", first)
	}
	if greedy := draws(1, 5, nil); greedy[0] == first[0] || !slices.Equal(greedy[1:], first[1:]) {
		t.Errorf("player 1's draws turned %v into %v", first, greedy)
	}
	if placed := draws(1, 0, at(0, 0, 5, 5, 9, 9)); !slices.Equal(placed, first) {
		t.Errorf("giving the starts turned %v into %v", first, placed)
	}
}

// A quitter has no move to give, and says why.
type quitter struct{ reason error }

func (quitter) Move(*gather.View) gather.Move { return gather.NumMoves }
func (q quitter) Err() error                  { return q.reason }

func TestFaults(t *testing.T) {
	third := func(act func(*gather.View) gather.Move) func() gather.Player {
		return teamOf(script(func(v *gather.View) gather.Move {
			if v.Turn() < 3 {
				return gather.Stay
			}
			return act(v)
		}))[0]
	}
	own := &fault.Error{Kind: "timed-out", Turn: 1, Detail: "too slow"}
	game, stay := newGame(board(3, 9, 9)), teamOf(always(gather.Stay))[0]
	for _, c := range []struct {
		name   string
		fresh  func() gather.Player
		kind   fault.Kind
		turn   int
		detail string
	}{
		{"panic", third(func(*gather.View) gather.Move { panic("oops") }), fault.Crashed, 3, "oops"},
		{"too far", third(always(gather.MoveBy(2, 0))), fault.IllegalMove, 3, "nine moves"},
		{"negative", third(always(-1)), fault.IllegalMove, 3, "Move(-1)"},
		{"no such place", third(func(v *gather.View) gather.Move { v.Marks(9); return 0 }), fault.Crashed, 3, "range"},
		{"panic when made", func() gather.Player { panic("oops") }, fault.Crashed, 0, "oops"},
		{"nil", func() gather.Player { return nil }, fault.Crashed, 1, "nil"},
		{"reported", teamOf(quitter{fmt.Errorf("wrapped: %w", own)})[0], own.Kind, 1, "too slow"},
		{"nothing to report", teamOf(quitter{})[0], fault.IllegalMove, 1, "nine moves"},
	} {
		observed := false
		setup := gather.Setup{Starts: at(0, 0, 3, 3, 6, 6), MaxTurns: 50, Observer: func(*gather.Frame) error {
			observed = true
			return nil
		}}
		got := play(t, game, []func() gather.Player{stay, c.fresh, stay}, setup)
		if f := got.Fault; f == nil || f.Kind != c.kind || f.Turn != c.turn || !strings.Contains(f.Detail, c.detail) {
			t.Errorf("%s: the fault is %#v", c.name, f)
		}
		if got.Culprit != 2 || got.Turns != 50 || got.Finished || !observed {
			t.Errorf("%s: got %+v, observed %t", c.name, got, observed)
		}
		if next := play(t, game, teamOf(always(gather.SouthEast), always(gather.Stay), always(gather.Stay)), setup); next.Turns != 6 {
			t.Errorf("%s: the next game gave %+v", c.name, next)
		}
	}
}

func TestTheHostsFailuresAreNotFaults(t *testing.T) {
	game, setup := newGame(board(2, 9, 9)), gather.Setup{Starts: at(0, 0, 4, 4)}
	full := errors.New("the disk is full")
	if got, err := game.Play(t.Context(), teamOf(quitter{full}), setup); err != full || got != (gather.Result{}) {
		t.Errorf("from a reporter: %+v, %v", got, err)
	}
	setup.Observer = func(*gather.Frame) error { return &fault.Error{} }
	if got, err := game.Play(t.Context(), teamOf(always(gather.Stay)), setup); err == nil || got != (gather.Result{}) {
		t.Errorf("from an observer: %+v, %v", got, err)
	}
	defer func() {
		if value := recover(); value != full {
			t.Errorf("an observer's panic became %v", value)
		}
	}()
	setup.Observer = func(*gather.Frame) error { panic(full) }
	game.Play(t.Context(), teamOf(always(gather.Stay)), setup)
}

func TestCancelStopsWithinATurn(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	last := 0
	team := teamOf(script(func(v *gather.View) gather.Move {
		if last = v.Turn(); last == 7 {
			cancel()
		}
		return gather.Stay
	}))
	game := newGame(board(2, 9, 9))
	// The second game would be over in turn 0.
	for _, starts := range [][]gather.Point{at(0, 0, 4, 4), at(0, 0, 0, 0)} {
		if _, err := game.Play(ctx, team, gather.Setup{Starts: starts}); err != context.Canceled || last != 7 {
			t.Errorf("got %v after turn %d", err, last)
		}
	}
}

func TestBadSetups(t *testing.T) {
	stay := always(gather.Stay)
	for want, c := range map[string]struct {
		team  []func() gather.Player
		setup gather.Setup
	}{
		"team is empty":         {nil, gather.Setup{}},
		"3 players are named":   {teamOf(stay, stay, stay), gather.Setup{}},
		"cap is -1":             {teamOf(stay), gather.Setup{MaxTurns: -1}},
		"number of starts is 1": {teamOf(stay), gather.Setup{Starts: at(0, 0)}},
		"2 starts off":          {teamOf(stay), gather.Setup{Starts: at(0, 0, 0, 3)}},
		"1 starts off":          {teamOf(stay), gather.Setup{Starts: at(-1, 0, 4, 2)}},
	} {
		_, err := newGame(board(2, 5, 3)).Play(t.Context(), c.team, c.setup)
		if !input.IsBad(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want bad input with %q", err, want)
		}
	}
}

func TestAnObserverCannotChangeTheGame(t *testing.T) {
	game, team := newGame(board(4, 8, 8)), teamOf(script(wander))
	got := play(t, game, team, gather.Setup{Observer: func(f *gather.Frame) error {
		clear(f.Moves)
		clear(f.Positions)
		clear(f.Units)
		return nil
	}})
	if want := play(t, game, team, gather.Setup{}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestATurnAllocatesNothing(t *testing.T) {
	team := teamOf(script(func(v *gather.View) gather.Move {
		seen := v.Units()
		for _, place := range v.Others() {
			seen = seen.Union(v.Marks(place)).Union(v.Players(place))
		}
		return gather.Move(v.Random().IntN(9+seen.Len()) % 9)
	}))
	for _, b := range []gather.Board{board(5, 200, 200), board(165, 40, 40)} {
		game := newGame(b)
		allocations := func(turns int) float64 {
			return testing.AllocsPerRun(3, func() {
				setup := gather.Setup{MaxTurns: turns, Observer: func(*gather.Frame) error { return nil }}
				if play(t, game, team, setup).Finished {
					t.Fatal("the game is too short to tell")
				}
			})
		}
		if short, long := allocations(1), allocations(50); long != short {
			t.Errorf("%+v: %v allocations in 1 turn, but %v in 50", b, short, long)
		}
	}
}

// BenchmarkPlay times whole games, with their seeding and set-up.
func BenchmarkPlay(b *testing.B) {
	for _, entrant := range []struct {
		name     string
		strategy gather.Strategy
	}{{"random", player.Random()}, {"handshake", player.Handshake()}, {"hunter", player.Hunter()}} {
		for _, on := range []gather.Board{board(2, 20, 20), board(5, 20, 20), board(10, 100, 100), board(165, 15, 11)} {
			b.Run(fmt.Sprintf("%s/%d,%d,%d", entrant.name, on.N, on.L, on.W), func(b *testing.B) {
				fresh := testutil.Must(entrant.strategy.Prepare(b.Context(), on))
				game, team := newGame(on), []func() gather.Player{fresh}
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
