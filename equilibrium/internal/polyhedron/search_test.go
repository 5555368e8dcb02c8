package polyhedron

import (
	"fmt"
	"math/big"
	"slices"
	"sync"
	"testing"
)

// cube returns the unit cube, in which variable n+i is 1 minus variable i.
func cube(n int) *Dictionary {
	variables := make([]int, 2*n)
	for v := range variables {
		variables[v] = v
	}
	d := new(Dictionary)
	d.Reset(2*n, variables[n:], variables[:n], 1)
	for i := range n {
		d.Matrix.SetUnit(d.Row(n+i), 0, 1)
		d.Matrix.SetUnit(d.Row(n+i), d.Column(i), -1)
	}
	return d
}

// visits returns the first n coordinates of each point visited, sorted.
func visits(t *testing.T, d *Dictionary, n, budget, walkers int) []string {
	t.Helper()
	var mutex sync.Mutex
	var points []string
	visit := func(d *Dictionary) error {
		point := make([]*big.Rat, n)
		for v := range point {
			point[v] = d.Value(v)
		}
		mutex.Lock()
		defer mutex.Unlock()
		points = append(points, fmt.Sprint(point))
		return nil
	}
	if err := search(t.Context(), d, budget, slices.Repeat([]Visitor{visit}, walkers)); err != nil {
		t.Fatal(err)
	}
	slices.Sort(points)
	return points
}

func TestSearchVisitsEachCornerOnce(t *testing.T) {
	const n = 8
	for _, budget := range []int{0, 200, savedWords} {
		for _, walkers := range []int{1, 5} {
			points := visits(t, cube(n), n, budget, walkers)
			if total, distinct := len(points), len(slices.Compact(points)); total != 1<<n || distinct != 1<<n {
				t.Errorf("budget %d, %d walkers: %d visits to %d corners", budget, walkers, total, distinct)
			}
		}
	}
}

func TestRestrictLeavesAFace(t *testing.T) {
	d := cube(3)
	if ok, err := d.Restrict(t.Context(), []int{3, 5}); !ok || err != nil {
		t.Fatal(ok, err)
	}
	if got, want := visits(t, d, 3, savedWords, 1), []string{"[1/1 0/1 1/1]", "[1/1 1/1 1/1]"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
