package runner

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/agon/agon/internal/protocol"

	gatherfamily "github.com/agon/agon/internal/family/gather"
)

// A memoryNeed is the memory that one game's programs may take, and the budget for all programs together.
type memoryNeed struct {
	processes    int
	each, budget int64
}

func (f memoryNeed) bytes() int64 { return int64(f.processes) * f.each }

// memoryNeed returns that of the tournament's largest game. Paths start from the folder.
func (t *roundSpec) memoryNeed(folder string) (memoryNeed, error) {
	// Gather's settings include all the limits of a repeated game.
	parsed := gatherfamily.NewTeamTournament()
	parsed.Outside.Budget = protocol.DefaultBudget()
	for _, s := range parsed.Settings() {
		text, given := t.Settings[s.Name]
		if !given {
			continue
		}
		if err := s.Set(text); err != nil {
			return memoryNeed{}, err
		}
	}
	limits := parsed.Outside
	f := memoryNeed{each: cmp.Or(limits.Memory, protocol.DefaultMemory), budget: cmp.Or(limits.Budget, math.MaxInt64)}
	switch {
	case !t.hasPrograms(folder):
	case t.Family != protocol.Gather:
		f.processes = 2
	case limits.Share, t.teammates != nil && !hasProgram(folder, t.teammates):
		f.processes = 1
	default:
		f.processes = slices.Max(append(parsed.N, 1))
	}
	return f, nil
}

// check says in a class file's words that a game could never start.
func (f memoryNeed) check() error {
	if f.bytes() <= f.budget {
		return nil
	}
	return fmt.Errorf("a game needs %d processes of %s each, which is past the memory budget of %s; in class.yaml, lower agent-memory or raise memory-budget to %s",
		f.processes, protocol.ShowSize(f.each), protocol.ShowSize(f.budget), protocol.ShowSize(f.bytes()))
}
