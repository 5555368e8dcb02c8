package agon_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agon/agon/internal/needs"
)

func TestARuleFromAnotherModule(t *testing.T) {
	needs.Time(t)
	t.Parallel()
	needs.Program(t, "go")
	folder := t.TempDir()
	program := filepath.Join(folder, "aspiration.exe")
	build := exec.Command("go", "build", "-C", "examples/rule", "-ldflags=-s -w", "-o", program)
	build.Env = append(os.Environ(), "GOPROXY=off", "GOWORK=")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	if err := os.CopyFS(folder, os.DirFS("examples/rule")); err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]string{
		"list rules": "(:level=6,haste=1)",
		"spatial run --init center --size 9 --rule aspiration:level=0 --format json":   `"cooperators": 80,`,
		"spatial run --init center --size 9 --rule aspiration:level=99 --seed 1":       "Absorbed at step",
		"spatial run --rule aspiration:haste=2":                                        "haste is a probability",
		"spatial fixation --size 2 --rule aspiration:level=0 --trials 9 --max-steps 5": "after 5 steps: 9.",
		"run sweep.yaml --db sweep.db":                                                 "15 of 15 jobs",
	} {
		cmd := exec.Command(program, strings.Fields(line)...)
		cmd.Dir = folder
		if got, _ := cmd.CombinedOutput(); !strings.Contains(string(got), want) {
			t.Errorf("%s: got\n%s\nwant %s", line, got, want)
		}
	}
}
