// Package experiment says what an experiment is, and knows no family of games.
//
// An [Experiment] is a struct whose fields are its settings. Its Run checks them,
// does the work and returns a report. A [Command] describes one kind of experiment
// to experiment files, and turns it into a [Plan] of jobs that can be stored,
// resumed and shared among machines. A [Tally] turns their records into a report.
package experiment

import (
	"context"
	"io"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/random"
)

// An Experiment is something to run.
type Experiment interface {
	// Settings returns settings that are bound to the experiment's fields.
	Settings() []*setting.Setting
	// Arguments returns the names and files that a command takes before its flags.
	Arguments() []string
	Run(context.Context, Runtime) (report.Report, error)
}

// An Exporter is an experiment that writes files other than its report.
type Exporter interface {
	// Exports returns their extensions, as in ".png".
	Exports() []string
}

// An Author is an experiment whose report is also a YAML file, as a [report.Source].
type Author interface {
	WritesYAML()
}

// Anytime is an experiment that may still have a report when it is interrupted.
type Anytime interface {
	SurvivesInterruption()
}

// A Runtime is where an experiment runs. Outside a live round, nothing in it changes a result.
type Runtime struct {
	Catalog *catalog.Catalog
	Threads int
	Monitor Monitor
	// Exports are the files that an [Exporter] is to write.
	Exports []Export
	// Formats are those in which the report will be written.
	Formats []string
	// System starts outside agents. Where it is nil, as in a browser, naming one is bad input.
	System protocol.System
	// Stdio reaches an agent that started this process, if there is one.
	Stdio io.ReadWriter
	// Laptops reach the agents of a live round, if this is one.
	Laptops protocol.Laptops
	// LaterSeeds are the seeds that a live round drew each time that it was resumed.
	LaterSeeds []random.Seed
}

// An Export is a file being written.
type Export struct {
	Path, Extension string
	io.Writer
}

// A Monitor hears how a run is going. It must be safe for concurrent use.
type Monitor interface {
	// Note passes on a warning or a remark.
	Note(text string)
	// Begin says that the settings are good and a phase of work starts. The total is
	// 0 if it is not known, and the unit "" if there is nothing to count.
	Begin(total int64, unit string)
	Advance(units int64)
	// End says how much was simulated, in the unit by which speed is quoted.
	End(amount float64, unit string)
}

// A Failure is a report on something that went wrong by an agent's fault. It is
// still written, but the command fails.
type Failure interface {
	// Failure returns nil if all went well.
	Failure() error
}

// Silent is a monitor that ignores everything.
type Silent struct{}

func (Silent) Note(string)         {}
func (Silent) Begin(int64, string) {}
func (Silent) Advance(int64)       {}
func (Silent) End(float64, string) {}
