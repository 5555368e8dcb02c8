package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agon/agon/internal/testutil"
)

func TestAnotherModuleAddsAnAgentAPlayerAndARule(t *testing.T) {
	testutil.Long(t)
	t.Parallel()
	testutil.NeedProgram(t, "go")
	checkout, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("../examples/rule")); err != nil {
		t.Fatal(err)
	}
	run := func(program string, args ...string) (string, error) {
		cmd := exec.Command(program, args...)
		cmd.Dir, cmd.Env = folder, append(os.Environ(), "GOPROXY=off", "GOWORK=")
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	program := filepath.Join(folder, "aspiration.exe")
	for _, args := range [][]string{
		{"mod", "edit", "-replace", "github.com/agon/agon=" + checkout},
		{"work", "edit", "-dropuse", "../..", "-use", checkout},
		{"build", "-ldflags=-s -w", "-o", program},
		{"test", "-vet=off"}, // its examples play from Go code
	} {
		if out, err := run("go", args...); err != nil {
			t.Fatalf("go %v: %v\n%s", args, err, out)
		}
	}
	for line, want := range map[string]string{
		"version":    "Program  example.com/aspiration",
		"list rules": "(:level=6,haste=1)",
		"spatial run --init center --size 9 --rule aspiration:level=0 --format json":   `"cooperators": 80,`,
		"spatial run --init center --size 9 --rule aspiration:level=99 --seed 1":       "Absorbed at step",
		"spatial run --rule aspiration:haste=2":                                        "haste is a probability",
		"spatial fixation --size 2 --rule aspiration:level=0 --trials 9 --max-steps 5": "after 5 steps: 9.",
		"run sweep.yaml --db sweep.db":                                                 "15 of 15 jobs",
		"repeated tournament ipd patient:rounds=5 defector --self-play=false":          "0.950 to 0.950",
		"gather tournament drifter random --n 5 --l 20 --w 20 --games 50 --seed 1":     "drifter is better than random",
	} {
		if got, _ := run(program, strings.Fields(line)...); !strings.Contains(got, want) {
			t.Errorf("%s: got\n%s\nwant %s", line, got, want)
		}
	}
}
