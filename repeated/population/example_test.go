package population_test

import (
	"context"
	"fmt"
	"log"

	"github.com/agon/agon/repeated/population"
)

// Hawks and doves contest a prize of 2, and a fight costs 8. A quarter end up as hawks.
func ExampleReplicator() {
	dynamics := population.Replicator{Payoffs: population.Payoffs{A: [][]float64{{-3, 2}, {0, 1}}}}
	err := dynamics.Run(context.Background(), []float64{0.9, 0.1}, 50, 1, func(_ int, shares []float64) {
		fmt.Printf("%.3f\n", shares)
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// [0.900 0.100]
	// [0.250 0.750]
}

// One mutant that always earns 1 more takes over with probability (1 - 1/e) / (1 - 1/e^10).
func ExampleMoran_Fixation() {
	process := population.Moran{Payoffs: population.Payoffs{A: [][]float64{{1, 1}, {0, 0}}}, Size: 10, Selection: 1}
	chances, err := process.Fixation([]int{1, 9})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.4f\n", chances)
	// Output: [0.6321 0.3679]
}
