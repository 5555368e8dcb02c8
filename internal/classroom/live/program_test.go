package live

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/agon/agon/internal/testutil"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "mock" {
		mock(os.Args[2])
		return
	}
	os.Setenv("GORACE", "atexit_sleep_ms=0")
	os.Exit(m.Run())
}

// mock is a program that counts its games' moves, and has a misbehaviour in its third game.
func mock(misbehaviour string) {
	fmt.Fprintln(os.Stderr, "started")
	moves := map[int]int{}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var m struct {
			Type        string
			Game, Round int
		}
		json.Unmarshal(lines.Bytes(), &m)
		switch {
		case m.Type == "hello" && misbehaviour == "stillborn", m.Type == "end" && misbehaviour == "end":
			os.Exit(3)
		case m.Type == "hello" && misbehaviour == "gather":
			fmt.Println(`{"type":"ready","family":"gather"}`)
		case m.Type == "hello":
			fmt.Println(`{"type":"ready"}`)
		}
		if m.Type != "move" {
			continue
		}
		moves[m.Game]++
		if moves[m.Game] != m.Round {
			os.Exit(4)
		}
		if m.Game == 3 && m.Round == 5 {
			switch misbehaviour {
			case "crash":
				os.Exit(3)
			case "hang":
				time.Sleep(time.Hour)
			case "garble":
				fmt.Println("debugging")
			case "twice":
				fmt.Printf(stubborn+"\n", m.Game)
			}
		}
		fmt.Printf(stubborn+"\n", m.Game)
	}
}

func mockAgent(misbehaviour string) string {
	return fmt.Sprintf(`exec:"%s" mock %s`, os.Args[0], misbehaviour)
}

func TestAProgramsFaultCostsOneMatch(t *testing.T) {
	for misbehaviour, c := range map[string]struct {
		faults, starts int
		fault          string
	}{
		"none":   {0, 1, ""},
		"end":    {0, 0, ""},
		"crash":  {1, 2, "crashed: it exited with code 3"},
		"garble": {1, 2, `garbled: it sent "debugging"`},
		"twice":  {1, 2, "answer each move once"},
		"hang":   {1, 2, "timed-out: it sent no answer within 6s"},
	} {
		t.Run(misbehaviour, func(t *testing.T) {
			t.Parallel()
			if misbehaviour != "crash" && misbehaviour != "twice" {
				testutil.Long(t)
			}
			r := onLoopback(t, "bos")
			r.limit("1m", "5m", 4)
			if misbehaviour == "hang" {
				r.limit("1s", "25s", 4) // The laptop waits for 6s, and the other games have 20s to spare.
			}
			r.settings, r.repeats, r.delay = "rounds: 10, self-play: false", 3, 5*time.Millisecond
			s := r.join("ada", mockAgent(misbehaviour))
			records, _ := r.play(nil, "live:ada", "random")
			r.expect(records, 6, "ada", c.faults, c.fault)
			r.awaitHeard(s, "started", c.starts)
			s.quit()
			<-s.ended
			if starts := strings.Count(s.heard(), "started"); c.starts > 0 && starts != c.starts {
				t.Errorf("it started %d times, not %d:\n%s", starts, c.starts, s.heard())
			}
		})
	}
}

func TestAProgramThatCannotPlayDoesNotJoin(t *testing.T) {
	r := onLoopback(t, "bos-moods")
	r.refused(r.arrive("ada", mockAgent("stillborn")), "did-not-start: it exited with code 3")
	r.refused(r.arrive("ada", mockAgent("gather")), "not for the family")
	for manifest, reason := range map[string]string{"role: row": "only one role", "game: ipd": "it is for ipd"} {
		r.write("mine/agon.yaml", fmt.Sprintf("entry: none\ninterpreter: '\"%s\" mock'\n%s", os.Args[0], manifest))
		r.refused(r.arrive("ada", strings.TrimSuffix(r.write("mine/none", ""), "none")), reason)
	}
}

func TestTheHousesProgramsKeepToTheBudget(t *testing.T) {
	testutil.Long(t)
	r := onLoopback(t, "bos")
	r.settings, r.repeats = "rounds: 3, agent-memory: 1G, memory-budget: 2G", 2
	records, _ := r.play(nil, append(r.joinAll("random"), mockAgent("none"))...)
	r.expect(records, 8, "", 0, "")
}

func TestAPythonAgentPlaysAsOffline(t *testing.T) {
	testutil.Long(t)
	testutil.NeedProgram(t, "python3")
	t.Setenv("AGON_CACHE", t.TempDir())
	r := onLoopback(t, "bos-moods")
	path := r.write("echo.py", `import agon

class Echo(agon.Agent):
    def act(self, match: agon.Match) -> str:
        if match.round == 1:
            print("here I am")
        if match.round % 3:
            return match.random.choice(match.my_actions)
        return match.history[-2].opponent_action
`)
	s := r.join("echo", path)
	records, _ := r.play(nil, append(r.joinAll("negotiator"), "live:echo")...)
	r.expect(records, 4, "", 0, "")
	r.sameAsOffline(records, "negotiator", path)
	r.awaitHeard(s, "[echo] here I am", 1)
}

func TestAFailureAtTheEndIsAsOffline(t *testing.T) {
	testutil.Long(t)
	testutil.NeedProgram(t, "python3")
	r := onLoopback(t, "bos")
	r.limit("1m", "5m", 4)
	r.settings, r.repeats = "rounds: 10, self-play: false", 4
	path := r.write("saver.py", `import agon

class Saver(agon.Agent):
    def act(self, match: agon.Match) -> str:
        return match.random.choice(match.my_actions)

    def end(self, match: agon.Match) -> None:
        raise ValueError("could not save")
`)
	r.join("saver", path)
	records, _ := r.play(nil, "live:saver", "random")
	r.expect(records, 8, "saver", 8, "could not save")
	r.sameAsOffline(records, path, "random")
}
