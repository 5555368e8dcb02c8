// Package experimenttest helps tests to set and run experiments.
package experimenttest

import (
	"bytes"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/game"
	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/repeated"
)

// Runtime returns a silent runtime, with the built-in catalogue.
func Runtime(threads int) experiment.Runtime {
	return experiment.Runtime{Catalog: catalog.Builtin(), Threads: threads, Monitor: experiment.Silent{}}
}

// WithFlags returns an experiment with the seed 1, and then some flags.
func WithFlags[E experiment.Experiment](t *testing.T, e E, line string) E {
	t.Helper()
	ApplyFlags(t, e, "--seed 1 "+line)
	return e
}

// ApplyFlags sets an experiment from a line such as "hunter random --n 3", and returns its arguments.
func ApplyFlags(t *testing.T, e experiment.Experiment, line string) (args []string) {
	t.Helper()
	settings := e.Settings()
	for words := strings.Fields(line); len(words) > 0; words = words[1:] {
		i := slices.IndexFunc(settings, func(s *setting.Setting) bool { return "--"+s.Name == words[0] })
		if i < 0 {
			args = append(args, words[0])
			continue
		}
		words = words[1:]
		if settings[i].Set(words[0]) != nil {
			t.Fatalf("%s: --%s is refused", line, settings[i].Name)
		}
	}
	return args
}

// EveryFormat writes a report as text, JSON and CSV. It leaves out stack traces, which name their goroutine and its callers.
func EveryFormat(t *testing.T, r report.Report) string {
	var b bytes.Buffer
	for _, format := range []string{report.Text, report.JSON, report.CSV} {
		report.Write(t.Context(), &b, r, format)
	}
	return regexp.MustCompile(`"log":"(\\.|[^"])*"`).ReplaceAllString(b.String(), "")
}

// FaultyCatalog adds "flaky", which crashes in one game in ten, to both families.
func FaultyCatalog() *catalog.Catalog {
	c := catalog.Builtin()
	c.Agents.Add("flaky", "", repeated.StrategyFunc(func(game.Side) repeated.Agent {
		return repeated.AgentFunc(func(v *repeated.View) int {
			runtime.Gosched()
			if v.Played() == 0 && v.Random().IntN(10) == 0 {
				panic("flaky")
			}
			return 0
		})
	}))
	c.Agents.Add("stillborn", "", repeated.StrategyFunc(func(game.Side) repeated.Agent { panic("stillborn") }))
	c.Players.Add("flaky", "", gather.StrategyFunc(func(gather.Board) gather.Player {
		return gather.PlayerFunc(func(v *gather.View) gather.Move {
			runtime.Gosched()
			if v.Turn() == 1 && v.Random().IntN(10) == 0 {
				panic("flaky")
			}
			return gather.Move(v.Random().IntN(9))
		})
	}))
	return c
}

// WantCoverage fails unless nine in ten of the seeds give an interval that holds the truth.
func WantCoverage(t *testing.T, name string, truth float64, intervals [][2]float64) {
	t.Helper()
	held := 0
	for _, ci := range intervals {
		if ci[0] <= truth && truth <= ci[1] {
			held++
		}
	}
	if 10*held < 9*len(intervals) {
		t.Errorf("%s: %d of %d intervals hold %v", name, held, len(intervals), truth)
	}
}
