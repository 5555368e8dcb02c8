package spatial_test

import (
	"context"
	"fmt"
	"log"
	"math/big"

	"github.com/agon/agon/random"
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

// An Aspiration keeps a strategy that earns enough, and else copies any neighbour.
type Aspiration struct{ Level float64 }

func (a Aspiration) Next(c spatial.Cell, draws *random.Stream) spatial.Strategy {
	if c.Payoff() >= a.Level || c.Degree() == 0 {
		return c.Strategy()
	}
	return c.Neighbor(draws.IntN(c.Degree())).Strategy()
}

func (a Aspiration) String() string { return fmt.Sprint("aspiration:level=", a.Level) }

func ExampleRule() {
	ctx := context.Background()
	start, err := spatial.Random(ctx, 20, 20, big.NewRat(1, 2), random.NewSeed(1))
	if err != nil {
		log.Fatal(err)
	}
	model := spatial.Model{B: big.NewRat(6, 5), Update: spatial.UpdateAsync, Rule: Aspiration{Level: 5}}
	s, err := spatial.NewSimulation(ctx, start, model, spatial.Options{Seed: random.NewSeed(1)})
	if err != nil {
		log.Fatal(err)
	}
	if err := s.Run(ctx, 10, nil); err != nil {
		log.Fatal(err)
	}
	fmt.Println(start.Counts(), "became", s.Counts(), "and earn", s.MeanPayoff().FloatString(2))
	// Output: [209 191] became [262 138] and earn 6.25
}

func ExampleFixation() {
	ctx := context.Background()
	ring, err := spatial.GraphPlan{Kind: spatial.GraphRing, Nodes: 10, Degree: 2}.Build(ctx, random.Seed{})
	if err != nil {
		log.Fatal(err)
	}
	// A cooperator pays 1 to give each neighbour 5.
	donation, err := spatial.NewGame([][]*big.Rat{{big.NewRat(4, 1), big.NewRat(-1, 1)}, {big.NewRat(5, 1), new(big.Rat)}})
	if err != nil {
		log.Fatal(err)
	}
	model := spatial.Model{Game: donation, Graph: ring, NoSelf: true, Update: spatial.UpdateAsync, Rule: spatial.DeathBirth(big.NewRat(1, 10))}
	trials := spatial.Fixation{Model: model, Resident: spatial.Defect, Mutant: spatial.Cooperate, Trials: 1000, MaxSteps: 10000}
	fates, err := trials.Run(ctx, spatial.Options{Seed: random.NewSeed(1)}, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(fates.Fixed, "of", fates.Trials(), "fixed, where chance alone gives about 100")
	// Output: 143 of 1000 fixed, where chance alone gives about 100
}
