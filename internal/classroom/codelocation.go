package classroom

import (
	"slices"

	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/classroom/runner"
)

// A CodeLocation is where submitted code runs.
type CodeLocation string

// The venues. With none, a class takes only machine files and laptops.
const (
	InSandbox  CodeLocation = "sandbox"
	OnWorkers  CodeLocation = "workers"
	Unconfined CodeLocation = "unsafe"
	Nowhere    CodeLocation = "nowhere"
)

// Workers play on other machines.
type Workers interface {
	runner.JobPool
	// Workers names those that are there.
	Workers() []string
}

func (v CodeLocation) takes(language string) bool {
	return v != Nowhere || language == classfile.Machine
}

// languages returns those of an offer that can be played here.
func (v CodeLocation) languages(offer classfile.Offer) []string {
	return slices.DeleteFunc(append([]string{}, offer.Languages...), func(language string) bool { return !v.takes(language) })
}
