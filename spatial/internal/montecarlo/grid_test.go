package montecarlo

import (
	"bytes"
	"math/big"
	"testing"

	"github.com/agon/agon/random"
	"github.com/agon/agon/spatial/internal/network"
)

// The package spatial holds this CPU's loop to the plain twin. This holds the loop of other CPUs to it.
func TestPortableGridMatches(t *testing.T) {
	hex := []network.Shift{{X: 0, Y: -1}, {X: 1, Y: -1}, {X: -1, Y: 0}, {X: 1, Y: 0}, {X: -1, Y: 1}, {X: 0, Y: 1}}
	game := Game{Strategies: 2, Matrix: []*big.Rat{big.NewRat(1, 1), new(big.Rat), big.NewRat(6, 5), new(big.Rat)}}
	for _, width := range []int{3, 47} {
		p := Process{Payoffs: NewPayoffs(game, network.Lattice(width, 400, hex, true)), Rule: Rule{Kind: Fermi, Temperature: 1}, Async: true}
		start := bytes.Repeat([]byte{0, 1, 1, 0, 0}, width*400/5)
		own, portable := New(p), New(p)
		own.Reset(start, random.NewSeed(1))
		portable.Reset(start, random.NewSeed(1))
		for r, end := wyrand(0), wyrand(0).skip(50000); r != end+wyrandStep; r += wyrandStep {
			want := own.grid.updates(r, end)
			if r = portable.grid.portableUpdates(r, end); r != want {
				t.Fatalf("width %d: the loops stop at different updates", width)
			}
		}
		own.readGrid()
		if own.counts[1] == int64(2*len(start)/5) || !bytes.Equal(own.grid.codes, portable.grid.codes) {
			t.Errorf("width %d: the loops differ, or changed nothing", width)
		}
	}
}
