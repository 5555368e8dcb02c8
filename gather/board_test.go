package gather_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/random"
)

func TestLimits(t *testing.T) {
	for _, b := range []gather.Board{board(1, 1, 1), board(64, 4096, 4096), board(1024, 1400, 1400), board(2, 10_000, 1)} {
		if err := b.Check(); err != nil {
			t.Errorf("%+v: %v", b, err)
		}
	}
	for b, want := range map[gather.Board]string{
		board(0, 5, 5):                     "n is 0",
		board(1025, 5, 5):                  "1 to 1024",
		board(2, -3, 5):                    "l is -3",
		board(2, 5, 10_001):                "w is 10001",
		board(2, math.MaxInt, math.MaxInt): "1 to 10000",
		board(65, 4096, 4096):              "256 MiB",
	} {
		if _, err := gather.NewGame(b); !input.IsBad(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want bad input with %q", b, err, want)
		}
	}
}

func TestTheLargestTeam(t *testing.T) {
	b := board(gather.MaxPlayers, 4, 3)
	if got := play(t, newGame(b), teamOf(script(wander)), gather.Setup{}); !got.Finished || got.Turns == 0 {
		t.Errorf("got %+v", got)
	}
}

// The bound is the least, over the cells, of the time that the farthest player
// needs to get there.
func TestBoundIsTheBestMeetingPlace(t *testing.T) {
	apart := func(a, b, size int) int { return min((a-b+size)%size, (b-a+size)%size) }
	stream := random.NewSeed(1).Stream()
	for i := range uint64(2000) {
		b := board(1+stream.IntN(6), 1+stream.IntN(12), 1+stream.IntN(12))
		if i%10 == 0 {
			b.L += 50 + stream.IntN(100) // past one word of bits
		}
		starts, want := b.Starts(random.NewSeed(i)), math.MaxInt
		for cell := range b.L * b.W {
			farthest := 0
			for _, p := range starts {
				farthest = max(farthest, apart(p.X, cell%b.L, b.L), apart(p.Y, cell/b.L, b.W))
			}
			want = min(want, farthest)
		}
		if got := b.Bound(starts); got != want {
			t.Fatalf("%+v from %v: got %d, want %d", b, starts, got, want)
		}
	}
}

func TestMeanBound(t *testing.T) {
	const games = 5000
	for b, want := range map[gather.Board]float64{board(2, 20, 20): 3.6, board(10, 32, 32): 12.2, board(9, 92, 1): 31.9} {
		total := 0
		for i := range uint64(games) {
			total += b.Bound(b.Starts(random.NewSeed(i)))
		}
		if got := float64(total) / games; math.Abs(got-want) > 0.3 {
			t.Errorf("%+v: got %.2f, want about %v", b, got, want)
		}
	}
}

func TestMoves(t *testing.T) {
	for m := range gather.NumMoves {
		dx, dy := m.Delta()
		has := func(word string) bool { return strings.Contains(m.String(), word) }
		if gather.MoveBy(dx, dy) != m || !m.Legal() ||
			has("east") != (dx == 1) || has("west") != (dx == -1) || has("south") != (dy == 1) || has("north") != (dy == -1) {
			t.Errorf("%v is (%d, %d)", m, dx, dy)
		}
	}
	if gather.MoveBy(0, -2).Legal() {
		t.Error("a step of two cells is legal")
	}
}

func TestSet(t *testing.T) {
	a, b := gather.SetOf(1024, 1, 64, 65), gather.SetOf(2, 65)
	for want, got := range map[string]gather.Set{
		"{1, 2, 64, 65, 1024}": a.Union(b), "{65}": a.Intersect(b), "{1, 64, 1024}": a.Minus(b), "{}": a.Minus(a),
	} {
		members := slices.Collect(got.All())
		if got.String() != want || got.Len() != len(members) || got.Empty() != (want == "{}") {
			t.Errorf("got %v of length %d, want %s", got, got.Len(), want)
		}
		for i := -1; i < gather.MaxPlayers+2; i++ {
			if got.Has(i) != slices.Contains(members, i) {
				t.Errorf("%v is wrong about %d", got, i)
			}
		}
	}
}
