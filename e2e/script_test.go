package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"image"
	_ "image/gif"
	_ "image/png"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/agon/agon"
	"github.com/agon/agon/catalog"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"agon": func() { agon.Main(catalog.Builtin()) }})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata/script", RequireExplicitExec: true, Cmds: scriptCommands()})
}

func scriptCommands() map[string]func(*testscript.TestScript, bool, []string) {
	return map[string]func(*testscript.TestScript, bool, []string){
		// exits CODE ARGS... runs agon, and wants that exit code.
		"exits": func(ts *testscript.TestScript, _ bool, args []string) {
			if got := exitCode(ts.Exec("agon", args[1:]...)); strconv.Itoa(got) != args[0] {
				ts.Fatalf("exit code %d", got)
			}
		},
		// json FILE PATH VALUE wants that value at a path such as standings.0.mean.
		"json": func(ts *testscript.TestScript, negated bool, args []string) {
			var value any
			ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &value))
			for key := range strings.SplitSeq(args[1], ".") {
				if i, err := strconv.Atoi(key); err == nil {
					value = value.([]any)[i]
				} else {
					value = value.(map[string]any)[key]
				}
			}
			if got, _ := json.Marshal(value); (string(got) == args[2]) == negated {
				ts.Fatalf("%s is %s", args[1], got)
			}
		},
		// picture FILE... wants each to decode.
		"picture": func(ts *testscript.TestScript, _ bool, args []string) {
			for _, name := range args {
				_, _, err := image.Decode(strings.NewReader(ts.ReadFile(name)))
				ts.Check(err)
			}
		},
		// repeats runs the command that the last one printed, and wants the same output.
		"repeats": func(ts *testscript.TestScript, _ bool, _ []string) {
			want := ts.ReadFile("stdout")
			_, line, _ := strings.Cut(ts.ReadFile("stderr"), "To repeat: agon ")
			line, _, _ = strings.Cut(line, "\n")
			ts.Check(ts.Exec("agon", strings.Fields(strings.NewReplacer("'", "", `"`, "").Replace(line))...))
			if ts.ReadFile("stdout") != want {
				ts.Fatalf("the output changed")
			}
		},
	}
}

func exitCode(err error) int {
	if exit, ok := err.(interface{ ExitCode() int }); ok {
		return exit.ExitCode()
	} else if err != nil {
		return -1
	}
	return 0
}

// cancelOnStart ends a context when a run prints that it has started.
type cancelOnStart func()

func (cancel cancelOnStart) Write(p []byte) (int, error) {
	if strings.HasPrefix(string(p), "To repeat:") {
		cancel()
	}
	return len(p), nil
}

func TestAnInterruptedRunLeavesNothing(t *testing.T) {
	for _, line := range []string{
		"repeated play bos random random --rounds 1e8 --trace=false",
		"repeated tournament bos reluctant punitive --noise 0.1 --rounds 1e8 --repeats 1e9",
		"repeated evolve bos reluctant punitive follower --process moran --generations 1e9",
		"repeated beat bos punitive --rounds 1e7",
		"spatial run --size 2000 --steps 1e9",
		"gather play waiter --max-turns 2e9",
		"gather tournament waiter --games 1e9",
	} {
		dir := t.TempDir()
		ctx, cancel := context.WithCancel(t.Context())
		var stdout strings.Builder
		code := agon.Run(ctx, catalog.Builtin(), append(strings.Fields(line), "--out", dir+"/out.csv"), &stdout, cancelOnStart(cancel))
		if files, _ := os.ReadDir(dir); code != 130 || stdout.Len() > 0 || len(files) > 0 {
			t.Error(line, fmt.Sprint(": exit code ", code, ", files ", files))
		}
	}
}
