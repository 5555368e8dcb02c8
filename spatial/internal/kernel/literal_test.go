package kernel

import (
	"context"
	"math/big"
	"testing"

	"pgregory.net/rapid"

	"github.com/agon/agon/spatial/internal/bitmap"
)

// exactNext is the rule in exact numbers, with no patches and no table of payoffs.
func exactNext(cells *bitmap.Bitmap, rule Rule, x, y int) bool {
	block := func(x, y int, self bool) (places [][2]int) {
		for i := range 9 {
			u, v := x+i%3-1, y+i/3-1
			if rule.VonNeumann && u != x && v != y || !self && i == 4 {
				continue
			}
			if rule.Wrap || u >= 0 && u < cells.Width && v >= 0 && v < cells.Height {
				places = append(places, [2]int{(u + cells.Width) % cells.Width, (v + cells.Height) % cells.Height})
			}
		}
		return places
	}
	payoff := func(x, y int) *big.Rat {
		strategy, sum := map[bool]int{true: 0, false: 1}, new(big.Rat)
		for _, p := range block(x, y, !rule.NoSelf) {
			sum.Add(sum, rule.Payoffs[strategy[cells.At(x, y)]][strategy[cells.At(p[0], p[1])]])
		}
		return sum
	}
	own := cells.At(x, y)
	first, best, tied := own, payoff(x, y), map[bool]int{}
	for _, p := range block(x, y, true) {
		earned := payoff(p[0], p[1])
		if earned.Cmp(best) > 0 {
			first, best, tied = cells.At(p[0], p[1]), earned, map[bool]int{}
		}
		if earned.Cmp(best) == 0 {
			tied[cells.At(p[0], p[1])]++
		}
	}
	switch {
	case len(tied) == 1 || rule.Ties == First:
		return first
	case rule.Ties == Stay:
		return own
	}
	return rule.drawCooperator(0, cells.Width*cells.Height, y*cells.Width+x, tied[true], tied[false])
}

func TestLiteralLoopsAreExact(t *testing.T) {
	bs := temptations()
	rapid.Check(t, func(t *rapid.T) {
		width, height := rapid.IntRange(1, 6).Draw(t, "width"), rapid.IntRange(1, 6).Draw(t, "height")
		start, rule := scatter(width, height, rapid.Uint64().Draw(t, "seed")), drawRule(t, bs)
		e := NewLiteral(start, rule)
		e.Step(context.Background(), 0)
		for i := range width * height {
			if x, y := i%width, i/width; e.Current().At(x, y) != exactNext(start, rule, x, y) {
				t.Fatalf("cell (%d, %d) is wrong", x, y)
			}
		}
	})
}
