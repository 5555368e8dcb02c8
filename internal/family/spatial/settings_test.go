package spatial

import (
	"fmt"
	"maps"
	"math"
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

func TestOtherGamesHaveNoSelfPlay(t *testing.T) {
	const square = "--neighbors von-neumann --update async --p 0.5 --size 50 "
	// Cooperators are lost, since b/c is less than the 4 neighbours (Ohtsuki and others, 2006).
	if r := resultOf(t, NewLattice(), square+"--game donation --b 3 --rule death-birth --steps 2000 --burn-in 1900 --repeats 5"); r.Mean > 0.01 {
		t.Errorf("donation gives %v, want 0", r.Mean)
	}
	// Hauert and Doebeli, 2004.
	if r := resultOf(t, NewLattice(), square+"--game snowdrift --r 0.6 --rule proportional --steps 1000 --burn-in 500 --repeats 3"); math.Abs(r.Mean-0.18) > 0.02 {
		t.Errorf("snowdrift gives %v, want 0.18", r.Mean)
	}
}

func TestAStoredPublicGoodsGameHasNoSelfPlay(t *testing.T) {
	stored := modelMetadata{Game: publicGoodsGame, Self: true}
	if header := stored.describe().Title; !strings.Contains(header, "no self-play") {
		t.Errorf("got %q", header)
	}
}

// Databases hold these keys, so a job must keep its own unless it has come to mean something else.
func TestWhatDecidesSpatialJobs(t *testing.T) {
	for _, c := range []struct {
		e          experiment.Planner
		line, want string
	}{
		{NewLattice(), "--b 1.5", ""},
		{NewLattice(), "--self false", "self:false"},
		{NewLattice(), "--game donation", "self:false"},
		{NewLattice(), "--payoffs 1,0,2,0", "self:false"},
		{NewLattice(), "--graph ring", "self:false"},
		{NewLattice(), "--agents grudger,random", "self:false"},
		{NewLattice(), "--game donation --self true", ""},
		{NewLattice(), "--game public-goods --r 3", ""},
		{NewLattice(), "--game public-goods --r 3 --self true", "self:true"},
		{NewLattice(), "--agents gradual,defector --self true", ""},
		{NewLattice(), "--agents gradual,random --self true", "independent-samples:6 of 1000"},
		{NewFixation(), "--game donation --graph ring", ""},
		{NewFixation(), "--game donation --self true", "self:true"},
		{NewFixation(), "--graph regular:seed=1", ""},
		{NewFixation(), "--graph regular", "trials-per-graph:10"},
	} {
		deciding := testutil.Must(experimenttest.WithFlags(t, c.e, c.line).Plan(t.Context(), experimenttest.Runtime(1))).Jobs().KeySettings
		maps.DeleteFunc(deciding, func(_, value string) bool { return value == "" })
		if got := fmt.Sprint(deciding); got != "map["+c.want+"]" {
			t.Errorf("%T %s: got %s, want %s", c.e, c.line, got, c.want)
		}
	}
	got := testutil.Must(experimenttest.WithFlags(t, NewExplanation(), "--game donation").DescribeKey(t.Context(), experimenttest.Runtime(1))).Settings
	if got["self"] != "false" {
		t.Errorf("explain: got %v", got)
	}
}

func TestPlanningLeavesTheCatalogueAlone(t *testing.T) {
	rt, own := experimenttest.Runtime(1), testutil.Must(spatial.Center(3, 3))
	rt.Catalog.Patterns.Add(randomStart, "", own)
	testutil.Must(experimenttest.WithFlags(t, NewLattice(), "--init tumbler").Plan(t.Context(), rt))
	if got, _ := rt.Catalog.Patterns.Get(randomStart); got != own {
		t.Errorf("the catalogue's pattern became %v", got)
	}
}
