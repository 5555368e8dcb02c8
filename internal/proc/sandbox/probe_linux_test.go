package sandbox

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// fakeBubblewrap leaves a script as the only program on the PATH.
func fakeBubblewrap(t *testing.T, script string) {
	dir := t.TempDir()
	must(t, os.Chmod(write(t, filepath.Join(dir, "bwrap"), "#!/bin/sh\n"+script), 0o755))
	t.Setenv("PATH", dir)
	t.Setenv("AGON_SANDBOX", "")
}

func TestProbeFindsBubblewrap(t *testing.T) {
	needLevel(t, Bubblewrap)
	t.Setenv("AGON_SANDBOX", "")
	if s := Probe(t.Context()); s.Level != Bubblewrap || s.Advice != "" {
		t.Errorf("%+v", s)
	}
}

func TestProbeFallsBack(t *testing.T) {
	want := Landlock
	if _, err := landlockABI(); err != nil {
		want = None
	}
	const complaint = "bwrap: setting up uid map: Permission denied"
	fakeBubblewrap(t, "echo '"+complaint+"' >&2; exit 1")
	if s := Probe(t.Context()); s.Level != want || !strings.Contains(s.Advice, complaint) {
		t.Errorf("with a broken bubblewrap: %+v", s)
	}
	c := shell("true")
	c.Level = Bubblewrap
	if _, err := Start(c); err == nil || !strings.Contains(err.Error(), complaint) {
		t.Errorf("Start with a broken bubblewrap: %v", err)
	}
	t.Setenv("PATH", t.TempDir())
	if s := Probe(t.Context()); s.Level != want || !strings.Contains(s.Advice, "not installed") {
		t.Errorf("with no bubblewrap: %+v", s)
	}
}

func TestBubblewrapWithoutSize(t *testing.T) {
	needLevel(t, Bubblewrap)
	real, _ := exec.LookPath("bwrap")
	fakeBubblewrap(t, `case " $* " in *" --size "*) echo "bwrap: Unknown option --size" >&2; exit 1; esac; exec '`+real+`' "$@"`)
	s := setup{level: Bubblewrap, limits: func(l *limits) { l.Temp = 1 << 20 }}
	if _, exit := s.run(t, shell("head -c 2000000 /dev/zero > big; sleep 100")); !strings.Contains(exit.Limit, "temporary files") {
		t.Errorf("exit = %+v", exit)
	}
}

func TestCancelledTrial(t *testing.T) {
	fakeBubblewrap(t, "while read line; do :; done")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := tryLevel(ctx, Bubblewrap); !errors.Is(err, context.Canceled) {
		t.Errorf("trial = %v", err)
	}
}
