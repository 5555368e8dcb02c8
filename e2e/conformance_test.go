package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/agon/agon/internal/testutil"
)

// A folder is a temporary one, in which a test runs commands as a student would.
type folder struct {
	*testing.T
	dir string
	env []string
}

type printed struct {
	stdout, stderr string
	code           int
}

func newFolder(t *testing.T) folder {
	if testing.Short() {
		t.Skip("it compiles agents")
	}
	t.Parallel()
	agon, err := exec.LookPath("agon")
	if err != nil {
		t.Fatal(err)
	}
	// The folder that TestMain makes for agon lasts exactly as long as the tests.
	cache := filepath.Join(filepath.Dir(agon), "kit-cache")
	return folder{t, t.TempDir(), []string{"AGON_CACHE=" + cache, "AGON=", "GOPROXY=off", "GOFLAGS=", "GOWORK=off"}}
}

func (d folder) in(name string) folder {
	d.dir = filepath.Join(d.dir, name)
	return d
}

func (d folder) with(env ...string) folder {
	d.env = slices.Concat(d.env, env)
	return d
}

func (d folder) try(args ...string) printed {
	d.Helper()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(d.Context(), args[0], args[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = d.dir, &stdout, &stderr
	cmd.Env = append(cmd.Environ(), d.env...)
	if err := cmd.Run(); cmd.ProcessState == nil {
		d.Fatal(err)
	}
	return printed{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// run wants an exit code, and returns what the command printed.
func (d folder) run(code int, args ...string) printed {
	d.Helper()
	p := d.try(args...)
	if p.code != code {
		d.Fatalf("%q exited with %d, not %d:\n%s%s", args, p.code, code, p.stdout, p.stderr)
	}
	return p
}

func (d folder) wants(text string, parts ...string) {
	d.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			d.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func (d folder) check(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d folder) write(name, text string) {
	d.Helper()
	d.check(os.MkdirAll(filepath.Dir(filepath.Join(d.dir, name)), 0o777))
	d.check(os.WriteFile(filepath.Join(d.dir, name), []byte(text), 0o666))
}

// forEachKit runs a test at a folder of its own for each language.
func forEachKit(t *testing.T, test func(d folder, language string)) {
	testutil.Long(t)
	t.Parallel()
	for language, programs := range map[string][]string{"java": {"java", "javac"}, "python": {"python3"}, "go": {"go"}} {
		t.Run(language, func(t *testing.T) {
			testutil.NeedProgram(t, programs...)
			test(newFolder(t), language)
		})
	}
}

// strategies returns a function that makes an AGENT of a class in
// testdata/conformance. Each language is compiled once.
func strategies(d folder, language string) func(class string) string {
	source, err := filepath.Abs(filepath.Join("testdata", "conformance", language))
	d.check(err)
	if language == "go" {
		d.run(0, "go", "build", "-C", source, "-o", filepath.Join(d.dir, "strategies.exe"), ".")
		return func(class string) string { return "exec:./strategies.exe " + class }
	}
	return func(class string) string {
		if _, err := os.Stat(filepath.Join(d.dir, class)); err != nil {
			d.check(os.CopyFS(filepath.Join(d.dir, class), os.DirFS(source)))
			d.write(class+"/agon.yaml", "entry: "+map[string]string{"python": "strategies.py:"}[language]+class)
		}
		return "./" + class
	}
}

// A record holds all of a result that does not depend on an agent's name.
type record struct {
	Scores    []float64
	Rounds    json.RawMessage
	Turns     int
	Moves     [][][2]int
	Standings []struct{ Mean, Faults float64 }
}

// play runs a command with an agent in place of the word ME, and returns the result without the machines' states.
func (d folder) play(command, agent string) (r record, rounds []struct{ Actions, Chosen, Types, Payoffs []any }) {
	d.Helper()
	args := strings.Fields("agon " + command + " --seed 2024 --format json")
	args[slices.Index(args, "ME")] = agent
	d.check(json.Unmarshal([]byte(d.run(0, args...).stdout), &r))
	if strings.HasPrefix(command, "repeated play") {
		d.check(json.Unmarshal(r.Rounds, &rounds))
	}
	r.Rounds = nil
	if len(rounds)+len(r.Moves)+len(r.Standings) == 0 {
		d.Fatalf("%s played nothing", command)
	}
	return r, rounds
}

func TestKitsPlayAsTheBuiltInsDo(t *testing.T) {
	duel, err := os.ReadFile("testdata/conformance/duel.yaml")
	if err != nil {
		t.Fatal(err)
	}
	forEachKit(t, func(d folder, language string) {
		agent := strategies(d, language)
		d.write("duel.yaml", string(duel))
		for _, c := range []struct{ class, builtIn, command string }{
			{"Reluctant", "reluctant", "repeated play bos ME punitive"},
			{"Reluctant", "reluctant", "repeated play bos random ME --noise 0.2"},
			{"MoodPleaser", "mood-pleaser", "repeated play bos-moods ME mood-swinger --noise 0.1"},
			{"MoodSwinger", "mood-swinger", "repeated play bos-moods random ME --noise 0.1"},
			{"Uniform", "random", "repeated play rock-paper-scissors ME random --rounds 500"},
			{"Fictitious", "fictitious-play", "repeated play rock-paper-scissors ME fictitious-play --noise 0.1"},
			{"Fictitious", "fictitious-play", "repeated play duel.yaml ME fictitious-play --noise 0.3"},
			{"Fictitious", "fictitious-play", "repeated play duel.yaml random ME --noise 0.3"},
			{"Chatty", "uncompromising", "repeated tournament bos ME reluctant --repeats 3 --rounds 8"},
			{"Walker", "random", "gather play ME handshake --n 3 --l 9 --w 7"},
			{"Handshake", "handshake", "gather play ME hunter --n 4 --l 14 --w 11"},
			{"Handshake", "handshake", "gather play ME --n 3 --l 30 --w 1 --share-process"},
			{"Handshake", "handshake", "gather play ME --n 70 --l 9 --w 8 --share-process"},
			{"Handshake", "handshake", "gather tournament ME --n 3 --l 2 --w 12 --games 6 --share-process"},
		} {
			want, wantRounds := d.play(c.command, c.builtIn)
			got, gotRounds := d.play(c.command, agent(c.class))
			if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(gotRounds, wantRounds) {
				d.Errorf("%s: %s played\n%v %v\nand %s played\n%v %v", c.command, c.class, got, gotRounds, c.builtIn, want, wantRounds)
			}
		}
		checkPrintsAndSlips(d, language, agent)
	})
}

func checkPrintsAndSlips(d folder, language string, agent func(string) string) {
	bos := func(code int, class string) printed {
		return d.run(code, "agon", "repeated", "play", "bos", agent(class), "uncompromising", "--rounds", "4")
	}
	state := map[string]string{"java": "GIVING_WAY", "python": "GIVING_WAY", "go": "3"}[language]
	d.wants(bos(0, "Reluctant").stdout, "compromise ("+state+")")

	p := bos(0, "Chatty")
	d.wants(p.stderr, "loading", "thinking", "ended after 4")
	if strings.Contains(p.stdout, "thinking") {
		d.Errorf("a print is among the results:\n%s", p.stdout)
	}

	p = bos(1, "Thrower")
	frame := map[string]string{"java": "Thrower.act(Strategies.java:", "python": `strategies.py", line`, "go": "strategies.go:"}[language]
	d.wants(p.stderr, "round 3", "crashed", "stuborn", "is not one of your actions", frame)
	if strings.Contains(strings.ToLower(p.stderr), "session.") {
		d.Errorf("the stack trace shows the kit:\n%s", p.stderr)
	}

	d.wants(bos(1, "Speechless").stderr, "illegal")
	d.wants(d.run(1, "agon", "gather", "play", agent("Lost"), "waiter", "--n", "2", "--start", "0,0;5,5").stderr, "illegal")
}

// ownMain returns the command that an IDE's Run button would give in a starter project.
func ownMain(d folder, language, family string) []string {
	switch language {
	case "java":
		class := map[string]string{"repeated": "MyAgent", "gather": "MyPlayer"}[family]
		d.run(0, "javac", "-J-XX:TieredStopAtLevel=1", "-Xlint:all", "-Werror", "-d", "bin", "-sourcepath", "src/main/java", "src/main/java/"+class+".java")
		return []string{"java", "-cp", "bin", class}
	case "python":
		return []string{"python3", map[string]string{"repeated": "my_agent.py", "gather": "my_player.py"}[family]}
	}
	d.run(0, "go", "build", "-o", "myagent.exe", ".")
	return []string{"./myagent.exe"}
}

// The starters are one strategy, so they too must agree with each other.
func TestStarterProjects(t *testing.T) {
	forEachKit(t, func(d folder, language string) {
		for _, c := range []struct{ family, command, name, result string }{
			{"repeated", "repeated play bos ME reluctant", "MyAgent", `"scores": [288,672]`},
			{"gather", "gather play ME --n 5 --l 20 --w 20", "MyPlayer", `"turns": 26,`},
		} {
			folder := fmt.Sprintf("my %s #1 & 'co'", c.family)
			d.run(0, "agon", "agent", "new", folder, "--lang", language, "--family", c.family)
			// The starters are alike, and a check of gather starts a JVM for each seat.
			if c.family == "repeated" || language == "go" {
				d.wants(d.run(0, "agon", "agent", "check", folder, "--seed", "1").stdout, "Passed")
			}

			flags := []string{"--seed", "1", "--format", "json"}
			command := append(strings.Fields("agon "+c.command), flags...)
			command[slices.Index(command, "ME")] = folder
			d.wants(d.run(0, command...).stdout, c.result)

			project := d.in(folder)
			main := ownMain(project, language, c.family)
			d.wants(project.run(0, slices.Concat(main, flags)...).stderr, c.name, c.result)
			if c.family == "repeated" {
				d.wants(project.run(2, append(main, "--no-such-flag")...).stderr, "no-such-flag")
				d.wants(project.with("AGON=/no/such/agon").run(2, main...).stderr, "/no/such/agon", "set the environment variable AGON")
				command[4] = "exec:" + strings.Join(main, " ")
				d.wants(project.run(0, command...).stdout, c.result)
			}
		}
	})
}
