// Package referee plays a class's rounds as ordinary experiments, each in a folder of its own.
// It knows entrants only by their names.
package referee

import (
	"context"
	"errors"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/study"
	"github.com/agon/agon/random"
)

// The files in a round's folder.
const (
	experimentFile = "round.yaml"
	databaseFile   = "round.db"
)

// A Crew plays the jobs that runs lack, several runs at once and the urgent ones first.
type Crew interface {
	Play(ctx context.Context, run *study.Run, urgent bool) error
}

// Options say where games are played.
type Options struct {
	Catalog *catalog.Catalog
	// Threads bounds the games on this machine, over all rounds and checks.
	Threads int
	// Sandbox confines programs on this machine, and refuses to run them where it cannot.
	Sandbox bool
	// Workers, if not nil, play every round and check that has a program in it.
	Workers Crew
	// Scratch is a folder for checks.
	Scratch string
}

// A Referee is safe for concurrent use, but a round must be played by one goroutine at a time.
type Referee struct{ Options }

// New returns a referee.
func New(o Options) *Referee { return &Referee{o} }

// An Entrant is a student's agent.
type Entrant struct {
	// Name has only ASCII letters, digits and hyphens, and is never that of a house agent.
	Name string
	// Spec is an absolute path, or "live:" and the name.
	Spec string
}

// A Verdict is what a check found. It is stored, and shown to the student.
type Verdict struct {
	// Refusal is why the agent may not enter, or "". Fault is its cause, if that was one.
	Refusal string       `json:"refusal,omitempty"`
	Fault   *fault.Error `json:"fault,omitempty"`
	// Measure says what the scores are, as in "payoff a round".
	Measure string  `json:"measure"`
	Scores  []Score `json:"scores"`
	// Notes are warnings, such as of a state that is never reached.
	Notes []string `json:"notes,omitempty"`
}

// A Score is a mean against one house agent or "itself", or on one board.
type Score struct {
	Against string  `json:"against"`
	Mean    float64 `json:"mean"`
	// Theirs is the opponent's, and nil in gather.
	Theirs *float64 `json:"theirs"`
	Games  int64    `json:"games"`
}

// Check plays one agent with the house. An error is the host's, and says nothing of the agent.
func (r *Referee) Check(ctx context.Context, rules classfile.Rules, spec string) (Verdict, error) {
	return Verdict{}, errors.ErrUnsupported
}

// Freeze makes a round's folder, with its rules, its seed and copies of the files that the rules name.
// It replaces any that the folder had, and keeps the games.
func (r *Referee) Freeze(folder string, rules classfile.Rules, seed random.Seed) error {
	return errors.ErrUnsupported
}

// A Round is a frozen folder, and who plays in it.
type Round struct {
	Folder   string
	Entrants []Entrant
	// Redo names entrants whose games are forgotten first. RedoFaults does that to every game with a fault.
	Redo       []string
	RedoFaults bool
	// Crew, if not nil, plays in place of the referee's own. It may leave games unplayed.
	Crew Crew
	// Progress first hears when the games to redo are forgotten, and then about once a second.
	// The table's Standings are provisional, and nil if there are none yet.
	Progress func(Table)
}

// A Table is a round's standings. It is stored.
type Table struct {
	// Measure says what a score is, as in "payoff a round".
	Measure       string `json:"measure"`
	LowerIsBetter bool   `json:"lower_is_better"`
	// Done of its Games are played.
	Games int64 `json:"games"`
	Done  int64 `json:"done"`
	// Standings are best first, and those with no score last.
	Standings []Standing `json:"standings"`
	// Notes say what to keep in mind, and name no entrant.
	Notes []string `json:"notes,omitempty"`
}

// A Standing is one entrant's.
type Standing struct {
	Entrant string `json:"entrant"`
	House   bool   `json:"house"`
	// Rank is by score, among students. Ranks are the best and the worst that the intervals allow.
	// They are 0 for the house, and for an entrant with no score.
	Rank  int         `json:"rank"`
	Ranks [2]int      `json:"ranks"`
	Score *float64    `json:"score"`
	CI95  *[2]float64 `json:"ci95"`
	Games int64       `json:"games"`
	// Missed counts its games that were left unplayed.
	Missed int64 `json:"missed"`
	Faults int64 `json:"faults"`
}

// Play plays the games that a round lacks. It can be cancelled or killed at any time, and called again.
func (r *Referee) Play(ctx context.Context, round Round) (Table, error) {
	return Table{}, errors.ErrUnsupported
}
