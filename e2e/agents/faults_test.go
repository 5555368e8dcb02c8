package agents

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/testutil"
)

func TestFaultsAreTypedAndExplained(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		mode, flags string
		kind        fault.Kind
		turn        int
		says        string
	}{
		{"stillborn", "", fault.DidNotStart, 0, "exited with code 3"},
		{"unflushed", "--start-timeout 300ms", fault.DidNotStart, 0, "flushes"},
		{"future", "", fault.DidNotStart, 0, "protocol 2"},
		{"crash", "", fault.Crashed, 3, "lost my way"},
		{"quit", "", fault.Crashed, 3, "keep running"},
		{"confess", "", fault.Crashed, 3, "ValueError: [2Jbad"},
		{"hang", "--move-timeout 400ms", fault.TimedOut, 3, "--move-timeout of 400ms"},
		{"illegal", "", fault.IllegalMove, 3, "must be"},
		{"print", "", fault.Garbled, 3, `"debug: x = 3"`},
		{"stale", "", fault.Garbled, 3, "999"},
		{"endless", "", fault.Garbled, 3, "64 KiB"},
		{"hog", "--move-timeout 1m", fault.OutOfMemory, 3, "--agent-memory is 256M"},
	} {
		for _, line := range []string{"repeated play bos reluctant @", "gather play waiter --start 0,0;5,5 @"} {
			t.Run(c.mode, func(t *testing.T) {
				if c.kind == fault.OutOfMemory && (racing() || runtime.GOOS == "darwin") {
					t.Skip("memory cannot be limited here")
				}
				t.Parallel()
				r := run(t.Context(), "", line+c.mode+" "+c.flags)
				f := r.Fault
				if r.code != 1 || f == nil || f.Kind != c.kind || f.Turn != c.turn || !strings.Contains(r.stderr, c.says) || strings.Contains(r.stderr, "\x1b") {
					t.Fatalf("%s: exit code %d, %+v\n%s", line, r.code, f, r.stderr)
				}
				if c.turn > 0 && !regexp.MustCompile(`"(round|turn)":3`).MatchString(f.Sent) || c.mode == "crash" && !strings.Contains(f.Log, "mock_test.go") {
					t.Errorf("%s: the fault lacks its evidence: %+v", line, f)
				}
			})
		}
	}
}

func TestHarmlessHabits(t *testing.T) {
	t.Parallel()
	testutil.Long(t)
	for mode, flags := range map[string]string{
		"windows": "", "chatty": "--move-timeout 1m", "clingy": "",
		"slow-start": "--move-timeout 400ms", "hiccup": "--move-timeout 100ms --time-bank 1m", "dawdler": "--move-timeout 0 --time-bank 0",
	} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			r := run(t.Context(), "", "repeated tournament bos reluctant --rounds 4 --repeats 1 --self-play=false @"+mode+" "+flags)
			if r.code != 0 || r.Standings[0].Mean != 1.75 || r.Standings[0].Faults != 0 {
				t.Errorf("exit code %d\n%s%s", r.code, r.stdout, r.stderr)
			}
		})
	}
}

func TestNoAgentStallsAMatch(t *testing.T) {
	t.Parallel()
	for mode, kinds := range map[string][]fault.Kind{
		"dawdler": {fault.TimedOut}, "deaf": {fault.TimedOut}, "mute": {fault.TimedOut, fault.Crashed},
	} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			r := run(t.Context(), "", "repeated play bos @"+mode+" @plain --rounds 100000 --trace=false --move-timeout 200ms --time-bank 800ms")
			if r.Faults[0] == nil || !slices.Contains(kinds, r.Faults[0].Kind) || r.Faults[1] != nil {
				t.Errorf("%+v\n%s", r.Faults, r.stderr)
			}
		})
	}
}

func TestTheProtocolPageIsTrue(t *testing.T) {
	t.Parallel()
	documented := regexp.MustCompile(`\n   +`).ReplaceAllString(strings.ReplaceAll(protocolPage, "\r", ""), "")
	file := filepath.Join(t.TempDir(), "sent")
	run(t.Context(), file, "repeated play bos-moods uncompromising @recorded --rounds 2")
	run(t.Context(), file, "gather play waiter @recorded --start 1,0;0,1 --max-turns 1")
	sent := lines(file)
	if len(sent) != 9 {
		t.Fatalf("sent %q", sent)
	}
	// The page's agent chooses otherwise, so the keys are compared where the values depend on play.
	shape := strings.NewReplacer("stubborn", "compromise", "good", "bad", "true", "false", "7", "0", "3", "0")
	for _, line := range sent {
		line = regexp.MustCompile(`"seed":"\d+"`).ReplaceAllString(line, `"seed":"1234567"`)
		if !strings.Contains(documented, "> "+line) && (strings.Contains(line, `"start"`) || !strings.Contains(shape.Replace(documented), shape.Replace("> "+line))) {
			t.Errorf("the page lacks %s", line)
		}
	}
}

func TestAgentsCannotTellSeatsSeedsOrOpponents(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "sent")
	run(t.Context(), file, "repeated tournament bos reluctant @recorded --rounds 1 --repeats 3 --threads 1")
	sent, seeds := strings.Join(lines(file), "\n"), map[string]bool{}
	for _, seed := range regexp.MustCompile(`"seed":"\d{10,}"`).FindAllString(sent, -1) {
		seeds[seed] = true
	}
	if len(seeds) != 12 || strings.Contains(sent, "column") || strings.Contains(sent, "reluctant") {
		t.Errorf("%d seeds in\n%s", len(seeds), sent)
	}
}

func TestAFaultNeverPaysAndRetiresInOrder(t *testing.T) {
	t.Parallel()
	const line = "repeated tournament bos @crash accommodating @stillborn @gatherer @illegal --rounds 10 --repeats 2 --retire-after 5 --threads "
	want := run(t.Context(), "", line+"1")
	for _, s := range want.Standings {
		if s.Agent != "accommodating" && (!s.Retired || s.Faults > 6 || s.Forfeits == 0 || s.Mean > 1.4 || s.First == nil) {
			t.Errorf("got %+v", s)
		}
	}
	if top := want.Standings[0]; want.code != 0 || top.Agent != "accommodating" || top.Faults != 0 || !strings.Contains(want.stderr, "no such module") {
		t.Errorf("exit code %d, %+v\n%s", want.code, top, want.stderr)
	}
	logs := regexp.MustCompile(`"log":"(\\.|[^"\\])*"`) // a stack trace has addresses
	if got := run(t.Context(), "", line+"4"); logs.ReplaceAllString(got.stdout, "") != logs.ReplaceAllString(want.stdout, "") {
		t.Errorf("got\n%s\nwant\n%s", got.stdout, want.stdout)
	}
}

func TestProcessesStarted(t *testing.T) {
	t.Parallel()
	// A tournament first starts each program once, to try it.
	for line, want := range map[string]int{
		"repeated tournament bos @counted reluctant --rounds 2 --repeats 26 --threads 1":                                                  1 + 2*(2+2),
		"repeated tournament bos @counted reluctant --rounds 2 --repeats 26 --threads 5":                                                  1 + 2*(2+2),
		"repeated tournament bos @counted reluctant --rounds 2 --repeats 3 --fresh":                                                       1 + 3*(2+2),
		"gather tournament @counted --n 3 --games 51 --max-turns 2":                                                                       1 + 3*3,
		"gather tournament @counted --n 3 --games 51 --max-turns 2 --memory-budget 768M":                                                  1 + 3*3,
		"gather play @counted waiter --n 5 --max-turns 2":                                                                                 3,
		"gather play @counted --n 165 --l 15 --w 11 --max-turns 2 --share-process":                                                        1,
		"gather tournament @counted-hang --n 1 --games 3":                                                                                 1 + 1,
		"repeated tournament bos @counted-hang random --self-play=false --repeats 1000 --move-timeout 300ms --retire-after 2 --threads 1": 1 + 2,
	} {
		t.Run("", func(t *testing.T) {
			t.Parallel()
			file := filepath.Join(t.TempDir(), "starts")
			if r := run(t.Context(), file, line); r.code != 0 || len(lines(file)) != want {
				t.Errorf("%s: exit code %d after %d starts, want %d\n%s", line, r.code, len(lines(file)), want, r.stderr)
			}
		})
	}
}

func TestMixedTeamsShareATightBudget(t *testing.T) {
	testutil.Long(t)
	t.Parallel()
	const line = "gather tournament @plain @windows @illegal handshake --teams mixed --n 2 --l 5 --w 3 --games 60 --max-turns 9 "
	want := run(t.Context(), "", line+"--threads 1")
	if got := run(t.Context(), "", line+"--threads 4 --memory-budget 512M"); got.code != 0 || got.stdout != want.stdout {
		t.Errorf("got\n%s%s\nwant\n%s", got.stdout, got.stderr, want.stdout)
	}
}

func TestRefusalsBeforeAnythingStarts(t *testing.T) {
	file := filepath.Join(t.TempDir(), "starts")
	t.Setenv("AGON_SANDBOX", "none")
	for line, says := range map[string]string{
		"gather tournament @counted --n 165 --memory-budget 8G":   "--memory-budget 42240M, or lower --agent-memory, or let trusted teammates use one process with --share-process",
		"repeated play bos @counted exec:no-such-program-of-ours": "cannot find the program",
		"repeated play bos @counted random --sandbox":             "no sandbox works",
		"repeated play bos @counted random --move-timeout 1":      "with its unit",
		"repeated play bos @counted random --memory-budget 512":   "with its unit",
	} {
		r := run(t.Context(), file, line)
		if _, err := os.Stat(file); r.code != 2 || !strings.Contains(r.stderr, says) || err == nil {
			t.Errorf("%s: exit code %d, %s", line, r.code, r.stderr)
		}
	}
}

func TestAFolderOutOfOrderStopsAGameButNoTournament(t *testing.T) {
	t.Chdir(t.TempDir())
	os.Mkdir("empty", 0o777)
	if r := run(t.Context(), "", "repeated play bos empty random"); r.code != 2 {
		t.Errorf("exit code %d, %s", r.code, r.stderr)
	}
	if r := run(t.Context(), "", "repeated tournament bos empty random"); r.code != 0 || r.Standings[1].First.Kind != fault.DidNotStart {
		t.Errorf("exit code %d, %s", r.code, r.stderr)
	}
}

func TestAGameTimeoutStopsSlowLegalPlay(t *testing.T) {
	t.Parallel()
	r := run(t.Context(), "", "repeated play bos @dawdler random --move-timeout 1m --game-timeout 700ms")
	if f := r.Faults[0]; f == nil || f.Kind != fault.TimedOut || f.Turn > 10 || !strings.Contains(f.Detail, "--game-timeout") {
		t.Errorf("got %+v", f)
	}
}

func TestAMissingRuntimeIsTheHostsFailure(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	for _, name := range []string{"PATH", "JAVA_HOME", "VIRTUAL_ENV"} {
		t.Setenv(name, dir)
	}
	for _, file := range []string{"A.java", "a.py", "a.go"} {
		os.WriteFile(file, nil, 0o666)
		if r := run(t.Context(), "", "repeated tournament bos random "+file); r.code != 1 || r.stdout != "" || !strings.Contains(r.stderr, "https://") {
			t.Errorf("%s: exit code %d, %s", file, r.code, r.stderr)
		}
	}
}

func TestNothingOutlivesARun(t *testing.T) {
	t.Parallel()
	for mode, code := range map[string]int{"parent": 0, "parent-hang": 130} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			file := filepath.Join(t.TempDir(), "beats")
			ctx, interrupt := context.WithCancel(t.Context())
			defer interrupt()
			go func() {
				for code != 0 && ctx.Err() == nil && len(lines(file)) < 10 {
					time.Sleep(10 * time.Millisecond)
				}
				if code != 0 {
					interrupt()
				}
			}()
			r := run(ctx, file, "repeated play bos random --move-timeout 0 @"+mode)
			before := len(lines(file))
			time.Sleep(200 * time.Millisecond)
			if r.code != code || len(lines(file)) != before {
				t.Errorf("exit code %d, and %d beats afterwards\n%s", r.code, len(lines(file))-before, r.stderr)
			}
		})
	}
}

func TestCheck(t *testing.T) {
	t.Parallel()
	testutil.Long(t)
	for line, want := range map[string]struct {
		code       int
		repeatable bool
		says       string
	}{
		"@plain":                   {0, true, `"others":"mood-swinger"`},
		"@gatherer":                {0, true, `"game":"3 players on 92 x 1"`},
		"@clock --game bos":        {0, false, `"passed": true`},
		"@crash":                   {1, false, "in round 3: crashed"},
		"@illegal --family gather": {1, false, `"turn":3,"units"`},
		"@plain --game ipd":        {1, false, `must be "cooperate" or "defect"`},
		"@stillborn":               {1, false, "no such module"},
		"mood-pleaser":             {0, true, `"seat":"row"`},
		"hunter":                   {0, true, `"family": "gather"`},
	} {
		t.Run(line, func(t *testing.T) {
			t.Parallel()
			r := run(t.Context(), "", "agent check "+line)
			if r.code != want.code || r.Repeatable != want.repeatable || !strings.Contains(r.stdout+r.stderr, want.says) {
				t.Errorf("exit code %d\n%s%s", r.code, r.stdout, r.stderr)
			}
		})
	}
}

func TestTheAgentOnTheProtocolPagePlays(t *testing.T) {
	testutil.NeedProgram(t, "python3")
	_, code, _ := strings.Cut(protocolPage, "```python")
	code, _, _ = strings.Cut(code, "```")
	t.Chdir(t.TempDir())
	os.WriteFile("copy cat.txt", []byte(code), 0o666)
	r := call(t.Context(), "repeated", "play", "ipd", `exec:python3 "copy cat.txt"`, "equilibrium", "--format", "json")
	if !strings.Contains(r.stdout, `"scores": [99,104]`) {
		t.Errorf("got %s%s", r.stdout, r.stderr)
	}
}
