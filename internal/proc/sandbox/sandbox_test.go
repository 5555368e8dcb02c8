package sandbox

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agon/agon/internal/testutil"
)

func TestBadCommands(t *testing.T) {
	program := filepath.Join(t.TempDir(), "program")
	for want, c := range map[string]Command{
		`"python" is not`: {Args: []string{"python"}},
		`"files" is not`:  {Args: []string{program}, Readable: []string{"files"}},
		"NUL":             {Args: []string{program, "a\x00b"}},
	} {
		if _, err := Start(c); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Start(%q) = %v, want an error with %q", c.Args, err, want)
		}
	}
}

func TestOwnExecutable(t *testing.T) {
	self := testutil.Must(os.Executable())
	p := testutil.Must(Start(Command{Args: []string{self, "-no-such-flag"}}))
	if exit := p.Exit(); exit.Code != 2 {
		t.Errorf("exit = %+v, want code 2", exit)
	}
	p.Kill() // harmless after the end
}

func TestProbeObeysTheEnvironment(t *testing.T) {
	t.Setenv("AGON_SANDBOX", "none")
	if s := Probe(t.Context()); s.Level != None || s.Stops == "" || s.Gaps == "" || !strings.Contains(s.Advice, "AGON_SANDBOX=none") {
		t.Errorf("with none: %+v", s)
	}
	t.Setenv("AGON_SANDBOX", "landlock")
	if s := Probe(t.Context()); s.Level > Landlock {
		t.Errorf("with landlock: %+v", s)
	}
	t.Setenv("AGON_SANDBOX", "landlok")
	if s := Probe(t.Context()); !strings.Contains(s.Advice, "landlok is ignored") {
		t.Errorf("with a typo: %+v", s)
	}
}
