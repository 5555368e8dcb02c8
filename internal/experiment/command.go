package experiment

import (
	"context"
	"encoding/json"

	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/stats"
)

// A Command is a kind of experiment that an experiment file can name, such as "repeated tournament".
type Command struct {
	Family, Name string
	// New returns an experiment with the default settings. It ignores arguments that the command does not take.
	New func(Arguments) Experiment
	// TakesGame says that the first argument is a game.
	TakesGame bool
	// Entrants names the other arguments, as in "agents", or is "" if there are none.
	// There must be from Least to Most of them, or any number from Least if Most is negative.
	Entrants    string
	Least, Most int
	// Repeats names the setting that counts the jobs of a lane. A command that has one is
	// a [Planner]. Any other is played as a single job, which is repeated with other seeds.
	Repeats string
	// Length names a setting to which a job's time is in proportion, or is "".
	Length string
	// PooledTrials says that one job is many trials, and so has a useful interval of its own.
	PooledTrials bool
	// Version is above 1 for a single job whose result has changed since the first release.
	// Raise it when the same settings give another result, so that stored jobs are set aside.
	Version int
}

// Arguments are the names and files that a command takes before its flags.
type Arguments struct {
	Game     string
	Entrants []string
}

// IsTournament reports whether the command ranks entrants by many games.
func (c Command) IsTournament() bool { return c.Repeats != "" && c.Entrants != "" }

// Plan plans an experiment that New made from these arguments, and whose settings have been set.
// repeats is for a command that has no setting for them.
func (c Command) Plan(ctx context.Context, rt Runtime, e Experiment, args Arguments, settings []*setting.Setting, repeats int64) (Plan, error) {
	if c.Repeats != "" {
		return e.(Planner).Plan(ctx, rt)
	}
	p := &singleJobPlan{command: c, rt: rt, args: args, settings: settings, repeats: repeats}
	err := p.check(ctx)
	if describer, ok := e.(KeyDescriber); ok && err == nil {
		p.key, err = describer.DescribeKey(ctx, rt)
	}
	return p, err
}

// Tally returns an empty tally for the metadata of one of this command's plans.
func (c Command) Tally(metadata []byte) (Tally, error) {
	if c.Repeats != "" {
		return c.New(Arguments{}).(Planner).Tally(metadata)
	}
	t := &singleJobTally{figures: map[string]*stats.Running{}}
	return t, json.Unmarshal(metadata, &t.singleJobMetadata)
}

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
