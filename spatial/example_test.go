package spatial_test

import (
	"context"
	"fmt"
	"log"
	"math/big"

	"github.com/agon/agon/spatial"
)

func Example() {
	ctx := context.Background()
	start, err := spatial.Center(99, 99)
	if err != nil {
		log.Fatal(err)
	}
	s, err := spatial.NewSimulation(ctx, start, spatial.Model{B: big.NewRat(37, 20)}, spatial.Options{})
	if err != nil {
		log.Fatal(err)
	}
	err = s.Run(ctx, 2, func(c spatial.Census) error {
		fmt.Println("step", c.Step, "has", c.Cooperators, "cooperators")
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// step 1 has 9792 cooperators
	// step 2 has 9776 cooperators
}
