package experiment

import "github.com/agon/agon/internal/report"

// Builtins tells how the catalogue's entrants behave in one experiment.
type Builtins interface {
	// Version numbers an entrant's behaviour. It is 1 for one that is not in the catalogue.
	Version(spec string) (int, error)
	// MachineFile returns the file of the machine that a built-in plays as, or nil if it has none.
	MachineFile(spec string) []byte
}

// A Legend says how to show a family's measures.
type Legend struct {
	// Subject is the label that says whose a measure is, as in "agent". Labels are any others that a measure may have.
	Subject string
	Labels  []string
	// Titles word the measures for a person, by their names. Any other is shown by its name.
	Titles        map[string]string
	LowerIsBetter bool
	// SeparateScales gives each panel of a chart its own scale, for measures that differ widely between panels.
	SeparateScales bool
	// Describe words the values of Labels, in their order. It is nil if there are none.
	Describe func(values []report.Cell) string
}
