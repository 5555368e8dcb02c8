package family

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/gather/player"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/experiment/experimenttest"
	gatherfamily "github.com/agon/agon/internal/family/gather"
	repeatedfamily "github.com/agon/agon/internal/family/repeated"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/internal/tournament"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated/strategy"
)

type row struct {
	Agent, Opponent, Role                       string
	Mean                                        float64
	CI95                                        [2]float64
	Rank, Wins, Draws, Losses, Faults, Forfeits int
	Games, Unfinished                           int
	Retired                                     bool
}

type outcome struct {
	Standings  []row
	HeadToHead []row `json:"head_to_head"`
	text       string
}

func (o outcome) of(agent string) row {
	return o.Standings[slices.IndexFunc(o.Standings, func(r row) bool { return r.Agent == agent })]
}

func run(t *testing.T, e experiment.Experiment, threads int) (o outcome) {
	t.Helper()
	r := testutil.Must(e.Run(t.Context(), experiment.Runtime{Catalog: experimenttest.FaultyCatalog(), Threads: threads, Monitor: experiment.Silent{}}))
	testutil.Must(0, json.Unmarshal(testutil.Must(json.Marshal(r.JSON())), &o))
	o.text = experimenttest.EveryFormat(t, r)
	return o
}

func roundRobin(game string, noise int64, repeats int, agents ...string) *repeatedfamily.RoundRobin {
	r := repeatedfamily.NewRoundRobin()
	r.Game, r.Agents, r.Noise, r.Repeats, r.Seed = game, agents, big.NewRat(noise, 100), repeats, random.NewSeed(1)
	return r
}

func teams(t *testing.T, line string) *gatherfamily.TeamTournament {
	e := gatherfamily.NewTeamTournament()
	e.Players = experimenttest.ApplyFlags(t, e, "--seed 0 "+line)
	return e
}

func TestStandingsFromTheKnownTotals(t *testing.T) {
	o := run(t, roundRobin("bos", 0, 3, "uncompromising", "follower", "reluctant", "punitive"), 2)
	want := []row{
		{Agent: "reluctant", Role: "both", Rank: 3, Mean: (75 + 693 + 0 + 86) / 400.0, Wins: 6, Losses: 12},
		{Agent: "uncompromising", Role: "both", Rank: 1, Mean: (0 + 693 + 175 + 14) / 400.0, Wins: 18},
		{Agent: "follower", Role: "both", Rank: 2, Mean: (297 + 0 + 297 + 285) / 400.0, Losses: 18},
		{Agent: "punitive", Role: "both", Rank: 4, Mean: (6 + 665 + 174 + 0) / 400.0, Wins: 12, Losses: 6},
	}
	for _, w := range want {
		w.CI95 = [2]float64{w.Mean, w.Mean}
		if o.of(w.Agent) != w || o.Standings[w.Rank-1] != w {
			t.Errorf("got %+v, want %+v", o.of(w.Agent), w)
		}
	}
}

func TestNoisyExpectation(t *testing.T) {
	r := roundRobin("bos", 5, 100_000, "reluctant", "punitive")
	r.SelfPlay = false
	o := run(t, r, 2)
	for agent, want := range map[string]float64{"reluctant": 1.08054032, "punitive": 1.79602830} {
		s := o.of(agent)
		if width := s.CI95[1] - s.CI95[0]; math.Abs(s.Mean-want) > width || width > 0.004 {
			t.Errorf("%s: got %v in %v, want %v", agent, s.Mean, s.CI95, want)
		}
	}
}

func TestNeitherThreadsNorTheFastPathChangeATournament(t *testing.T) {
	huge := filepath.Join(t.TempDir(), "huge.yaml")
	os.WriteFile(huge, []byte("actions: [stubborn, compromise]\npayoffs: [[[0, 0], [7e30, 1/3]], [[3, 7e30], [0, -1]]]"), 0o666)
	for _, name := range []string{"bos", "bos-moods", "rock-paper-scissors", huge} {
		want := run(t, roundRobin(name, 5, 5), 1)
		plain := roundRobin(name, 5, 5)
		plain.NoFastPath = true
		if got := run(t, plain, 7); got.text != want.text {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got.text, want.text)
		}
	}
}

func TestAgentsWithOneRoleAreRankedApart(t *testing.T) {
	o := run(t, roundRobin("bos-moods", 0, 2, "mood-swinger", "mood-pleaser", "reluctant-moods", "follower"), 2)
	if got := []string{o.Standings[0].Role, o.Standings[1].Role, o.Standings[2].Role, o.Standings[3].Role}; !slices.Equal(got, []string{"both", "row", "row", "column"}) {
		t.Errorf("got %v", got)
	}
	if s := o.of("mood-swinger"); s.Rank != 1 || s.Wins+s.Draws+s.Losses != 6 {
		t.Errorf("got %+v", s)
	}
}

func TestRetirementFollowsTheScheduleOnAnyThreads(t *testing.T) {
	pairs := func() experiment.Experiment {
		r := roundRobin("ipd", 0, 20, "random", "flaky", "fictitious-play", "stillborn", "flaky", "equilibrium", "exponential-weights")
		r.Rounds = 5
		return r
	}
	mixed := func() experiment.Experiment {
		return teams(t, "flaky random handshake --teams mixed --n 2 --boards 4x4 --games 1000 --retire-after 25")
	}
	for limit, e := range map[int]func() experiment.Experiment{10: pairs, 25: mixed} {
		want := run(t, e(), 1)
		if s := want.of("flaky"); !s.Retired || s.Faults < limit || s.Faults > limit+1 || s.Forfeits == 0 || want.of("random").Faults != 0 {
			t.Errorf("got %+v", s)
		}
		for range 5 {
			if got := run(t, e(), 8); got.text != want.text {
				t.Fatalf("got\n%s\nwant\n%s", got.text, want.text)
			}
		}
	}
	if s := run(t, pairs(), 2).of("stillborn"); s.Mean != 0 || s.Wins+s.Draws != 0 {
		t.Errorf("faulting paid: %+v", s)
	}
}

func TestAFaultInSelfPlayGainsTheOtherSeatNothing(t *testing.T) {
	r := roundRobin("bos", 0, 50, "flaky")
	r.RetireAfter = 0
	if s := run(t, r, 2).of("flaky"); s.Faults == 0 || s.Mean != 0 {
		t.Errorf("got %+v", s)
	}
}

func TestOthersTakeARetiredEntrantsSeats(t *testing.T) {
	o := run(t, teams(t, "flaky random --teams mixed --n 8 --boards 4x4 --games 300"), 2)
	if flaky, other := o.of("flaky"), o.of("random"); flaky.Rank != 2 || flaky.Forfeits < 200 || other.Games < 285 || other.Unfinished != 0 {
		t.Errorf("got %+v and %+v", flaky, other)
	}
}

func TestAFaultInGatherCostsOnlyItsEntrant(t *testing.T) {
	o := run(t, teams(t, "flaky random --teams mixed --n 4 --boards 4x4 --games 400 --retire-after 0"), 2)
	if flaky, other := o.of("flaky"), o.of("random"); flaky.Faults < 40 || flaky.Unfinished != flaky.Faults || other.Unfinished != 0 || other.Games > 400-flaky.Faults/2 {
		t.Errorf("got %+v and %+v", flaky, other)
	}
}

func TestEntrantsFaceTheSameStarts(t *testing.T) {
	o := run(t, teams(t, "random random --n 2 --boards 20x20 --games 4000"), 2)
	a, b := o.of("random"), o.of("random#2")
	if a.Mean != b.Mean || b.Rank != 1 || math.Abs(a.Mean-560.12) > a.CI95[1]-a.CI95[0] {
		t.Errorf("got %+v and %+v", a, b)
	}
}

func TestMatchesWithNoChanceHaveNoInterval(t *testing.T) {
	// The first has mixed actions, but never needs them here.
	o := run(t, roundRobin("ipd", 0, 10, "generous-tit-for-tat", "gradual", "cooperator"), 2)
	for _, s := range slices.Concat(o.Standings, o.HeadToHead) {
		if s.CI95 != [2]float64{3, 3} {
			t.Errorf("got %+v", s)
		}
	}
}

func TestAGivenNameHidesTheAgentsOwn(t *testing.T) {
	playAs := func(own string) outcome {
		path := filepath.Join(t.TempDir(), own+".yaml")
		testutil.Must(0, os.WriteFile(path, []byte("name: "+own+"\nstates:\n  only: {play: cooperate, next: only}\n"), 0o666))
		r := roundRobin("ipd", 10, 3, path, "tit-for-tat")
		r.Names = []string{"entrant-1"}
		return run(t, r, 1)
	}
	if honest, poser := playAs("mine"), playAs("tit-for-tat"); honest.text != poser.text || poser.of("entrant-1").Mean == 0 {
		t.Errorf("the agent's own name changed\n%s\nto\n%s", honest.text, poser.text)
	}
}

func TestGivenNamesComeFirst(t *testing.T) {
	s := run(t, teams(t, "handshake handshake --names Handshake --games 2"), 1).Standings
	if s[0].Agent != "Handshake" || s[1].Agent != "handshake#2" {
		t.Errorf("the standings are %+v", s)
	}
}

func TestBadNames(t *testing.T) {
	for text, want := range map[string]string{"a,A": "given twice", "a,,b": "empty", "a,b,c": "3 names for 2 entrants"} {
		r := roundRobin("bos", 0, 1, "follower", "punitive")
		err := tournament.NamesSetting(&r.Names).Set(text)
		if err == nil {
			_, err = r.Plan(t.Context(), experimenttest.Runtime(1))
		}
		if !input.IsBad(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("--names %s: got %v, want %q", text, err, want)
		}
	}
}

type noteTaker struct {
	experiment.Silent
	notes strings.Builder
}

func (n *noteTaker) Note(text string) { n.notes.WriteString(text + "\n") }

func TestACheckLosesOnlyTheEntryThatCannotBeBuilt(t *testing.T) {
	check := func(c *catalog.Catalog, agent string) (text, notes string) {
		e, monitor := tournament.NewCheck(Formats()), new(noteTaker)
		e.Agent = agent
		r := testutil.Must(e.Run(t.Context(), experiment.Runtime{Catalog: c, Threads: 1, Monitor: monitor}))
		return fmt.Sprint(slices.Collect(r.CSV().Rows)), monitor.notes.String()
	}
	// A name with a colon reads as an unknown name with parameters.
	broken := catalog.Builtin()
	broken.Agents.Add("broken:entry", "", strategy.Random{})
	broken.Players.Add("broken:entry", "", player.Random())
	for _, agent := range []string{"reluctant", "waiter"} {
		want, usualNotes := check(catalog.Builtin(), agent)
		got, notes := check(broken, agent)
		if got != want || !strings.Contains(notes, "warning: broken:entry is left out") || strings.Contains(usualNotes, "warning") {
			t.Errorf("%s: got the notes %q and %q, and\n%s", agent, usualNotes, notes, got)
		}
	}
}
