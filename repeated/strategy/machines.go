// Package strategy holds the built-in strategies for repeated games: machines,
// which are ordinary machine files, and the strategies that play any game.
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
