package experiment

import (
	"context"

	"github.com/agon/agon/internal/report"
)

// A Planner is an experiment whose work is independent jobs, which can be
// stored, resumed and shared among machines. Its own Run plays the same games.
//
// A job is one run of a lattice, one match or one game of gather. Jobs form a
// grid: each lane, such as one seating of two agents, is repeated equally often.
// A job's outcome depends on its lane and its repeat, and on no other job.
type Planner interface {
	Experiment
	// Plan finds every mistake in the settings and inputs. It is cheap, since a sweep
	// plans every point before it plays any: the first Play does the heavy part.
	Plan(context.Context, Runtime) (Plan, error)
	// Tally returns an empty tally for a [JobGrid]'s metadata, as JSON. It reads no
	// setting, file or catalogue, so stored results need none of them.
	Tally(metadata []byte) (Tally, error)
}

// A Plan plays jobs. It is safe for concurrent use.
type Plan interface {
	Jobs() JobGrid
	// Play plays a batch in order, and passes on each outcome as soon as it has it.
	// An entrant's fault is part of an outcome, and retires nobody.
	Play(ctx context.Context, b Batch, done func(Outcome) error) error
}

// A JobGrid says which jobs there are.
type JobGrid struct {
	Lanes   []Lane
	Repeats int64
	// NotInKey names the settings that only choose lanes and repeats, or shape the
	// report. To change one leaves the outcome of every job as it was.
	NotInKey []string
	// KeySettings takes the place of what the settings themselves put into the lanes' keys, and
	// an empty value leaves a name out. It keeps new jobs apart from stored ones whose settings
	// read the same but meant something else, as when a default or a method has changed.
	KeySettings map[string]string
	// Keeps names the files that a job can keep, as in "series.csv".
	Keeps []string
	// Metadata is all that a tally needs beside the records. It is stored as JSON,
	// so later versions must read it. It holds names, and never paths.
	Metadata any
}

// A Lane is a series of jobs that differ only in their random numbers.
type Lane struct {
	// Labels tell the lane from the other lanes, in words and numbers. With the settings
	// that go into its key, they say all that decides its jobs.
	Labels report.Object
	// Entrants are the arguments whose code takes part.
	Entrants []string
}

// A Batch is consecutive repeats of one lane, which may share processes and tables.
type Batch struct {
	Lane         int
	First, Count int64
	// Threads may be used within one job.
	Threads int
	// Keep is some of the grid's Keeps.
	Keep []string
	// Checkpoints is nil if there is nowhere to keep checkpoints.
	Checkpoints CheckpointStore
}

// A CheckpointStore keeps the checkpoints of a lane's long jobs. A job saves one when it
// is due, and when its context ends.
type CheckpointStore interface {
	// Load returns nil if the job has no checkpoint.
	Load(repeat int64) ([]byte, error)
	// Due is cheap enough to ask at every step.
	Due() bool
	Save(repeat int64, checkpoint []byte) error
}

// An Outcome is what one job gave.
type Outcome struct {
	Repeat int64
	// Record is stored as a JSON object, so later versions must read it. It is also
	// a row of a tidy table: small, flat where it can be, and free of timings.
	// An entrant's fault goes under the key "fault", or one that ends in "_fault", where --redo-faults looks.
	Record any
	// Files are by the names in the batch's Keep.
	Files map[string][]byte
}

// A Tally sums up records. They come by repeat and then by lane, and any may be missing.
type Tally interface {
	Add(lane int, repeat int64, record []byte) error
	// Report is what the experiment's own Run reports on the same jobs, or nil if they are too few.
	Report() report.Report
	// Measures are the figures that a sweep lists and plots, the chief one first.
	Measures() []Measure
}

// A Measure is a mean over jobs, with its 95% interval.
type Measure struct {
	// Labels say whose it is, as in an agent's name or a board. There may be none.
	Labels report.Object
	Name   string // as in JSON: "mean_cooperation"
	// Low and High are NaN if the jobs are too few to give an interval.
	Mean, Low, High float64
	Jobs            int64
}

// MaxRepeats is the most jobs in a lane.
const MaxRepeats = 1_000_000_000

// A ModelDescriber is a tally that can say how its jobs were played, where an experiment file need not show it.
type ModelDescriber interface {
	Model() string
}
