package spatial_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/agon/agon/spatial"
)

func TestAppendCellsAgreesWithAt(t *testing.T) {
	draws := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		width, height, strategies := 1+draws.IntN(70), 1+draws.IntN(5), 2+draws.IntN(2)
		l, _ := spatial.NewLattice(width, height, func(int, int) spatial.Strategy { return spatial.Strategy(draws.IntN(strategies)) })
		want := []byte{9}
		for i := range width * height {
			want = append(want, byte(l.At(i%width, i/width)))
		}
		if got := l.AppendCells([]byte{9}); !slices.Equal(got, want) {
			t.Fatalf("%d x %d: got %v, want %v", width, height, got, want)
		}
	}
}
