// Package strategy holds the built-in strategies for repeated games.
//
// [Machines] are ordinary machine files. [Random], [Equilibrium] and the learners
// [FictitiousPlay] and [ExponentialWeights] play any game, and [Negotiator] those
// like the Battle of the Sexes. Package ipd has the Prisoner's Dilemma's classics.
package strategy

import (
	"embed"
	"io/fs"

	"github.com/agon/agon/repeated/machine"
)

//go:embed machines/*.yaml
var machineFiles embed.FS

// Machines returns the built-in machines, in the order of their names.
func Machines() []*machine.Machine {
	files, _ := fs.ReadDir(machineFiles, "machines")
	machines := make([]*machine.Machine, len(files))
	for i, file := range files {
		data, err := machineFiles.ReadFile("machines/" + file.Name())
		if err == nil {
			machines[i], err = machine.Parse(file.Name(), data)
		}
		if err != nil {
			panic(err) // the files are part of the program
		}
	}
	return machines
}
