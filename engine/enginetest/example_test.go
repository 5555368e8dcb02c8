package enginetest_test

import (
	"fmt"
	"log"

	"github.com/agon/agon/engine/enginetest"
	"github.com/agon/agon/gather"
)

func ExampleCheck() {
	g, err := gather.NewEngineGame(gather.Board{N: 3, L: 4, W: 4}, nil, 20)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(enginetest.Check(g, 5))
	// Output: <nil>
}
