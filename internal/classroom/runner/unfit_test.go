package runner

import (
	"path/filepath"
	"testing"

	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/testutil"
)

func TestABrokenProgramHurtsOnlyItself(t *testing.T) {
	testutil.Long(t)
	testutil.NeedProgram(t, "python3")
	const yielding = "import agon\nclass A(agon.Agent):\n    def act(self, match): return 'compromise'\n"
	for game, games := range map[string]int64{"bos": 5, "bos-moods": 0} { // of the entrant with one role
		s, rules := newTestClass(t), bosRules(classfile.Final, 1)
		rules.Game = game
		s.put("one/a.py", yielding)
		entrants := append(s.machines(1),
			Entrant{"entrant-2-v1", s.put("broken.py", "def (")},
			Entrant{"entrant-3-v1", filepath.Dir(s.put("one/agon.yaml", "role: row\ngame: no/such.yaml\n"))})
		table, _ := s.played(Round{Folder: s.frozen(rules), Entrants: entrants})
		machine, broken, oneRole := standingOf(table, "entrant-1-v1"), standingOf(table, "entrant-2-v1"), standingOf(table, "entrant-3-v1")
		if machine.Faults != 0 || *machine.Score <= 0 || *broken.Score != 0 || broken.Faults == 0 || oneRole.Games != games || oneRole.Faults != 0 {
			t.Errorf("%s: got %+v", game, table)
		}
	}
}
