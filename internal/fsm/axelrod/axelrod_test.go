package axelrod

import (
	"encoding/json"
	"fmt"
	"math/big"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
	"github.com/agon/agon/repeated/machine"
)

func dilemma() *game.Game { return testutil.Must(catalog.Builtin().Games.Get("ipd")) }

const tuples = "((0,C,0,C), (0,D,7,D), (7,C,0,D), (7,D,7,C))"

// pastings are all the machine of tuples, starting in state 7 with D.
func pastings() []string {
	return []string{
		"transitions = " + tuples + "\ninitial_state = 7\ninitial_action = D",
		"axl.FSMPlayer(transitions=" + tuples + ", initial_state=7, initial_action=axl.Action.D)",
		"FSMPlayer(" + tuples + ", 7, D)",
		"t = tuple(" + tuples + ")\nplayer = FSMPlayer(t, 7, initial_action=D)",
		"from axelrod import C, D\n(0, C, 0, C)\n(0, D, 7, D)\n[7, c, 0, d],\n{7, D, 7, C}\nInitial_State: 7\ninitial-action: defect",
		`{"initial_state": 7, "initial_action": "D", "scores": [1, 2], "transitions": [[0,"C",0,"C"], [0,'D',7,'D'], [7,“C”,0,“D”], [7,"D",7,"C"]]}`,
		"Here's mine:\n```python\n>>> t = ((0,C,0,C), (0,D,7,D),\n...      (7,C,0,D), (7,D,7,C),)\n>>> initial_state = 7; initial_action = D\n```",
		"\ufeffinitial_state: int = 7\r\ninitial_action: Action = D\r\nt = \\\r\n\t" + tuples + "\r\nFSMPlayer(t, initial_state, initial_action=initial_action)",
		`C, D = Action.C, Action.D
class Sample(FSMPlayer):
    """It's not (1, C, 1, C), and initial_state=3 is "wrong".
    """
    name = "Sample #1"
    classifier = {"memory_depth": float("inf"), "makes_use_of": set()}

    def __init__(self) -> None:
        transitions = (
            (0, C, 0, C),  # :)
            # (0, C, 7, C),
            (0, Action.D, 7, axl.Action.D),
            (7, C, 0, D),
            (7, D, 7, C,),
        )
        super().__init__(
            transitions=transitions, initial_state=7, initial_action=D
        )`,
	}
}

func TestPastings(t *testing.T) {
	for _, text := range pastings() {
		m, err := Parse("m.py", []byte(text), Overrides{})
		if err != nil {
			t.Errorf("%v in\n%s", err, text)
		} else if got := fmt.Sprint(m.start, m.next, m.Notes); got != "{7 1} map[{0 0}:{0 0} {0 1}:{7 1} {7 0}:{0 1} {7 1}:{7 0}] []" {
			t.Errorf("got %s from\n%s", got, text)
		}
	}
}

func TestDefaultsAndOverrides(t *testing.T) {
	m, err := Parse("m.py", []byte("(1,C,1,D), (1,D,1,D),\n(1,C,1,C)"), Overrides{})
	if err != nil || m.start != (step{1, C}) || m.next[step{1, C}].move != C || len(m.Notes) != 3 || !strings.HasPrefix(m.Notes[0], "m.py:2: warning") {
		t.Errorf("got %v, %v", m, err)
	}
	m, err = Parse("m.py", []byte("FSMPlayer("+tuples+", first, C)"), Overrides{new(0), new(D)})
	if err != nil || m.start != (step{0, D}) {
		t.Errorf("got %v, %v", m, err)
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	var many strings.Builder
	for state := range maxStates + 1 {
		fmt.Fprintf(&many, "(%d,C,0,C)\n", state)
	}
	for text, want := range map[string]string{
		"# nothing":                                        "m.py: found no transitions",
		"((1,C,1,C),\n(1,X,1,D))":                          `m.py:2: expected the move C or D, but found "X"`,
		"(1,C,1,C)\n(one,D,1,D)":                           "m.py:2: expected a state",
		"(1,C,1,C)\n(1,D,1.5,D)":                           "m.py:2: expected a state",
		"(1,C,1,C)\n(1,D 1,D)":                             "m.py:2: a transition has 4 values",
		"((1,C,1,C),\n())":                                 "m.py:2: a transition has 4 values",
		"((1,C,1,C),\n(1,D,,D))":                           "m.py:2: expected one value, but found nothing",
		"((1,C,1,C),\n1,D,1,D)":                            `m.py:2: found "1" among`,
		"\n((1,C,1,C),\n(1,D,1,D)":                         "m.py:2: this ( is never closed",
		"((1,C,1,C),\n(1,D,1,D]":                           "m.py:2: found ] where",
		"(1,C,1,C),\n(1,D,1,D))":                           "m.py:2: this ) closes nothing",
		"'''\n'''\n'''":                                    "m.py:3: this ''' is never closed",
		"(1,C,1,C)\n(1,D,2,D)\n(2,C,1,C)":                  "m.py:2: this leads to the state 2, which has no transition for D",
		tuples:                                             "--initial-state 0",
		tuples + "\n" + tuples:                             "m.py:2: a second list",
		tuples + "\n(1,C,1,C)":                             "m.py:2: a second list",
		tuples + "\ninitial_state=3":                       "m.py:2: the initial state 3 has no transition",
		tuples + "\ninitial_state=0+7":                     "m.py:2: expected one value",
		tuples + "\ninitial_state=0\ninitial_state=7":      "m.py:3: initial_state is already 0 on line 2",
		tuples + "\ninitial_state=0\ninitial_action=maybe": "m.py:3: expected the move",
		strings.Repeat("(", 100):                           "m.py:1: the nesting is past the limit",
		many.String():                                      "m.py:50001: the machine is past the limit",
	} {
		if _, err := Parse("m.py", []byte(text), Overrides{}); !input.IsBad(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q: got %v, want %s", text, err, want)
		}
	}
}

// throughFile does all that an import does, and reads the file back.
func throughFile(t *testing.T, m *Machine, g *game.Game) func() repeated.Agent {
	table := testutil.Must(m.Table(g.Side(game.Row)))
	back := testutil.Must(machine.Parse("m.yaml", fsm.File(m.Name, "", table.Minimize())))
	return testutil.Must(back.Prepare(t.Context(), g.Side(game.Row)))
}

// A cycler repeats some moves, or plays tit for tat if it has none.
type cycler struct {
	moves []Move
	round int
}

func (c *cycler) Act(v *repeated.View) int {
	if last, _ := v.Last(); c.moves == nil {
		return last.OpponentAction
	}
	c.round++
	return int(c.moves[(c.round-1)%len(c.moves)])
}

func TestTheLibrarysMachinesScoreAsThere(t *testing.T) {
	dir := os.Getenv("AGON_TEST_DATA")
	if dir == "" {
		t.Skip("AGON_TEST_DATA is not set")
	}
	data, err := os.ReadFile(filepath.Join(dir, "axelrod-machines.json"))
	var entries []json.RawMessage
	if err != nil || json.Unmarshal(data, &entries) != nil || len(entries) != 19 {
		t.Fatalf("read %d machines: %v", len(entries), err)
	}
	g, opponents := dilemma(), map[string][]Move{"tit-for-tat": nil, "alternator": {C, D}, "cycler-ccd": {C, C, D}, "defector": {D}}
	match, _ := repeated.NewMatch(g, repeated.Rules{Rounds: 200, Noise: new(big.Rat)})
	for _, entry := range entries {
		var want struct {
			Scores map[string][2]int `json:"scores_200_rounds"`
		}
		m, err := Parse("entry", entry, Overrides{})
		if err != nil || json.Unmarshal(entry, &want) != nil {
			t.Fatalf("%v in %s", err, entry)
		}
		newAgent := throughFile(t, m, g)
		for name, moves := range opponents {
			result, _ := match.Play(t.Context(), random.NewSeed(1), newAgent(), &cycler{moves: moves})
			if got := [2]int{int(result.Scores[0].Num().Int64()), int(result.Scores[1].Num().Int64())}; got != want.Scores[name] {
				t.Errorf("%s against %s: got %v, want %v", m.Name, name, got, want.Scores[name])
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range pastings() {
		f.Add([]byte(text))
	}
	g := dilemma()
	f.Fuzz(func(t *testing.T, data []byte) {
		if m, err := Parse("m.py", data, Overrides{}); err == nil {
			throughFile(t, m, g)
		} else if !input.IsBad(err) {
			t.Error(err)
		}
	})
}
