package agents

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/agon/agon"
	"github.com/agon/agon/catalog"
	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/testutil"
)

// A result is how a command ended, with the parts of its JSON that these tests read.
type result struct {
	code           int
	stdout, stderr string
	Faults         [2]*fault.Error
	Fault          *fault.Error
	Repeatable     bool
	Standings      []standing
	Points         []struct {
		Report struct{ Standings []standing }
	}
}

// A standing is one entrant's row in a tournament's table.
type standing struct {
	Agent                                             string
	Mean                                              float64
	Wins, Draws, Losses, Faults, Forfeits, Unfinished int
	Retired                                           bool
	First                                             *fault.Error `json:"first_fault"`
}

// newResult gives an experiment the standings of its one point, and a match the fault of its column player.
func newResult(code int, stdout, stderr fmt.Stringer) result {
	r := result{code: code, stdout: stdout.String(), stderr: stderr.String()}
	json.Unmarshal([]byte(r.stdout), &r)
	if len(r.Points) > 0 {
		r.Standings = r.Points[0].Report.Standings
	}
	r.Fault = cmp.Or(r.Fault, r.Faults[1])
	return r
}

// places returns the standings without the details of faults, so that they can be compared.
func (r result) places() []standing {
	places := slices.Clone(r.Standings)
	for i := range places {
		places[i].First = nil
	}
	return places
}

// call runs agon in this process.
func call(ctx context.Context, args ...string) result {
	var stdout, stderr strings.Builder
	return newResult(agon.Run(ctx, catalog.Builtin(), args, &stdout, &stderr), &stdout, &stderr)
}

// run runs a command, in which @MODE is a mock that is given the file.
func run(ctx context.Context, file, line string) result {
	args := strings.Fields(line + " --seed 1 --format json")
	for i, arg := range args {
		if mode, ok := strings.CutPrefix(arg, "@"); ok {
			args[i] = fmt.Sprintf(`exec:"%s" mock %s "%s"`, os.Args[0], mode, file)
		}
	}
	if racing() {
		args = append(args, "--agent-memory", "0") // the detector maps far more than it uses
	}
	return call(ctx, args...)
}

func racing() bool {
	info, _ := debug.ReadBuildInfo()
	return slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

func lines(path string) []string {
	data, _ := os.ReadFile(path)
	return strings.Split(strings.TrimSpace(string(data)), "\n")
}

// A project is a folder of a user's files. In a command, ./ stands for it.
type project struct {
	*testing.T
	dir string
}

func newProject(t *testing.T) project {
	testutil.NeedProgram(t, "python3")
	return project{t, t.TempDir()}
}

func (d project) write(name, text string) {
	path := filepath.Join(d.dir, name)
	os.MkdirAll(filepath.Dir(path), 0o777)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		d.Fatal(err)
	}
}

func (d project) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(d.dir, name))
	return string(data)
}

// agon runs a command that must exit with a code. In it, + stands for a space within an argument.
func (d project) agon(code int, line string) result {
	d.Helper()
	args := strings.Fields(line)
	if args[0] != "merge" {
		args = append(args, "--format", "json")
	}
	for i := range args {
		args[i] = strings.NewReplacer("./", filepath.ToSlash(d.dir)+"/", "+", " ").Replace(args[i])
	}
	r := call(d.Context(), args...)
	if r.code != code {
		d.Fatalf("%s: exit code %d\n%s%s", line, r.code, r.stdout, r.stderr)
	}
	return r
}
