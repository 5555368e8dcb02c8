package agents

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/testutil"
)

// sameButForFaults wants two tables to differ only in the faults of the entrant "me".
func (d project) sameButForFaults(got, want []standing, faults int) {
	d.Helper()
	want = slices.Clone(want)
	want[slices.IndexFunc(want, func(p standing) bool { return p.Agent == "me" })].Faults = faults
	if !slices.Equal(got, want) {
		d.Errorf("got %+v, want %+v", got, want)
	}
}

// kitAgent returns a source file that runs a statement at each game's end.
func kitAgent(file, family, statement string) string {
	return fmt.Sprintf(map[string]string{
		"me.py repeated": "import agon, os, time\nclass Me(agon.Agent):\n  def act(self, match): return 'compromise'\n  def end(self, match): %s\n",
		"me.py gather":   "import agon, os, time\nclass Me(agon.Player):\n  def move(self, view): return view.random.choice(list(agon.Move))\n  def end(self, finished): %s\n",
		"me.java repeated": `public class me extends agon.Agent { public String act(agon.Match m) { return "compromise"; }
			public void end(agon.Match m) { %s; } }`,
		"me.go repeated": `package main
			import "github.com/agon/agon/kit/agent"
			type me struct{}
			func (me) Act(*agent.Match) string { return "compromise" }
			func (me) End(*agent.Match) { %s }
			func main() { agent.RunAgent(func() agent.Agent { return me{} }, "") }`,
	}[file+" "+family], statement)
}

func TestAFailureAtTheEndIsThatGamesAndChangesNoScore(t *testing.T) {
	t.Parallel()
	for i, c := range []struct {
		file, tool, harmless, failing string
		kind                          fault.Kind
	}{
		{"me.py", "python3", "pass", "raise ValueError('could not save')", fault.Crashed},
		{"me.py", "python3", "pass", "os._exit(0)", fault.Crashed},
		{"me.py", "python3", "pass", "time.sleep(60)", fault.TimedOut},
		{"me.go", "go", "", `panic("could not save")`, fault.Crashed},
		{"me.java", "javac", "", "System.exit(0)", fault.Crashed},
		{"me.java", "javac", "", `new java.io.PrintStream(new java.io.FileOutputStream(java.io.FileDescriptor.out)).println("saved")`, fault.Garbled},
	} {
		t.Run(c.failing, func(t *testing.T) {
			if i > 0 {
				testutil.Long(t)
			}
			t.Parallel()
			testutil.NeedProgram(t, c.tool)
			d, me := newProject(t), "./"+c.file
			tournament := "repeated tournament bos accommodating " + me + " --rounds 3 --repeats 2 --self-play=false --retire-after 1 --seed 1"
			d.write(c.file, kitAgent(c.file, "repeated", c.harmless))
			want := d.agon(0, tournament).places()

			d.write(c.file, kitAgent(c.file, "repeated", c.failing))
			d.write("x.yaml", "{family: repeated, seed: 1, repeats: 2, keep: moves, settings: {game: bos, rounds: 3, self-play: false, agents: [accommodating, "+c.file+"]}}")
			for _, line := range []string{tournament, tournament + " --fresh", "run ./x.yaml"} {
				d.sameButForFaults(d.agon(0, line).places(), want, 4)
			}
			d.agon(0, "results ./x.db --verify")
			for _, line := range []string{"repeated play bos random " + me, "agent check " + me} {
				r := d.agon(1, line)
				if f := r.Fault; f.Kind != c.kind || !f.AtEnd || !strings.Contains(r.stderr, "faulted at the end") || !strings.Contains(f.Sent, `"type":"end"`) {
					t.Errorf("%s: %+v\n%s", line, f, r.stderr)
				}
			}
		})
	}
}

func TestAFailureAtTheEndOfGatherChangesNoScore(t *testing.T) {
	testutil.Long(t)
	t.Parallel()
	d := newProject(t)
	const tournament = "gather tournament ./me.py hunter --teams mixed --n 2 --l 9 --w 9 --games 8 --retire-after 1 --seed 1"
	d.write("me.py", kitAgent("me.py", "gather", "pass"))
	want := d.agon(0, tournament).places()

	d.write("me.py", kitAgent("me.py", "gather", "raise ValueError"))
	d.write("x.yaml", "{family: gather, seed: 1, repeats: 8, keep: moves, settings: {players: [me.py, hunter], teams: mixed, n: 2, l: 9, w: 9}}")
	got := d.agon(0, tournament).places()
	faults := got[0].Faults + got[1].Faults
	if faults < 2 {
		t.Errorf("got %+v", got)
	}
	d.sameButForFaults(got, want, faults)
	d.sameButForFaults(d.agon(0, "run ./x.yaml").places(), want, faults)
	d.agon(0, "results ./x.db --verify")
	if f := d.agon(1, "gather play ./me.py hunter --n 2 --start 0,0;5,5 --out ./game.replay").Fault; !f.AtEnd {
		t.Errorf("got %+v", f)
	}
	if f := d.agon(0, "gather replay ./game.replay").Fault; !f.AtEnd {
		t.Errorf("the replay has %+v", f)
	}
}

// bareAgent uses no kit and confirms nothing. It plays both families.
func bareAgent(atStart, atEnd string) string {
	return `import json, os, sys, time
for line in sys.stdin:
    m = json.loads(line)
    if m["type"] == "hello":
        print('{"type":"ready"}', flush=True)
    elif m["type"] == "start":
        ` + atStart + `
    elif m["type"] == "move":
        print(json.dumps({"game": m["game"], "action": "compromise", "move": "east"}), flush=True)
    elif m["type"] == "end":
        ` + atEnd + "\n"
}

func TestAProgramThatDoesNotConfirmEndsLosesNoGameToThem(t *testing.T) {
	t.Parallel()
	for i, failing := range []string{"raise ValueError", "break", "time.sleep(60)", "print('saved', flush=True)", "print('saved', end='', flush=True)", "print(json.dumps(m), flush=True)"} {
		for family, line := range map[string]string{
			"repeated": "repeated tournament bos exec:python3+./me.py accommodating --names me --rounds 3 --repeats 2 --self-play=false --seed 1",
			"gather":   "gather tournament exec:python3+./me.py --names me --n 2 --l 30 --games 3 --max-turns 3 --share-process --seed 1",
		} {
			t.Run(family+" "+failing, func(t *testing.T) {
				if i > 0 || family == "gather" {
					testutil.Long(t)
				}
				t.Parallel()
				d := newProject(t)
				d.write("me.py", bareAgent("pass", "pass"))
				want := d.agon(0, line).places()
				d.write("me.py", bareAgent("pass", failing))
				r := d.agon(0, line)
				d.sameButForFaults(r.places(), want, 0)
				if strings.Count(r.stderr, "failed between two games") != 1 {
					t.Errorf("it said %s", r.stderr)
				}
			})
		}
	}
}

func TestANewProcessDoesNotExcuseAGamesOwnFault(t *testing.T) {
	testutil.Long(t)
	t.Parallel()
	d := newProject(t)
	d.write("me.py", bareAgent(`assert int(m["seed"]) % 2`, "pass"))
	const line = "repeated tournament bos exec:python3+./me.py accommodating --names me --rounds 3 --repeats 5 --self-play=false --seed 1"
	got, want := d.agon(0, line).places(), d.agon(0, line+" --fresh").places()
	if !slices.Equal(got, want) || got[0].Faults+got[1].Faults == 0 {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
