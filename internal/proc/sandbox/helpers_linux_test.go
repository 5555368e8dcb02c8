package sandbox

import (
	"bufio"
	"cmp"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agon/agon/internal/protocol/exits"
	"github.com/agon/agon/internal/testutil"
)

// patience only turns a hang into a failure.
const patience = time.Minute

// A setup is a level, perhaps with Landlock held to an older ABI, or with limits that are quicker to reach.
type setup struct {
	name   string
	level  Level
	abi    int
	limits func(*limits)
}

// atEveryLevel runs a test at each level, and inSandboxes at each but None.
func atEveryLevel(t *testing.T, test func(*testing.T, setup)) {
	inSandboxes(t, test)
	t.Run("none", func(t *testing.T) { test(t, setup{}) })
}

func inSandboxes(t *testing.T, test func(*testing.T, setup)) {
	t.Parallel()
	for _, s := range []setup{
		{name: "bubblewrap", level: Bubblewrap}, {name: "landlock", level: Landlock}, {name: "abi 1", level: Landlock, abi: 1},
	} {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			needLevel(t, s.level)
			test(t, s)
		})
	}
}

func needLevel(t *testing.T, level Level) {
	t.Helper()
	if level == Bubblewrap {
		testutil.NeedProgram(t, "bwrap")
		if out, err := exec.Command("bwrap", "--unshare-all", "--unshare-user", "--ro-bind", "/", "/", "--proc", "/proc", "true").CombinedOutput(); err != nil {
			testutil.Skip(t, "bubblewrap does not work: "+string(out))
		}
	}
	if _, err := landlockABI(); level == Landlock && err != nil {
		t.Skip(err)
	}
}

// A running is a program with one pipe for both its outputs.
type running struct {
	*Process
	output *bufio.Reader
}

func (s setup) start(t *testing.T, c Command) running {
	t.Helper()
	r, w, err := os.Pipe()
	must(t, err)
	t.Cleanup(func() { r.Close() })
	defer w.Close()
	must(t, r.SetReadDeadline(time.Now().Add(patience)))
	c.Level, c.Stdout, c.Stderr = s.level, w, w

	spec := testutil.Must(newSpec(c))
	spec.LandlockABI = cmp.Or(s.abi, spec.LandlockABI)
	if s.limits != nil {
		s.limits(&spec.Limits)
	}
	process := testutil.Must(startSpec(t.Context(), spec, c))
	t.Cleanup(func() {
		process.Kill()
		<-process.Done()
	})
	return running{process, bufio.NewReader(r)}
}

func (r running) line(t *testing.T) string {
	t.Helper()
	line := testutil.Must(r.output.ReadString('\n'))
	return strings.TrimSpace(line)
}

// finish reads until no process holds the pipe.
func (r running) finish(t *testing.T) (string, exits.Status) {
	t.Helper()
	out := testutil.Must(io.ReadAll(r.output))
	return strings.TrimSpace(string(out)), r.Exit()
}

func (s setup) run(t *testing.T, c Command) (string, exits.Status) {
	t.Helper()
	return s.start(t, c).finish(t)
}

// expect runs a program that must succeed and print want.
func (s setup) expect(t *testing.T, c Command, want string) {
	t.Helper()
	if out, exit := s.run(t, c); out != want || exit.Code != 0 {
		t.Errorf("got %+v with output\n%s\nwant\n%s", exit, out, want)
	}
}

func shell(script string, args ...string) Command {
	return Command{Args: append([]string{"/bin/sh", "-c", script, "sh"}, args...), Env: []string{"PATH=/usr/bin:/bin"}}
}

// A python is an interpreter and its installation.
type python struct{ program, prefix string }

func findPython(t *testing.T) python {
	t.Helper()
	testutil.NeedProgram(t, "python3")
	out := testutil.Must(exec.Command("python3", "-c", "import os, sys; print(os.path.realpath(sys.executable)); print(sys.base_prefix)").Output())
	program, prefix, _ := strings.Cut(strings.TrimSpace(string(out)), "\n")
	return python{program, prefix}
}

// script can call refused(name, action), which prints the name if the action is allowed.
func (p python) script(text string, args ...string) Command {
	const prelude = `
import os, sys, time
def refused(name, action):
    try:
        action()
        print("allowed:", name)
    except OSError:
        pass
`
	return Command{Args: append([]string{p.program, "-S", "-u", "-c", prelude + text}, args...), Readable: []string{p.prefix}}
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o644))
	return path
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
