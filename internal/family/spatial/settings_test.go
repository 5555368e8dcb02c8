package spatial

import (
	"slices"
	"strings"
	"testing"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/experiment/experimenttest"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/spatial"
)

type warnings struct {
	experiment.Silent
	said *[]string
}

func (w warnings) Note(text string) { *w.said = append(*w.said, text) }

func TestUnusedFlagsWarnAndChangeNothing(t *testing.T) {
	result := func(line string) (string, []string) {
		var said []string
		rt := experimenttest.Runtime(1)
		rt.Monitor = warnings{said: &said}
		return testutil.Must(runLattice(t.Context(), t, rt, "--steps 3 "+line))["report"], said
	}
	for _, c := range []struct{ model, unused string }{
		{"--payoffs 1,0,1.5,0", "--b 2"},
		{"--rule fermi", "--ties stay"},
		{"--rule proportional", "--temperature 1"},
		{"--rule fermi", "--selection 1"},
		{"--b 1.5", "--r 2"},
		{"--b 1.5", "--c 2"},
		{"--game ipd", "--rounds 5"},
		{"--game public-goods --r 3", "--self true"},
		{"--agents tit-for-tat,gradual,defector", "--p 0.5"},
		{"--shares 1,2", "--p 0.5"},
		{"--init center", "--shares 1,1"},
	} {
		want, quiet := result(c.model)
		got, said := result(c.model + " " + c.unused)
		if flag := strings.Fields(c.unused)[0]; got != want || quiet != nil || len(said) != 1 || !strings.HasPrefix(said[0], "warning: "+flag+" has no effect") {
			t.Errorf("%+v: said %q and then %q; got\n%s\nwant\n%s", c, quiet, said, got, want)
		}
	}
	for line, same := range map[string]string{
		"--rule birth-death": "--update async",
		"--graph ring":       "--edges wrap --neighbors moore",
	} {
		want, _ := result(line + " " + same)
		if got, _ := result(line); got != want {
			t.Errorf("%s differs with %s", line, same)
		}
	}
}

func TestAVectorKernelGivesWay(t *testing.T) {
	if !spatial.KernelAVX2.Available() {
		t.Skip("this CPU has no AVX2")
	}
	const line, trials = "--size 4 --neighbors hex", "--size 4 --trials 200"
	if resultOf(t, NewLattice(), line+" --kernel avx2").Mean != resultOf(t, NewLattice(), line).Mean {
		t.Error("the kernel changed a run")
	}
	if resultOf(t, NewFixation(), trials+" --kernel avx2").Relative != resultOf(t, NewFixation(), trials+" --kernel literal").Relative {
		t.Error("the kernel changed the trials")
	}
}

func TestOnlyWholeBlocksOfTrialsAreReused(t *testing.T) {
	for trials, want := range map[string]bool{"2000": true, "2001": false} {
		design := testutil.Must(experimenttest.WithFlags(t, NewFixation(), "--trials "+trials).Plan(t.Context(), experimenttest.Runtime(1))).Jobs()
		if slices.Contains(design.NotInKey, "trials") != want {
			t.Errorf("%s trials spread %v", trials, design.NotInKey)
		}
	}
}
