package protocol

import (
	"strings"
	"testing"

	"github.com/agon/agon/internal/input"
)

func TestWithoutASystemAProgramIsBadInput(t *testing.T) {
	for _, spec := range []string{"agent.py", "Agent.JAVA", "exec:node agent.js", "team/agon.yaml", t.TempDir()} {
		_, err := Locate(nil, spec)
		if !IsProgram(spec) || !input.IsBad(err) || !strings.Contains(err.Error(), "no program can be started here") {
			t.Errorf("%s gives %v", spec, err)
		}
	}
	if err := new(Host).Build(t.Context(), []*Program{new(Program)}, 1, 1); !input.IsBad(err) {
		t.Errorf("a host gives %v", err)
	}
}

func TestTheDefaultBudgetIsPlausible(t *testing.T) {
	if got := DefaultBudget(); got < 2*DefaultMemory || got > 1<<50 || got%(1<<20) != 0 {
		t.Errorf("got %d", got)
	}
}
