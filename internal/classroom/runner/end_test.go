package runner

import (
	"strings"
	"testing"

	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/testutil"
)

func TestCheckRefusesAnAgentThatFailsAtTheEnd(t *testing.T) {
	testutil.Long(t)
	s := newTestClass(t)
	spec, _ := s.python("1", "Agent", "return 'compromise'\n    def end(self, match):\n        raise ValueError('could not save')")
	v := s.checked(bosRules(classfile.Check, 1, "follower"), spec)
	if !strings.HasPrefix(v.Refusal, "it faulted at the end of a game") || !v.Fault.AtEnd || !strings.Contains(v.Fault.Log, "could not save") {
		t.Errorf("got %+v with %#v", v, v.Fault)
	}
}
