package random_test

import (
	"fmt"

	"github.com/agon/agon/random"
)

// Each job has a seed of its own, so the order in which jobs run changes nothing.
func Example() {
	run := random.NewSeed(7)
	for _, job := range []string{"first", "second", "first"} {
		dice := run.Derive("dice", job).Stream()
		fmt.Println(job, dice.IntN(6)+1, dice.IntN(6)+1, dice.IntN(6)+1)
	}
	// Output:
	// first 6 2 2
	// second 2 5 1
	// first 6 2 2
}
