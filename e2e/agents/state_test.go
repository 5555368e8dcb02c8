package agents

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agon/agon/internal/testutil"
)

// counter plays by the number of moves that its process has made. It crashes once if $BROKEN is set.
const counter = `import agon, os
moves = 0
def count():
    global moves
    moves += 1
    assert moves != 4 or not os.environ.get("BROKEN")
    return moves * moves // 7
`

type family struct{ name, agent, file, command string }

func families() []family {
	return []family{
		{
			"repeated", counter + "class Me(agon.Agent):\n    def act(self, match): return match.my_actions[count() % 2]\n",
			"{family: repeated, seed: 1, repeats: %d, settings: {game: bos, rounds: 3, self-play: false, agents: [me.py, uncompromising]}}",
			"repeated tournament bos ./me.py uncompromising --rounds 3 --self-play=false --seed 1 --repeats %d",
		},
		{
			"gather", counter + "class Me(agon.Player):\n    def move(self, view): return list(agon.Move)[count() % 9]\n",
			"{family: gather, seed: 1, repeats: %d, settings: {players: [me.py, hunter], teams: mixed, n: 2, l: 6, w: 6, max-turns: 20}}",
			"gather tournament ./me.py hunter --teams mixed --n 2 --l 6 --w 6 --max-turns 20 --seed 1 --games %d",
		},
	}
}

func (d project) sameJobs(got, want string) {
	d.Helper()
	got, want = d.agon(0, "results --raw "+got).stdout, d.agon(0, "results --raw "+want).stdout
	if got != want {
		d.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAGlobalGivesTheSameResultsHoweverARunIsCut(t *testing.T) {
	t.Parallel()
	for _, f := range families() {
		t.Run(f.name, func(t *testing.T) {
			if f.name == "gather" {
				testutil.Long(t)
			}
			t.Parallel()
			d := newProject(t)
			d.write("me.py", f.agent)
			for _, repeats := range []int{3, 30} {
				d.write("x.yaml", fmt.Sprintf(f.file, repeats))
				d.agon(0, "run ./x.yaml")
			}
			whole := d.agon(0, "run ./x.yaml --db ./whole.db").places()
			d.sameJobs("./x.db", "./whole.db")
			if got := d.agon(0, fmt.Sprintf(f.command, 30)).places(); len(got) != 2 || !slices.Equal(got, whole) {
				t.Errorf("the command gives %+v, and its file %+v", got, whole)
			}
			if testutil.IsLong() {
				d.agon(0, "run ./x.yaml --shard 0/2 --db ./0.db")
				d.agon(0, "run ./x.yaml --shard 1/2 --db ./1.db")
				d.agon(0, "merge ./all.db ./0.db ./1.db")
				d.sameJobs("./all.db", "./whole.db")
			}
		})
	}
}

func TestRedoingFaultsGivesTheResultsOfARunWithNone(t *testing.T) {
	testutil.Long(t)
	for _, f := range families() {
		d := newProject(t)
		d.write("me.py", f.agent)
		d.write("x.yaml", fmt.Sprintf(f.file, 9))
		t.Setenv("BROKEN", "1")
		if r := d.agon(0, "run ./x.yaml"); !strings.Contains(r.stdout, "AssertionError") {
			t.Fatalf("no fault in %s", r.stdout)
		}
		t.Setenv("BROKEN", "")
		d.agon(0, "run ./x.yaml --redo-faults")
		d.agon(0, "run ./x.yaml --db ./whole.db")
		d.sameJobs("./x.db", "./whole.db")
	}
}

// writer crashes unless its files hold only what they began with, and what its own process added.
const writer = `import agon, os, pathlib
here = pathlib.Path(__file__).resolve().parent
assert open("data/word.txt").read().startswith("compromise")
moves = 0
class Me(agon.Agent):
    def act(self, match):
        global moves
        moves += 1
        for path, before in ("log.txt", "old"), (here / "memory.txt", ""), ("data/.seen", ""):
            with open(path, "a") as file:
                file.write(".")
            assert open(path).read() == before + "." * moves
        return "compromise"
`

func newWritersProject(t *testing.T) project {
	d := newProject(t)
	for name, text := range map[string]string{"a/me.py": writer, "a/twin.py": writer, "a/log.txt": "old", "a/data/word.txt": "compromise", "a/agon.yaml": "entry: me.py"} {
		d.write(name, text)
	}
	return d
}

func TestWhatAnAgentWritesDisturbsNoRun(t *testing.T) {
	t.Parallel()
	d := newWritersProject(t)
	d.write("x.yaml", "{family: repeated, seed: 1, repeats: 2, settings: {game: bos, rounds: 2, agents: [a]}}")
	for range 2 {
		r := d.agon(0, "run ./x.yaml")
		if r.places()[0].Faults > 0 || strings.Contains(r.stderr, "set aside") || d.read("a/log.txt") != "old" {
			t.Fatalf("got %s%s", r.stdout, r.stderr)
		}
	}
	d.write("a/data/word.txt", "compromise, always")
	if r := d.agon(0, "run ./x.yaml"); !strings.Contains(r.stderr, "set aside") {
		t.Errorf("after an edit it said %s", r.stderr)
	}
}

func TestNeighboursDoNotReadEachOthersFiles(t *testing.T) {
	testutil.Long(t)
	t.Parallel()
	d := newWritersProject(t)
	r := d.agon(0, "repeated tournament bos ./a/me.py ./a/twin.py --rounds 2 --repeats 2 --threads 4")
	if p := r.places(); p[0].Faults+p[1].Faults > 0 {
		t.Errorf("got %s", r.stdout)
	}
}

func TestACommandWritesToACopyBesideItsScript(t *testing.T) {
	testutil.Long(t)
	d := newProject(t)
	d.write("a/me.py", bareAgent(`open("here.txt", "x" if m["game"] == 1 else "a"), open(__file__ + ".txt", "a")`, "pass"))
	d.write("b/empty", "")
	t.Chdir(filepath.Join(d.dir, "b"))
	r := d.agon(0, "repeated tournament bos exec:python3+./a/me.py --rounds 2 --repeats 2")
	left, _ := filepath.Glob(filepath.Join(d.dir, "*", "*.txt"))
	if r.places()[0].Faults > 0 || left != nil {
		t.Errorf("it left %q, and gave %s", left, r.stdout)
	}
}

func TestASingleGameKeepsWhatAgentsWrite(t *testing.T) {
	for _, opponent := range []string{"./a/twin.py", "random"} {
		t.Run(opponent, func(t *testing.T) {
			t.Parallel()
			d := newWritersProject(t)
			r := d.agon(0, "repeated play bos ./a/me.py --rounds 2 "+opponent)
			if d.read("a/log.txt") != "old.." || d.read("a/memory.txt") != ".." || strings.Contains(r.stderr, "log.txt too") == (opponent == "random") {
				t.Errorf("the log is %q, and it said %s", d.read("a/log.txt"), r.stderr)
			}
		})
	}
}

func TestAFaultNamesTheRealFilesAndLeavesNoCopy(t *testing.T) {
	testutil.Long(t)
	d := newProject(t)
	cache := t.TempDir()
	t.Setenv("AGON_CACHE", cache)
	d.write("me.py", kitAgent("me.py", "repeated", "open(__file__ + '.missing')"))
	f := d.agon(1, "agent check ./me.py").Fault
	if strings.Contains(f.Detail+f.Log, "work-") || !strings.Contains(f.Detail, "me.py.missing") {
		t.Errorf("got %+v", f)
	}
	if left, _ := os.ReadDir(cache); len(left) != 1 {
		t.Errorf("beside the kit, the cache has %v", left)
	}
}

func TestTheHostsSettingsAreNoAgentsFault(t *testing.T) {
	testutil.Long(t)
	testutil.NeedProgram(t, "go", "javac")
	d := newProject(t)
	d.write("go.env", "GOFLAGS=-mod=mod\nGO111MODULE=off\nGOOS=plan9\nCGO_ENABLED=1\nGOTMPDIR=/no/such\n")
	for _, setting := range []string{
		"AGON_CACHE=" + t.TempDir(), "GOENV=" + filepath.Join(d.dir, "go.env"), "GOARCH=386", "GOEXPERIMENT=nonesuch", "GOMEMLIMIT=lots",
		"JAVA_TOOL_OPTIONS=-XX:+UseG1GC", "JDK_JAVAC_OPTIONS=--nonesuch", "_JAVA_LAUNCHER_DEBUG=1", "CLASSPATH=/no/such",
		"PYTHONHOME=/no/such", "PYTHONINSPECT=1", "PYTHONWARNINGS=error",
	} {
		name, value, _ := strings.Cut(setting, "=")
		t.Setenv(name, value)
	}
	for file, statement := range map[string]string{"me.go": "", "me.java": "", "me.py": "import warnings; warnings.warn('old')"} {
		d.write(file, kitAgent(file, "repeated", statement))
		d.agon(0, "repeated play bos random ./"+file)
	}
}
