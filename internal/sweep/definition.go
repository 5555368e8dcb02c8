// Package sweep runs experiment files: sweeps of any command, whose
// jobs are stored, resumed and shared out.
//
// [Load] reads a file into a [Definition]. Each combination of its swept settings is a
// point, which an [experiment.Plan] divides into lanes and repeats. [Begin] checks and
// stores the points. Its [Run] hands out the jobs that the database lacks, an [Executor]
// plays them, and [Results] sums them up. None of these holds all plans or jobs in memory.
package sweep

import (
	"slices"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/family"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/setting"
)

// Limits on one sweep.
const (
	MaxPoints  = 2_000_000
	maxLanes   = 5_000_000
	maxRepeats = 1_000_000_000
)

// A Definition is an experiment file that has been read. As JSON it is all that a worker needs, beside the files' content.
type Definition struct {
	Title, Family, Command string
	// Seed is "" until [Begin] settles it, if the file gives none.
	Seed string
	// Repeats is 0 if the file does not say.
	Repeats  int64
	Settings []Axis // each with one value
	Sweep    []Axis
	Keep     []string
	// Inputs holds the files that the settings name, by those names.
	Inputs map[string]*Input

	// Sandbox confines outside agents on this computer, also while they are checked or timed.
	Sandbox bool `json:"-"`
	// RedoFaults plays again the stored jobs in which an entrant faulted.
	RedoFaults bool `json:"-"`
	// Redo names entrants, as lanes' labels do, whose stored jobs are played again.
	Redo []string `json:"-"`
	// Prune drops the jobs and files that would be set aside.
	Prune bool `json:"-"`
	// Served is for a database that a server reads at any time: see [store.Options].
	Served bool `json:"-"`
	// Scratch is for a database that is deleted after the run: see [store.Options].
	Scratch bool `json:"-"`
	// NoTidy leaves the database's view "tidy" as it is, since to renew it reads every lane.
	NoTidy bool `json:"-"`

	// path and source are the file's, and are empty on a worker.
	path, source string
	keepAt       input.Place
	repeatsAt    input.Place
}

// An Axis is a setting and the values that it takes.
type Axis struct {
	// Name may be that of a parameter within a setting, as in "rule.noise".
	Name   string
	Values []Value
	place  input.Place
}

// A Value is one piece of text, or for a list several.
type Value []string

// A command is an [experiment.Command] with its family.
type command struct {
	experiment.Command
	family family.Family
}

// findCommand returns the command that a file or a database names.
func findCommand(familyName, name string) (command, bool) {
	f, _ := family.Find(familyName)
	c, found := f.Command(name)
	return command{c, f}, found
}

func (s *Definition) command() command {
	c, _ := findCommand(s.Family, s.Command)
	return c
}

// settings returns the command's settings, at their defaults.
func (c command) settings() []*setting.Setting { return c.New(experiment.Arguments{}).Settings() }

// Legend says how to show the results.
func (s *Definition) Legend() experiment.Legend { return s.command().family.Legend }

// Points counts the combinations of the swept settings.
func (s *Definition) Points() int64 {
	n := int64(1)
	for _, a := range s.Sweep {
		n *= int64(len(a.Values))
	}
	return n
}

// at returns the swept settings at one point. The last changes fastest.
func (s *Definition) at(point int64) []Axis {
	chosen := slices.Clone(s.Sweep)
	for i, a := range slices.Backward(s.Sweep) {
		n := int64(len(a.Values))
		chosen[i].Values = a.Values[point%n:][:1]
		point /= n
	}
	return chosen
}
