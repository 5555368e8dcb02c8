package picture

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/spatial"
)

// stripes is a lattice whose columns defect from one on, at no cost in memory.
type stripes struct{ width, height, from int }

func (s stripes) Size() (int, int) { return s.width, s.height }

func (s stripes) At(x, y int) spatial.Strategy {
	if x >= s.width || y >= s.height {
		panic("no such cell")
	}
	if x >= s.from {
		return spatial.Defect
	}
	return spatial.Cooperate
}

func TestFourColors(t *testing.T) {
	previous, _ := spatial.ParsePattern("", []byte("CD DC"))
	current, _ := spatial.ParsePattern("", []byte("CD CD"))
	var file bytes.Buffer
	if err := WritePNG(&file, previous, current, Style{}); err != nil {
		t.Fatal(err)
	}
	picture := testutil.Must(png.Decode(&file))
	for i, want := range []string{"blue", "red", "green", "yellow"} {
		r, g, b, _ := picture.At(299+i%2, 299+i/2).RGBA()
		bright := [3]bool{r > 0x8000, g > 0x8000, b > 0x8000}
		names := map[[3]bool]string{{false, false, true}: "blue", {true}: "red", {false, true}: "green", {true, true}: "yellow"}
		if names[bright] != want {
			t.Errorf("cell %d is %q, want %s", i, names[bright], want)
		}
	}
}

func TestSizes(t *testing.T) {
	for lattice, want := range map[image.Point]image.Point{
		{1, 1}: {600, 600}, {99, 99}: {594, 594}, {1, 7}: {85, 595}, {1000, 37}: {1000, 37}, {1000, 3}: {1000, 9},
		{65536, 1024}: {4096, 64}, {4097, 100}: {2048, 50}, {1, spatial.MaxSide}: {8, 4096},
	} {
		c, grid := newCanvas(lattice.X, lattice.Y, stillSide, Style{}), stripes{lattice.X, lattice.Y, 0}
		c.draw(grid, grid)
		if got := c.image.Rect.Size(); got != want {
			t.Errorf("%v is drawn at %v, want %v", lattice, got, want)
		}
	}
}

func TestGIFKeepsFirstAndLast(t *testing.T) {
	for steps, wantFrames := range map[int]int{0: 1, 1: 2, 500: 501, 501: 252, 1000: 501} {
		var file bytes.Buffer
		at := func(step int) stripes { return stripes{1001, 1, step} }
		g := NewGIF(&file, 1001, 1, int64(steps), Style{Palette: ColorBlind})
		for step := range steps + 1 {
			if err := g.Add(int64(step), at(step), at(step)); err != nil {
				t.Fatal(err)
			}
		}
		if err := g.Close(); err != nil {
			t.Fatal(err)
		}
		movie, err := gif.DecodeAll(&file)
		if err != nil || len(movie.Image) != wantFrames {
			t.Fatalf("%d steps: %v; want %d frames", steps, err, wantFrames)
		}
		for i, frame := range movie.Image {
			const stayedDefector = 3
			if got, want := slices.Index(frame.Pix, stayedDefector), min(i*int(g.Stride()), steps); got != want {
				t.Fatalf("%d steps: frame %d shows step %d, want %d", steps, i, got, want)
			}
		}
	}
}

func TestGIFOfAHugeRunIsBounded(t *testing.T) {
	const steps = 1e15
	g := NewGIF(io.Discard, 65536, 65536, steps, Style{})
	if pixels := steps / g.Stride() * int64(len(g.canvas.image.Pix)); 2*pixels > maxBits {
		t.Errorf("%d pixels", pixels)
	}
}

// numbered is a lattice whose cells have a strategy each, in reading order.
type numbered struct{ width, height int }

func (n numbered) Size() (int, int)             { return n.width, n.height }
func (n numbered) At(x, y int) spatial.Strategy { return spatial.Strategy(y*n.width + x) }

func TestEveryStrategyHasItsColorAndItsKey(t *testing.T) {
	for _, n := range []int{2, 11, MaxStrategies} {
		var file bytes.Buffer
		g := NewGIF(&file, n, 1, 0, Style{Legend: slices.Repeat([]string{"名 and a name"}, n)})
		if err := cmp.Or(g.Add(0, numbered{n, 1}, numbered{n, 1}), g.Close()); err != nil {
			t.Fatal(err)
		}
		decoded := testutil.Must(gif.Decode(&file))
		picture, edge := decoded.(*image.Paletted), g.canvas.tiling.size().X
		var cells, keys []uint8
		for i, index := range picture.Pix {
			if int(index) < n && i < edge {
				cells = append(cells, index)
			} else if int(index) < n && i%picture.Stride >= edge {
				keys = append(keys, index)
			}
		}
		colors := map[color.Color]bool{}
		for _, index := range cells {
			colors[picture.Palette[index]] = true
		}
		slices.Sort(keys)
		if len(colors) != n || len(keys) != n*swatchSide*swatchSide || len(slices.Compact(keys)) != n {
			t.Errorf("%d strategies have %d colours, and keys of %d pixels", n, len(colors), len(keys))
		}
	}
}

func TestHexagonsTouchTheirNeighbors(t *testing.T) {
	c, grid := newCanvas(3, 3, 200, Style{Hexagons: true, Legend: make([]string, 9)}), numbered{3, 3}
	c.draw(grid, grid)
	const middle = 4
	var touching []uint8
	for i, index := range c.image.Pix {
		if index == middle && i%c.image.Stride < c.tiling.size().X {
			touching = append(touching, c.image.Pix[i-1], c.image.Pix[i+1], c.image.Pix[i-c.image.Stride], c.image.Pix[i+c.image.Stride])
		}
	}
	// The top left and bottom right cells are no neighbours.
	slices.Sort(touching)
	if !slices.Equal(slices.Compact(touching), []uint8{1, 2, 3, middle, 5, 6, 7}) {
		t.Errorf("the middle cell touches %v", slices.Compact(touching))
	}
}

// A run that resumes from a checkpoint appends frames to the file that an earlier build began.
func TestAGIFKeepsItsBytes(t *testing.T) {
	hash := sha256.New()
	grid := numbered{3, 1}
	g := NewGIF(hash, 3, 1, 1, Style{Legend: []string{"tit-for-tat", "名 Łé", strings.Repeat("i", 150)}})
	if err := cmp.Or(g.Add(0, grid, grid), g.Add(1, grid, grid), g.Close()); err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprintf("%x", hash.Sum(nil)[:8]); got != "fe468c2cc3d14da8" {
		t.Errorf("the hash is now %s", got)
	}
}
