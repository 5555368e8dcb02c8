package classroom

import (
	"slices"

	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/classroom/runner"
)

// A CodeLocation is where submitted code runs.
type CodeLocation string

// The code locations. With [Nowhere], a class takes only machine files and laptops.
const (
	InSandbox  CodeLocation = "sandbox"
	OnWorkers  CodeLocation = "workers"
	Unconfined CodeLocation = "unsafe"
	Nowhere    CodeLocation = "nowhere"
)

// Workers play on other machines.
type Workers interface {
	runner.JobPool
	// Workers names the workers that are connected.
	Workers() []string
}

func (l CodeLocation) takes(language string) bool {
	return l != Nowhere || language == classfile.Machine
}

// languages returns the languages on offer that can be played here.
func (l CodeLocation) languages(offer classfile.Offer) []string {
	return slices.DeleteFunc(append([]string{}, offer.Languages...), func(language string) bool { return !l.takes(language) })
}
