package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"strings"

	"github.com/agon/agon"
)

// run runs a command from Go code, and decodes its result. docs/commands.md lists the keys.
func run(command string, result any) {
	var stdout, stderr bytes.Buffer
	if agon.Run(context.Background(), newCatalog(), strings.Fields(command+" --seed 1 --format json"), &stdout, &stderr) != 0 {
		log.Fatal(stderr.String())
	}
	if err := json.Unmarshal(stdout.Bytes(), result); err != nil {
		log.Fatal(err)
	}
}

type tournament struct {
	Standings []struct {
		Agent string
		Mean  float64
	}
}

func Example_agent() {
	var t tournament
	run("repeated tournament ipd patient defector --self-play=false", &t)
	fmt.Println(t.Standings)
	// Output: [{defector 1.08} {patient 0.98}]
}

func Example_player() {
	var t tournament
	run("gather tournament random drifter --n 5 --l 20 --w 20 --games 50", &t)
	fmt.Println(t.Standings[0].Agent, "wins")
	// Output: drifter wins
}

func Example_rule() {
	var result struct{ Cells, Cooperators int }
	run("spatial run --init center --size 9 --rule aspiration:level=0", &result)
	fmt.Println(result.Cooperators, "of", result.Cells)
	// Output: 80 of 81
}
