package trails

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/family/gather/replay"
	"github.com/agon/agon/internal/testutil"
)

func unnamed(b gather.Board) *Picture { return New(b, slices.Repeat([]string{"player"}, b.N)) }

func watch(t *testing.T, p *Picture, setup gather.Setup, moves ...gather.Move) gather.Result {
	setup.Observer = p.Observe
	return race(t, p.board, setup, moves...)
}

// race plays a game in which each player always makes the same move.
func race(t *testing.T, b gather.Board, setup gather.Setup, moves ...gather.Move) gather.Result {
	game := testutil.Must(gather.NewGame(b))
	var team []func() gather.Player
	for _, m := range moves[:min(len(moves), b.N)] {
		team = append(team, func() gather.Player { return gather.PlayerFunc(func(*gather.View) gather.Move { return m }) })
	}
	return testutil.Must(game.Play(t.Context(), team, setup))
}

func decoded(t *testing.T, p *Picture, result gather.Result) image.Image {
	var file bytes.Buffer
	if err := p.WritePNG(&file, result); err != nil {
		t.Fatal(err)
	}
	return testutil.Must(png.Decode(&file))
}

func TestAnyShapeFitsAScreen(t *testing.T) {
	names := []string{"a", strings.Repeat("long/", 40), "c"}
	for _, b := range []gather.Board{
		{N: 1, L: 1, W: 1}, {N: 9, L: 92, W: 1}, {N: 12, L: 2, W: 75}, {N: 165, L: 15, W: 11}, {N: 3, L: 10_000, W: 3},
	} {
		p := New(b, slices.Repeat(names, b.N)[:b.N])
		result := watch(t, p, gather.Setup{MaxTurns: 6}, gather.SouthEast, gather.West, gather.Stay)
		if size := decoded(t, p, result).Bounds().Size(); min(size.X, size.Y) < 200 || max(size.X, size.Y) > 1300 {
			t.Errorf("%+v makes a picture of %v", b, size)
		}
	}
}

func TestASmallBoardFillsItsPicture(t *testing.T) {
	if l := newLayout(gather.Board{N: 3, L: 4, W: 3}); l.area.Size() != image.Pt(480, 360) {
		t.Errorf("the board takes %v of a width of %d", l.area.Size(), l.width)
	}
}

func TestATrailGoesRoundTheEdge(t *testing.T) {
	p := unnamed(gather.Board{N: 3, L: 10, W: 4})
	starts := []gather.Point{{X: 7, Y: 1}, {X: 9, Y: 1}, {X: 2, Y: 1}}
	img := decoded(t, p, watch(t, p, gather.Setup{Starts: starts}, gather.East, gather.Stay, gather.Stay))
	if !slices.Equal(p.meetings, starts[1:]) || p.finish != starts[2] {
		t.Errorf("meetings at %v, and the finish at %v", p.meetings, p.finish)
	}
	y, area := int(p.layout.spot(starts[0], 0).y), p.layout.area
	for x, want := range map[int]bool{area.Min.X: true, area.Max.X - 1: true, area.Min.X + area.Dx()/2 + 5: false} {
		if r, _, b, _ := img.At(x, y).RGBA(); (b > r) != want {
			t.Errorf("the pixel at %d,%d is %v; want blue: %t", x, y, img.At(x, y), want)
		}
	}
}

func TestALongGameKeepsItsLastTurns(t *testing.T) {
	p := unnamed(gather.Board{N: 2, L: 50, W: 3})
	p.limit = 7
	result := watch(t, p, gather.Setup{Starts: []gather.Point{{}, {Y: 1}}, MaxTurns: 30}, gather.East, gather.West)
	if want := []gather.Point{{X: 23}, {X: 27, Y: 1}}; len(p.moves) != 14 || !slices.Equal(p.tails, want) {
		t.Errorf("kept %d moves from %v, want 14 from %v", len(p.moves), p.tails, want)
	}
	if title, subtitle := p.captions(result); title != "Unfinished after 30 turns" || !strings.Contains(subtitle, "last 7 turns") {
		t.Errorf("the captions are %q and %q", title, subtitle)
	}
	decoded(t, p, result)
}

func TestAFaultIsNamed(t *testing.T) {
	p := unnamed(gather.Board{N: 2, L: 5, W: 5})
	result := watch(t, p, gather.Setup{Starts: []gather.Point{{}, {X: 2}}}, gather.East, gather.NumMoves)
	if title, _ := p.captions(result); !strings.Contains(title, "Player 2") || !strings.Contains(title, string(fault.IllegalMove)) {
		t.Errorf("the title is %q", title)
	}
	decoded(t, p, result)
}

func TestNamesThatTheFontLacksStayDistinct(t *testing.T) {
	long := strings.Repeat("folder/", 40)
	_, entries := New(gather.Board{N: 4, L: 5, W: 5}, []string{"一", "二", "a/" + long, "b/" + long}).playerColors()
	if entries[0].label != `1: \u4e00` || entries[1].label != `2: \u4e8c` || !strings.HasPrefix(entries[3].label, "4: b/") || len(entries[3].label) > 60 {
		t.Errorf("the legend is %v", entries)
	}
}

// animate returns the animation of runners, and its size in bytes.
func animate(t *testing.T, b gather.Board, setup gather.Setup, budget int, moves ...gather.Move) (*gif.GIF, int) {
	r := &replay.Replay{Board: b, MaxTurns: setup.MaxTurns, Players: make([]string, b.N)}
	setup.Observer = func(f *gather.Frame) error { r.Observe(f); return nil }
	r.Result = race(t, b, setup, moves...)
	var file bytes.Buffer
	if err := writeGIF(t.Context(), &file, r, budget); err != nil {
		t.Fatal(err)
	}
	size := file.Len()
	g := testutil.Must(gif.DecodeAll(&file))
	return g, size
}

func TestAnAnimationMovesItsPlayers(t *testing.T) {
	b, starts := gather.Board{N: 2, L: 9, W: 2}, []gather.Point{{X: 8}, {X: 4, Y: 1}}
	g, _ := animate(t, b, gather.Setup{Starts: starts, MaxTurns: 3}, byteBudget, gather.East, gather.Stay)
	if len(g.Image) != 1+3*maxGlide || g.LoopCount != 0 || g.Delay[3*maxGlide] != lastDelay {
		t.Fatalf("%d frames, with delays %v", len(g.Image), g.Delay)
	}
	screen, l := image.NewRGBA(g.Image[0].Rect), newLayout(b)
	for i, frame := range g.Image {
		draw.Draw(screen, frame.Rect, frame, frame.Rect.Min, draw.Over)
		if i%maxGlide > 0 {
			continue
		}
		for x := range b.L {
			at := l.spot(gather.Point{X: x}, 0)
			// Below the id and the trail, and within the disc.
			if here := screen.At(int(at.x), int(at.y)+10) == color.Color(rgb(palette(2)[0])); here != (x == (8+i/maxGlide)%9) {
				t.Errorf("frame %d shows player 1 at x = %d: %t", i, x, here)
			}
		}
	}
}

func TestAnAnimationIsBounded(t *testing.T) {
	b, setup := gather.Board{N: 2, L: 3, W: 2}, gather.Setup{Starts: []gather.Point{{}, {Y: 1}}, MaxTurns: 403}
	full, size := animate(t, b, setup, byteBudget, gather.East, gather.West)
	if len(full.Image) > 1+maxFrames || len(full.Image) < maxFrames/2 {
		t.Errorf("a long game has %d frames", len(full.Image))
	}
	if tight, small := animate(t, b, setup, size/4, gather.East, gather.West); small > size/3 || len(tight.Image) < 10 {
		t.Errorf("a budget of %d bytes gave %d in %d frames", size/4, small, len(tight.Image))
	}
	if still, _ := animate(t, gather.Board{N: 1, L: 1, W: 1}, gather.Setup{MaxTurns: 1}, byteBudget, gather.Stay); len(still.Image) != 1 {
		t.Errorf("a game of no turns has %d frames", len(still.Image))
	}
}
