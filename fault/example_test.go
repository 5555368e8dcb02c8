package fault_test

import (
	"context"
	"fmt"
	"log"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/fault"
	"github.com/agon/agon/game"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
)

// A fault is part of a match's result, and not its error.
func Example() {
	g, err := catalog.Builtin().Games.Get("bos")
	if err != nil {
		log.Fatal(err)
	}
	match, err := repeated.NewMatch(g, repeated.Rules{})
	if err != nil {
		log.Fatal(err)
	}
	steady := repeated.AgentFunc(func(*repeated.View) int { return 0 })
	counting := repeated.AgentFunc(func(v *repeated.View) int { return v.Played() }) // but bos has two actions
	result, err := match.Play(context.Background(), random.NewSeed(1), steady, counting)
	if err != nil {
		log.Fatal(err)
	}
	f := result.Faults[game.Column]
	fmt.Println(f.Kind, "in round", f.Turn)
	// Output: illegal-move in round 3
}

func ExampleIsBadInput() {
	_, misspelt := catalog.Builtin().Agents.Get("relucant")
	for _, err := range []error{
		fmt.Errorf("row: %w", misspelt),
		&fault.Error{Kind: fault.Crashed},
		context.Canceled,
	} {
		fmt.Println(fault.IsBadInput(err))
	}
	// Output:
	// true
	// false
	// false
}
