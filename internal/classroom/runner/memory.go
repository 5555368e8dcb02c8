package runner

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/agon/agon/internal/protocol"
)

// A memoryNeed is the memory that one game's programs may take, and the budget for all programs together.
type memoryNeed struct {
	processes    int
	each, budget int64
}

func (f memoryNeed) bytes() int64 { return int64(f.processes) * f.each }

// memoryNeed returns that of the round's largest game.
func (t *roundSpec) memoryNeed() memoryNeed {
	need := memoryNeed{each: cmp.Or(t.limits.Memory, protocol.DefaultMemory), budget: cmp.Or(t.limits.Budget, math.MaxInt64)}
	switch {
	case !t.hasPrograms():
	case t.Teammates != nil && !slices.ContainsFunc(t.Teammates, t.isProgram):
		need.processes = 1
	default:
		need.processes = t.Processes
	}
	return need
}

// check says in a class file's words that a game could never start.
func (f memoryNeed) check() error {
	if f.bytes() <= f.budget {
		return nil
	}
	return fmt.Errorf("a game needs %d processes of %s each, which is past the memory budget of %s; in class.yaml, lower agent-memory or raise memory-budget to %s",
		f.processes, protocol.ShowSize(f.each), protocol.ShowSize(f.budget), protocol.ShowSize(f.bytes()))
}
