package e2e

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/agon/agon/internal/proc/sandbox"
	"github.com/agon/agon/internal/testutil"
)

func TestLanguages(t *testing.T) {
	testutil.Long(t)
	t.Parallel()
	cache := t.TempDir()
	goCache, _ := exec.Command("go", "env", "GOCACHE").Output()
	for script, programs := range map[string][]string{"java": {"javac", "jar"}, "python": {"python3"}, "go": {"go"}, "sandbox": {"bwrap", "javac", "python3"}} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			testutil.NeedProgram(t, programs...)
			if script == "sandbox" && sandbox.Probe(t.Context()).Level != sandbox.Bubblewrap {
				testutil.Skip(t, "bubblewrap does not work here")
			}
			testscript.Run(t, testscript.Params{
				Files: []string{"testdata/languages/" + script + ".txtar"}, RequireExplicitExec: true, Cmds: scriptCommands(),
				Setup: func(env *testscript.Env) error {
					env.Setenv("AGON_CACHE", cache)
					env.Setenv("GOCACHE", strings.TrimSpace(string(goCache)))
					env.Setenv("HOME", os.Getenv("HOME")) // for version managers
					return nil
				},
			})
		})
	}
}
