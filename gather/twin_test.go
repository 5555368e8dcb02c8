package gather_test

import (
	"context"
	"flag"
	"maps"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/random"
)

func TestMain(m *testing.M) {
	// The same cases in every run, unless the command line asks for others.
	flag.Set("rapid.seed", "1")
	flag.Set("rapid.checks", "200")
	m.Run()
}

type units = map[int]bool

// A twin is the game as the rules put it, with no thought for speed.
type twin struct {
	l, w  int
	at    []gather.Point
	held  []units
	marks map[gather.Point]units
}

func newTwin(b gather.Board, starts []gather.Point) *twin {
	g := &twin{l: b.L, w: b.W, at: slices.Clone(starts), marks: map[gather.Point]units{}}
	for i := range starts {
		g.held = append(g.held, units{i + 1: true})
	}
	g.exchangeAndMark()
	return g
}

func (g *twin) beside(p gather.Point, m gather.Move) gather.Point {
	dx, dy := m.Delta()
	return gather.Point{X: (p.X + dx + g.l) % g.l, Y: (p.Y + dy + g.w) % g.w}
}

func (g *twin) turn(moves []gather.Move) {
	for i, m := range moves {
		g.at[i] = g.beside(g.at[i], m)
	}
	g.exchangeAndMark()
}

func (g *twin) exchangeAndMark() {
	pools := map[gather.Point]units{}
	for i, cell := range g.at {
		pour(pools, cell, g.held[i])
	}
	for i, cell := range g.at {
		g.held[i] = pools[cell]
		pour(g.marks, cell, g.held[i])
	}
}

func pour(into map[gather.Point]units, cell gather.Point, u units) {
	if into[cell] == nil {
		into[cell] = units{}
	}
	maps.Copy(into[cell], u)
}

func (g *twin) finished() bool {
	return slices.ContainsFunc(g.held, func(u units) bool { return len(u) == len(g.at) })
}

func setOf(u units) gather.Set { return gather.SetOf(slices.Collect(maps.Keys(u))...) }

// A sight is everything that a view shows, but for the stream.
type sight struct {
	Board          gather.Board
	ID, Turn       int
	Units          gather.Set
	Players, Marks [gather.NumMoves]gather.Set
	Others         [][2]int
}

func (g *twin) look(id, turn int) sight {
	s := sight{Board: board(len(g.at), g.l, g.w), ID: id, Turn: turn, Units: setOf(g.held[id-1])}
	for place := range gather.NumMoves {
		cell := g.beside(g.at[id-1], place)
		s.Marks[place] = setOf(g.marks[cell])
		var ids []int
		for i, at := range g.at {
			if at == cell {
				ids = append(ids, i+1)
			}
			if at == cell && i+1 != id {
				s.Others = append(s.Others, [2]int{i + 1, int(place)})
			}
		}
		s.Players[place] = gather.SetOf(ids...)
	}
	return s
}

func look(v *gather.View) sight {
	s := sight{Board: v.Board(), ID: v.ID(), Turn: v.Turn(), Units: v.Units()}
	for place := range gather.NumMoves {
		s.Players[place], s.Marks[place] = v.Players(place), v.Marks(place)
	}
	for id, place := range v.Others() {
		s.Others = append(s.Others, [2]int{id, int(place)})
	}
	return s
}

// playBeside plays a game of random moves, and checks each view and each turn
// against the twin.
func playBeside(t rapid.TB, game *gather.Game, b gather.Board, setup gather.Setup) {
	starts := b.Starts(setup.Seed)
	plain, turn := newTwin(b, starts), 0
	var moves []gather.Move
	player := script(func(v *gather.View) gather.Move {
		if got, want := look(v), plain.look(len(moves)+1, turn+1); !reflect.DeepEqual(got, want) {
			t.Errorf("saw %+v, want %+v", got, want)
		}
		moves = append(moves, wander(v))
		return moves[len(moves)-1]
	})
	setup.Observer = func(f *gather.Frame) error {
		if moves != nil {
			if plain.finished() {
				t.Fatalf("played on after turn %d", turn)
			}
			plain.turn(moves)
			turn++
		}
		if f.Turn != turn || !slices.Equal(f.Moves, moves) || !slices.Equal(f.Positions, plain.at) {
			t.Fatalf("frame %+v, want turn %d by %v to %v", f, turn, moves, plain.at)
		}
		for i, held := range plain.held {
			if f.Units[i] != setOf(held) {
				t.Fatalf("turn %d: player %d holds %v, want %v", turn, i+1, f.Units[i], setOf(held))
			}
		}
		moves = nil
		return nil
	}
	result, err := game.Play(context.Background(), teamOf(player), setup)
	if want := (gather.Result{Turns: turn, Finished: plain.finished()}); err != nil || result != want {
		t.Fatalf("got %+v, %v; want %+v", result, err, want)
	}
	if result.Finished && turn < b.Bound(starts) || !result.Finished && turn != setup.MaxTurns {
		t.Fatalf("%+v with a bound of %d and a cap of %d", result, b.Bound(starts), setup.MaxTurns)
	}
}

func TestGameMatchesTwin(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		side := rapid.OneOf(rapid.IntRange(1, 3), rapid.IntRange(4, 16))
		n := rapid.OneOf(rapid.IntRange(1, 4), rapid.IntRange(2, 12), rapid.IntRange(2, 30), rapid.IntRange(63, 66))
		b := board(n.Draw(t, "n"), side.Draw(t, "l"), side.Draw(t, "w"))
		game := newGame(b)
		// A later game must see nothing of an earlier one.
		for range 2 {
			playBeside(t, game, b, gather.Setup{
				Seed:     random.NewSeed(rapid.Uint64().Draw(t, "seed")),
				MaxTurns: rapid.IntRange(1, 400/b.N).Draw(t, "cap"),
			})
		}
	})
}

func TestCrowdsMatchTwin(t *testing.T) {
	for _, b := range []gather.Board{board(128, 5, 4), board(165, 15, 11), board(129, 2, 1)} {
		playBeside(t, newGame(b), b, gather.Setup{MaxTurns: 40})
	}
}
