package gather

import (
	"slices"
	"testing"
)

func TestSeatsAreDealtEvenlyAndWithoutRegardToIDs(t *testing.T) {
	d := dealer{entrants: 3, seats: 5}
	var seats [3]int
	var byID [3][5]float64
	for game := range 3000 {
		for id, entrant := range d.team(game) {
			seats[entrant]++
			byID[entrant][id]++
		}
	}
	if seats != [3]int{5000, 5000, 5000} {
		t.Errorf("got %v", seats)
	}
	for _, counts := range byID {
		if slices.Min(counts[:]) < 900 || slices.Max(counts[:]) > 1100 {
			t.Errorf("got %v", byID)
		}
	}
}
