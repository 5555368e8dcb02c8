package pattern

import (
	"fmt"
	"slices"
	"testing"

	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
	"github.com/agon/agon/spatial"
)

func search(t testing.TB, rule Rule, starts Starts, threads int) []Discovery {
	return testutil.Must(Search(t.Context(), rule, starts, Limits{64, 16}, threads, func(int64) {}))
}

func TestFindsAreRealAndDistinct(t *testing.T) {
	for _, rule := range []Rule{
		{B: rat("1.85"), Background: spatial.Defect}, {B: rat("3/2")}, {B: rat("3/2"), Stay: true}, {B: rat("1.2"), Background: spatial.Defect},
	} {
		starts := Starts{Box: 4, Most: 2100, Seed: random.NewSeed(1)}
		finds := search(t, rule, starts, 1)
		if len(finds) < 2 || fmt.Sprint(finds) != fmt.Sprint(search(t, rule, starts, 3)) {
			t.Fatalf("%+v: the %d finds are too few, or depend on the threads", rule, len(finds))
		}
		owners := map[string]int{}
		for i, find := range finds {
			if find.Behavior() == Still || !find.Interval.contains(rule.B) {
				t.Errorf("%+v: found %+v", rule, find)
			}
			for step, f := range find.Phases {
				if !plainSteps(t, rule, f, 1).equal(find.at(step + 1)) {
					t.Errorf("%+v: on a lattice, %v does not do this", rule, find)
				}
				for sym := range symmetry(symmetries) {
					if sym > 0 && !rule.symmetric() {
						break
					}
					key := sym.pattern(f).key()
					if j, ok := owners[key]; ok && j != i {
						t.Errorf("%+v: finds %d and %d are the same", rule, i, j)
					}
					owners[key] = i
				}
			}
		}
	}
}

// The plain search runs every start, and remembers nothing.
func TestSearchSkipsNothingThatMatters(t *testing.T) {
	for _, rule := range []Rule{{B: rat("1.45")}, {B: rat("3/2")}, {B: rat("1.2"), Background: spatial.Defect}} {
		starts, plain := Starts{Box: 3, Most: 512}, discoveries{}
		for cells := range uint64(512) {
			s := searcher{automaton: newAutomaton(rule), limits: Limits{64, 16}, byStart: memo{}, byPiece: memo{}}
			s.try(starts.start(cells), 1, plain)
		}
		finds := search(t, rule, starts, 1)
		if len(finds) == 0 || len(finds) != len(plain) || slices.ContainsFunc(finds, func(f Discovery) bool { return plain[f.Phases[0].key()].Starts != f.Starts }) {
			t.Errorf("%+v: got %v, want %v", rule, finds, plain)
		}
	}
}

func TestNeighboursThatDoNotInteractAreDivided(t *testing.T) {
	for _, c := range []struct {
		b, rows string
		objects int
	}{
		{"1.3", "#.. ... ..#", 2}, {"1.45", "#... ..## ...#", 2}, {"1.3", "#......#......#", 3},
		{"1.7", "##..## ##..##", 1}, // each half alone would stand still
	} {
		a, s := newAutomaton(Rule{B: rat(c.b)}), new(scratch)
		if cycle, ok := a.cycle(drawn(c.rows), 10, s); !ok || len(a.objects(cycle, s)) != c.objects {
			t.Errorf("%s is not %d objects", c.rows, c.objects)
		}
	}
}

func TestOnlyImagesThatBehaveAreMerged(t *testing.T) {
	a, s := newAutomaton(Rule{B: rat("3/2")}), new(scratch)
	standard := func(text string) Cycle {
		c, ok := a.cycle(drawn(text), 10, s)
		if !ok {
			t.Fatalf("%s is no cycle", text)
		}
		return a.standard(c, s)
	}
	// Mirrored to head right, this walker would no longer walk.
	if c := standard("## .#"); c.Shift != (Point{0, 1}) || !a.follows(c, s) {
		t.Errorf("got %v", c)
	}
	// No tie ever decides for this oscillator.
	if across, down := standard("##"), standard("# #"); !across.Phases[0].equal(down.Phases[0]) {
		t.Errorf("got %v and %v", across, down)
	}
}

func BenchmarkSearch(b *testing.B) {
	for b.Loop() {
		search(b, Rule{B: rat("1.85"), Background: spatial.Defect}, Starts{Box: 4, Most: 1 << 16}, 1)
	}
}
