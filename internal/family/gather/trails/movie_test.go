package trails

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"testing"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/family/gather/replay"
)

// animate returns the animation of runners, and its size in bytes.
func animate(t *testing.T, b gather.Board, setup gather.Setup, budget int, moves ...gather.Move) (*gif.GIF, int) {
	r := &replay.Replay{Board: b, MaxTurns: setup.MaxTurns}
	setup.Observer = func(f *gather.Frame) error { r.Observe(f); return nil }
	r.Result = race(t, b, setup, moves...)
	var file bytes.Buffer
	if err := writeGIF(t.Context(), &file, r, budget); err != nil {
		t.Fatal(err)
	}
	size := file.Len()
	g, err := gif.DecodeAll(&file)
	if err != nil {
		t.Fatal(err)
	}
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
