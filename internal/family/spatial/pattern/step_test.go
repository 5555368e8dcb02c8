package pattern

import (
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/spatial"
)

// drawn reads rows of # and dots, with spaces between them.
func drawn(text string) Pattern {
	rows := strings.Fields(text)
	return New(len(rows[0]), len(rows), func(x, y int) bool { return rows[y][x] == '#' })
}

func rat(text string) *big.Rat {
	r, _ := new(big.Rat).SetString(text)
	return r
}

func randomPattern(r *rand.Rand, width, height int) Pattern {
	density := 1 + r.IntN(9)
	return New(width, height, func(x, y int) bool { return x+y == 0 || r.IntN(10) < density })
}

// randomRule has b at a tie about half the time.
func randomRule(r *rand.Rand) Rule {
	return Rule{B: big.NewRat(r.Int64N(20), 1+r.Int64N(8)), Stay: r.IntN(3) == 0, VonNeumann: r.IntN(3) == 0, NoSelf: r.IntN(3) == 0, Background: spatial.Strategy(r.IntN(2))}
}

// plainSteps is the plain twin of step: the literal kernel, on a torus too large for the pattern to meet itself.
func plainSteps(t *testing.T, rule Rule, f Pattern, steps int) Pattern {
	model := spatial.Model{B: rule.B, NoSelf: rule.NoSelf}
	if rule.Stay {
		model.Ties = spatial.TiesStay
	}
	if rule.VonNeumann {
		model.Neighbors = spatial.NeighborsVonNeumann
	}
	margin := steps + 2
	width, height := f.Width+2*margin, f.Height+2*margin
	start := testutil.Must(spatial.NewLattice(width, height, func(x, y int) spatial.Strategy {
		if f.Has(f.X+x-margin, f.Y+y-margin) {
			return 1 - rule.Background
		}
		return rule.Background
	}))
	s := testutil.Must(spatial.NewSimulation(t.Context(), start, model, spatial.Options{Kernel: spatial.KernelLiteral}))
	if err := s.Run(t.Context(), int64(steps), nil); err != nil {
		t.Fatal(err)
	}
	return New(width, height, func(x, y int) bool { return s.Current().At(x, y) != rule.Background }).moved(f.X-margin, f.Y-margin)
}

func TestStepIsTheLiteralRule(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var s scratch
	for i := range 600 {
		rule, f := randomRule(r), randomPattern(r, []int{1, 5, 9, 58, 59, 64, 130}[i%7], 1+r.IntN(8)).moved(r.IntN(200)-100, -3)
		a := newAutomaton(rule)
		if got := a.step(a.step(f, &s), &s); !got.equal(plainSteps(t, rule, f, 2)) {
			t.Fatalf("%+v: %v became %v", rule, f, got)
		}
	}
}

func TestPiecesAreApartAndWhole(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for i := range 60 {
		f, distance := New(70, 9, func(x, y int) bool { return r.IntN(20) == 0 }), 1+i%4
		pieces := f.pieces(distance)
		// The plain way gives the same label to cells that are near, until nothing changes.
		labels := map[Point]int{}
		for p := range f.points() {
			labels[p] = len(labels)
		}
		for changed := true; changed; {
			changed = false
			for p := range f.points() {
				for q := range f.points() {
					if (Point{p.X - q.X, p.Y - q.Y}).length() <= distance && labels[q] < labels[p] {
						labels[p], changed = labels[q], true
					}
				}
			}
		}
		cells := 0
		for _, piece := range pieces {
			cells += piece.Cells()
			for p := range piece.points() {
				for q, label := range labels {
					if piece.Has(q.X, q.Y) != (label == labels[p]) {
						t.Fatalf("%v and %v are wrongly divided at distance %d", p, q, distance)
					}
				}
			}
		}
		if cells != f.Cells() || !union(pieces...).equal(f) {
			t.Fatal("the pieces do not add up")
		}
	}
}

func BenchmarkStep(b *testing.B) {
	a, f := newAutomaton(Rule{B: rat("1.85")}), randomPattern(rand.New(rand.NewPCG(1, 1)), 58, 58)
	var s scratch
	for b.Loop() {
		a.step(f, &s)
	}
}
