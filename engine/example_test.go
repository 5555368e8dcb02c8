package engine_test

import (
	"context"
	"fmt"
	"log"
	"math/big"

	"github.com/agon/agon/engine"
	"github.com/agon/agon/random"
)

// In nim, the seats take turns to remove 1 to 3 stones, and whoever takes the last one wins.
type nim struct{ seats, stones int }

func (g nim) Info() engine.Info {
	return engine.Info{Name: "nim", Seats: g.seats, Lowest: big.NewRat(0, 1), Highest: big.NewRat(1, 1)}
}

func (g nim) NewState(*random.Stream) (engine.State, error) {
	return &pile{seats: g.seats, stones: g.stones}, nil
}

// A pile is a game of nim in progress.
type pile struct{ seats, stones, turn int }

func (p *pile) Acting() []int {
	if p.stones == 0 {
		return nil
	}
	return []int{p.turn % p.seats}
}

func (p *pile) Legal(int) engine.Actions { return engine.Range(1, min(3, p.stones)) }

func (p *pile) Observe(int) engine.Observation { return p.stones }

func (p *pile) Apply(actions []engine.Action) error {
	if err := engine.CheckActions(p, actions); err != nil {
		return err
	}
	p.stones -= actions[0].Number()
	p.turn++
	return nil
}

func (p *pile) Returns() []*big.Rat {
	returns := make([]*big.Rat, p.seats)
	for seat := range returns {
		returns[seat] = new(big.Rat)
	}
	if p.stones == 0 {
		returns[(p.turn-1)%p.seats].SetInt64(1)
	}
	return returns
}

func Example() {
	greedy := engine.AgentFunc(func(v engine.View) engine.Action {
		return engine.Number(min(3, v.Observation.(int)))
	})
	watch := func(s engine.Step) error {
		fmt.Println(s.Number, s.Seats, s.Actions, s.State.Observe(0))
		return nil
	}
	result, err := engine.Play(context.Background(), nim{seats: 3, stones: 11}, []engine.Agent{greedy, greedy, greedy}, engine.Setup{Watch: watch})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Returns)
	// Output:
	// 0 [] [] 11
	// 1 [0] [3] 8
	// 2 [1] [3] 5
	// 3 [2] [3] 2
	// 4 [0] [2] 0
	// [1/1 0/1 0/1]
}

// A state can be stepped with no agents at all.
func ExampleState() {
	state, err := nim{seats: 3, stones: 4}.NewState(random.NewSeed(1).Stream())
	if err != nil {
		log.Fatal(err)
	}
	for _, stones := range []int{2, 3, 2} {
		err := state.Apply([]engine.Action{engine.Number(stones)})
		fmt.Println(state.Acting(), err)
	}
	// Output:
	// [1] <nil>
	// [1] seat 1 cannot play 3; use 1 to 2
	// [] <nil>
}

func ExampleLists() {
	bids := engine.Lists(engine.Range(0, 100), engine.Names("yes", "no"))
	bid := engine.List(engine.Number(70), engine.Name("no"))
	fmt.Println(bids, "holds", bid, bids.Contains(bid))
	// Output: a list of ["0 to 100" "yes or no"] holds [70 no] true
}
