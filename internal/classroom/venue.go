package classroom

import (
	"slices"

	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/classroom/referee"
)

// A Venue is where submitted code runs.
type Venue string

// The venues. With none, a class takes only machine files and laptops.
const (
	InSandbox  Venue = "sandbox"
	OnWorkers  Venue = "workers"
	Unconfined Venue = "unsafe"
	Nowhere    Venue = "nowhere"
)

// Workers play on other machines.
type Workers interface {
	referee.Pool
	// Workers names those that are there.
	Workers() []string
}

func (v Venue) takes(language string) bool { return v != Nowhere || language == classfile.Machine }

// languages returns those of an offer that can be played here.
func (v Venue) languages(offer classfile.Offer) []string {
	return slices.DeleteFunc(append([]string{}, offer.Languages...), func(language string) bool { return !v.takes(language) })
}
