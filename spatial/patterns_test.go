package spatial_test

import (
	"fmt"
	"math/big"
	"strings"
	"testing"

	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/spatial"
)

// movedBy reports whether after is before, moved on the torus.
func movedBy(before *spatial.Lattice, after spatial.View, dx, dy int) bool {
	width, height := before.Size()
	for y := range height {
		for x := range width {
			if before.At(x, y) != after.At((x+dx)%width, (y+dy)%height) {
				return false
			}
		}
	}
	return true
}

func TestPatternsDoWhatTheySay(t *testing.T) {
	claims := map[string]struct {
		low, high      string
		period, dx, dy int
	}{
		"comet": {"9/5", "2", 4, 4, 4}, "corner": {"1", "4/3", 1, 1, 1}, "crawler": {"3/2", "3/2", 2, 0, 1},
		"glider": {"5/3", "2", 2, 2, 0}, "skater": {"7/4", "2", 2, 2, 2},
		"pulse": {"7/5", "8/5", 3, 0, 0}, "rotator": {"5/3", "2", 4, 0, 0}, "wobbler": {"7/4", "2", 10, 0, 0},
	}
	if got := len(spatial.Patterns()); got != len(claims)+3 { // the kaleidoscope, the tumbler and the grower have their own tests
		t.Errorf("there are %d patterns; give each a test", got)
	}
	for _, p := range spatial.Patterns() {
		c, ok := claims[p.Name]
		if !ok {
			continue
		}
		low, _ := new(big.Rat).SetString(c.low)
		high, _ := new(big.Rat).SetString(c.high)
		nudge := func(b *big.Rat, by int64) *big.Rat { return new(big.Rat).Add(b, big.NewRat(by, 1000)) }
		says, holds := c.low+" < b < "+c.high, map[*big.Rat]bool{low: false, nudge(low, 1): true, nudge(high, -1): true, high: false}
		if c.low == c.high {
			says, holds = "b = "+c.low, map[*big.Rat]bool{nudge(low, -1): false, low: true, nudge(low, 1): false}
		}
		pace := strings.Replace(fmt.Sprintf("every %d steps", c.period), "1 steps", "step", 1)
		if c.dx == 0 && c.dy == 0 {
			pace = fmt.Sprint("period ", c.period)
		}
		if !strings.Contains(p.Description, says) || !strings.HasSuffix(p.Description, pace) {
			t.Errorf("%s: %q does not say %q and %q", p.Name, p.Description, says, pace)
		}
		for _, start := range []*spatial.Lattice{p.Lattice, testutil.Must(p.Lattice.Centered(41, 37))} {
			for b, want := range holds {
				s, got := testutil.Must(spatial.NewSimulation(t.Context(), start, spatial.Model{B: b}, spatial.Options{})), true
				err := s.Run(t.Context(), int64(3*c.period), func(now spatial.Census) error {
					if turns := int(now.Step) / c.period; int(now.Step)%c.period == 0 {
						got = got && movedBy(start, s.Current(), turns*c.dx, turns*c.dy)
					} else {
						got = got && !movedBy(start, s.Current(), 0, 0)
					}
					return nil
				})
				if err != nil || got != want {
					t.Errorf("%s at b = %v: does as it says: %v, %v", p.Name, b, got, err)
				}
			}
		}
	}
}

func TestTheGrowerIsASquareBelowTwo(t *testing.T) {
	for b, want := range map[int64]int64{0: 22 * 22, 1500: 22 * 22, 1999: 22 * 22, 2000: 0} {
		_, counts := run(t, testutil.Must(pattern("grower").Centered(40, 40)), spatial.Model{B: big.NewRat(b, 1000)}, spatial.Options{}, 10)
		if counts[10] != want {
			t.Errorf("b = %d/1000: the cooperators number %v", b, counts)
		}
	}
}
