package spatial

import (
	"fmt"
	"maps"
	"math"
	"strings"
	"testing"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/experiment/experimenttest"
	"github.com/agon/agon/internal/testutil"
)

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
