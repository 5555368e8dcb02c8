package gather

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/experiment/experimenttest"
	"github.com/agon/agon/internal/family/gather/replay"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/testutil"
)

func teamsOf(t *testing.T, line string) *TeamTournament {
	e := NewTeamTournament()
	e.Players = experimenttest.ApplyFlags(t, e, "--seed 1 "+line)
	return e
}

// teamsCatalog is shared, since it takes longer to make than most of these tournaments take to play.
var teamsCatalog = sync.OnceValue(experimenttest.FaultyCatalog)

func teamsRuntime() experiment.Runtime {
	return experiment.Runtime{Catalog: teamsCatalog(), Threads: 3, Monitor: experiment.Silent{}}
}

type teamsResult struct {
	Reference  float64
	Standings  []playerStanding
	Comparison *comparison
	Settings   []teamsResult
	WorstGames []worstGame `json:"worst_games"`
}

func playTeams(t *testing.T, line string) (r teamsResult) {
	played := testutil.Must(teamsOf(t, line).Run(t.Context(), teamsRuntime()))
	testutil.Must(0, json.Unmarshal(testutil.Must(json.Marshal(played.JSON())), &r))
	return r
}

func (r teamsResult) of(agent string) playerStanding {
	return r.Standings[slices.IndexFunc(r.Standings, func(p playerStanding) bool { return p.Agent == agent })]
}

// recordsOf plays a plan in batches of a size, and returns the records by lane and repeat.
func recordsOf(t *testing.T, p experiment.Plan, size int64) [][]string {
	d := p.Jobs()
	records := make([][]string, len(d.Lanes))
	for lane := range records {
		for first := int64(0); first < d.Repeats; first += size {
			testutil.Must(0, p.Play(t.Context(), experiment.Batch{Lane: lane, First: first, Count: min(size, d.Repeats-first)}, func(o experiment.Outcome) error {
				records[lane] = append(records[lane], string(testutil.Must(json.Marshal(o.Record))))
				return nil
			}))
		}
	}
	return records
}

func TestAPlanOfTeamsReportsAsItsRunDoes(t *testing.T) {
	for _, line := range []string{
		"random flaky --n 2,3 --boards 4x5,9x1 --games 110 --retire-after 0",
		"random flaky hunter --teams mixed --n 3 --l 5,6 --w 4 --games 110 --retire-after 999",
		"hunter random --among flaky,waiter --seats 2 --n 4 --l 5 --w 4 --games 110",
		"random waiter --preset course --max-turns 3 --games 2",
	} {
		plan := testutil.Must(teamsOf(t, line).Plan(t.Context(), teamsRuntime()))
		tally, records := testutil.Must(NewTeamTournament().Tally(testutil.Must(json.Marshal(plan.Jobs().Metadata)))), recordsOf(t, plan, 70)
		for repeat := range plan.Jobs().Repeats {
			for lane := range records {
				testutil.Must(0, tally.Add(lane, repeat, []byte(records[lane][repeat])))
			}
		}
		if got, want := experimenttest.EveryFormat(t, tally.Report()), experimenttest.EveryFormat(t, testutil.Must(teamsOf(t, line).Run(t.Context(), teamsRuntime()))); got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", line, got, want)
		}
		if m := tally.Measures()[0]; !strings.HasSuffix(m.Name, "mean") || m.Low > m.Mean || m.Mean > m.High || m.Jobs == 0 {
			t.Errorf("%s: the chief measure is %+v", line, m)
		}
	}
}

func TestATallyOfTeamsCopesWithWhatIsStored(t *testing.T) {
	plan := testutil.Must(teamsOf(t, "random hunter --n 2,3 --l 4 --w 4 --games 2").Plan(t.Context(), teamsRuntime()))
	metadata := testutil.Must(json.Marshal(plan.Jobs().Metadata))
	tally := testutil.Must(NewTeamTournament().Tally(metadata))
	if text := experimenttest.EveryFormat(t, tally.Report()); len(tally.Measures()) > 0 || !strings.Contains(text, `"rank":null`) {
		t.Errorf("with no records:\n%s", text)
	}
	// These are the keys of format 1. The two entrants have no repeat in common.
	testutil.Must(0, tally.Add(0, 0, []byte(`{"turns":7,"finished":true,"bound":2,"seed":"5"}`)))
	testutil.Must(0, tally.Add(1, blockGames, []byte(`{"turns":1320,"finished":false,"bound":1,"seed":"6","fault":{"kind":"crashed","turn":1},"culprit":2}`)))
	if m := tally.Measures(); len(m) != 2 || m[0].Mean != 7 || m[1].Mean != 1320 || strings.Contains(experimenttest.EveryFormat(t, tally.Report()), "minus") {
		t.Errorf("got %+v", m)
	}
	if tally.Add(0, 1, []byte(`{"turns":1,"fault":{},"culprit":3}`)) == nil {
		t.Error("a culprit with no seat was accepted")
	}
	if _, err := NewTeamTournament().Tally(bytes.Replace(metadata, []byte(`"version":1`), []byte(`"version":2`), 1)); err == nil || !strings.Contains(err.Error(), "newer") {
		t.Errorf("newer metadata: %v", err)
	}
}

func TestExtendingATournamentKeepsItsGames(t *testing.T) {
	for less, more := range map[string]string{
		"random --n 3 --l 5 --w 4":                       "hunter random --n 2,3 --l 6,5 --w 4",
		"random hunter --teams mixed --n 3 --boards 5x4": "random hunter --teams mixed --n 3 --boards 2x9,5x4",
		"hunter --among waiter,random --n 3 --l 5 --w 4": "random hunter --among waiter,random --n 4,3 --l 5 --w 4",
	} {
		byLabels := map[string][]string{}
		plan := testutil.Must(teamsOf(t, more+" --games 60").Plan(t.Context(), teamsRuntime()))
		for lane, records := range recordsOf(t, plan, 7) {
			byLabels[string(testutil.Must(json.Marshal(plan.Jobs().Lanes[lane].Labels)))] = records
		}
		plan = testutil.Must(teamsOf(t, less+" --games 55").Plan(t.Context(), teamsRuntime()))
		if want := recordsOf(t, plan, 55)[0]; !slices.Equal(byLabels[string(testutil.Must(json.Marshal(plan.Jobs().Lanes[0].Labels)))][:55], want) {
			t.Errorf("%s changes the games of %s", more, less)
		}
	}
}

type countedStrategy struct {
	gather.Strategy
	calls atomic.Int64
}

func (c *countedStrategy) Prepare(ctx context.Context, b gather.Board) (func() gather.Player, error) {
	c.calls.Add(1)
	return c.Strategy.Prepare(ctx, b)
}

func TestAPlanPreparesEachBoardOnceAndKeepsReplays(t *testing.T) {
	rt := teamsRuntime()
	rt.Catalog = experimenttest.FaultyCatalog()
	counted := &countedStrategy{Strategy: testutil.Must(rt.Catalog.Players.Get("flaky"))}
	rt.Catalog.Players.Add("counted", "", counted)
	plan := testutil.Must(teamsOf(t, "counted counted --n 3 --boards 4x4,9x1 --games 9").Plan(t.Context(), rt))
	if counted.calls.Load() != 0 {
		t.Error("planning prepared a player")
	}
	for lane := range plan.Jobs().Lanes {
		testutil.Must(0, plan.Play(t.Context(), experiment.Batch{Lane: lane, Count: 9, Keep: plan.Jobs().Keeps}, func(o experiment.Outcome) error {
			r, g := testutil.Must(replay.Parse(t.Context(), "kept", o.Files[keptReplay])), o.Record.(teamGame)
			if r.Result.Turns != g.Turns || r.Result.Culprit != g.Culprit || r.Seed != g.Seed {
				t.Errorf("the replay of %+v has %+v", g, r.Result)
			}
			return nil
		}))
	}
	if calls := counted.calls.Load(); calls != 2 {
		t.Errorf("two boards took %d preparations", calls)
	}
}

func TestTheWorstGamesPlayAgainByTheirCommands(t *testing.T) {
	for _, line := range []string{
		"random random handshake --n 2,3 --l 6 --w 5 --max-turns 90",
		"flaky random hunter waiter --teams mixed --n 4 --l 6 --w 5 --max-turns 500 --retire-after 2",
		"hunter handshake --among random,waiter --seats 2 --n 5 --l 6 --w 5",
	} {
		r := playTeams(t, line+" --games 60 --worst 4")
		if len(r.WorstGames) != 4*len(r.Standings) {
			t.Errorf("%s lists %d games", line, len(r.WorstGames))
		}
		for i, w := range r.WorstGames {
			g := NewGame()
			g.Players = experimenttest.ApplyFlags(t, g, strings.TrimPrefix(w.Command, "agon gather play"))
			again := testutil.Must(g.Run(t.Context(), teamsRuntime())).(*gameReport)
			if got := again.Result; got.Turns != w.Turns || got.Finished != w.Finished || (got.Fault != nil) != (w.Fault != "") || again.Board.Bound(again.Starts) != w.Bound {
				t.Errorf("%+v plays again as %+v", w, got)
			}
			if r.Settings == nil && (i%4 > 0 && w.Turns > r.WorstGames[i-1].Turns || w.Turns < int(*r.of(w.Agent).P95) && i%4 == 0) {
				t.Errorf("%+v is out of order", w)
			}
		}
	}
}

func TestStandingsAgreeWithTheirRecords(t *testing.T) {
	const line = "handshake random --n 3 --l 7 --w 5 --games 80"
	var turns [2][]float64
	var over, difference, sooner float64
	for lane, records := range recordsOf(t, testutil.Must(teamsOf(t, line).Plan(t.Context(), teamsRuntime())), 80) {
		for repeat, record := range records {
			var g teamGame
			json.Unmarshal([]byte(record), &g)
			turns[lane] = append(turns[lane], float64(g.Turns))
			if lane == 1 {
				d := turns[0][repeat] - turns[1][repeat]
				over, difference, sooner = over+float64(g.Turns-g.Bound), difference+d, sooner+min(1, max(0, -d))
			}
		}
	}
	r, sorted := playTeams(t, line), slices.Sorted(slices.Values(turns[1]))
	if p := r.of("random"); *p.Median != sorted[39] || *p.P95 != sorted[75] || *p.OverBound != over/80 {
		t.Errorf("got %v, %v and %v from %v", *p.Median, *p.P95, *p.OverBound, sorted)
	}
	if c := r.Comparison; testutil.Must(c.Difference.Float64()) != difference/80 || c.Sooner != int64(sooner) || c.Games != 80 || c.Verdict != verdictBetter {
		t.Errorf("got %+v, want a difference of %v", c, difference/80)
	}
}

func TestOverallStandingsOweNothingToOtherEntrants(t *testing.T) {
	const grid = " --n 2,4 --boards 6x5,11x1 --games 60"
	alone, want := playTeams(t, "handshake"+grid), 0.0
	for _, s := range alone.Settings {
		want += testutil.Must(s.Standings[0].Mean.Float64()) / s.Reference / 4
	}
	got := playTeams(t, "hunter handshake random"+grid).of("handshake")
	if math.Abs(testutil.Must(got.Mean.Float64())-want) > 1e-9 || *got.CI95 != *alone.Standings[0].CI95 || got.Games != 240 {
		t.Errorf("got %v in %v, want %v in %v", got.Mean, got.CI95, want, alone.Standings[0].CI95)
	}
}

func TestFaultingDoesNotBuyAGoodEffect(t *testing.T) {
	for _, retireAfter := range []string{"0", "3"} {
		r := playTeams(t, "flaky random hunter --teams mixed --n 3 --l 5 --w 5 --games 300 --retire-after "+retireAfter)
		if flaky, random, hunter := r.of("flaky"), r.of("random"), r.of("hunter"); flaky.EffectCI[0] < random.EffectCI[1] || hunter.EffectCI[1] > *random.Effect {
			t.Errorf("flaky has %v, random %v and hunter %v", flaky.EffectCI, random.EffectCI, hunter.EffectCI)
		}
	}
}

func TestTheSettingsOfTeamsSurvivePrinting(t *testing.T) {
	for line, count := range map[string]int{
		"--preset course": 47, "--preset course --teams among": 5, "--n 2,3,2 --l 4,5 --w 6,7,8": 12, "--boards 3X4,5×6 --among a:x=1,y=2,b --seats 2": 2,
	} {
		first, second := teamsOf(t, line), NewTeamTournament()
		settings := second.Settings()
		for i, s := range first.Settings() {
			if s.String() != "" {
				testutil.Must(0, settings[i].Set(s.String()))
			}
		}
		if want := testutil.Must(first.list()); len(want) != count || !slices.Equal(testutil.Must(second.list()), want) || !slices.Equal(second.Among, first.Among) {
			t.Errorf("%s: got %+v, want %+v", line, second.SettingGrid, first.SettingGrid)
		}
	}
	for list, want := range map[string][]string{
		"a:x=1,y=2, b,exec:c d": {"a:x=1,y=2", "b", "exec:c d"}, "smith,j; b": {"smith,j", "b"}, "exec:c d,e;": {"exec:c d,e"},
	} {
		if got := testutil.Must(parseTeammates(list)); !slices.Equal(got, want) || !slices.Equal(testutil.Must(parseTeammates(formatTeammates(got))), want) {
			t.Errorf("%s: got %q, printed as %s", list, got, formatTeammates(got))
		}
	}
}

func TestWhatAReportOnTeamsSays(t *testing.T) {
	const mixed = " --teams mixed --l 4 --w 4 --worst 0"
	for _, c := range []struct{ line, has, lacks string }{
		{"hunter random --n 2,3 --l 4 --w 4 --games 3", `(?s)Turns for 3 players.*The worst games.*\nOverall`, "no rank"},
		{"hunter --teams mixed --n 3 --l 4 --w 4 --games 1", `agon gather play hunter --n 3 `, "An effect"},
		{"hunter random --teams mixed --n 3 --l 6 --w 6 --worst 1", `1  hunter .* -\d+\.\d\d  -\d+\.\d\d to -\d(?s:.*)command\n(.*agon gather play \w+( \w+ \w+)? --n 3 --l 6 --w 6 --seed \d+\n){2}\{`, "minus"},
		{"hunter random --teams single --l 6 --w 6 --games 50", `\nhunter is better than random\.\n`, "luck"},
		{"hunter random --teams single --n 2,3 --boards 4x4,9x1 --games 5", `verdict,.*(\nhunter,random,.*,too-few-games,.*){5}\n$`, "is better than"},
		{"hunter random --teams mixed --n 1 --games 1", `(?s)\n +- +\w+ +- .*"rank":null,"mean":null.*"warnings": .*no rank.*under 10 games`, "no effect is"},
		{"random hunter --n 2 --games 70" + mixed, "An effect is", "warnings"},
	} {
		e := teamsOf(t, c.line)
		e.paired = strings.Contains(c.line, "--teams single")
		if text := experimenttest.EveryFormat(t, testutil.Must(e.Run(t.Context(), teamsRuntime()))); !regexp.MustCompile(c.has).MatchString(text) || strings.Contains(text, c.lacks) {
			t.Errorf("%s: want %q and not %q in\n%s", c.line, c.has, c.lacks, text)
		}
	}
}

func TestGatherRefusesBadSettings(t *testing.T) {
	const ten = "1,2,3,4,5,6,7,8,9,10"
	for line, want := range map[string]string{
		"tournament --boards 4x4 --w 3":                            "--w: --boards already",
		"tournament --boards 44":                                   "as in 15x22",
		"tournament --n 2,,3":                                      "whole number",
		"tournament --among ,":                                     "a name is missing",
		"tournament --among random --teams mixed":                  "--among: .*--teams among",
		"tournament --among random --n 2 --seats 3":                "--seats: 3 is more",
		"tournament --among randm":                                 `--among.*did you mean "random"`,
		"tournament --n 11," + ten + " --l " + ten + " --w " + ten: "limit of 1000",
		"compare hunter random --teams mixed":                      "single or among",
		"play random --start 0,0;20,1":                             "--start",
		"play random --start 0,0,1,1":                              "semicolons",
		"play random hunter waiter --n 2":                          "--n: 3 players",
		"play random --n 100000":                                   "limit of 1024",
		"play random --l 10000 --w 10000":                          "limit",
		"replay missing.replay":                                    "missing.replay: cannot read",
		"play huntr":                                               `did you mean "hunter"`,
	} {
		words := strings.Fields(line)
		flags := slices.IndexFunc(append(words, "--"), func(word string) bool { return strings.HasPrefix(word, "--") })
		game, teams, pair := NewGame(), NewTeamTournament(), NewTeamComparison()
		game.Players, pair.Players = words[1:flags], words[1:flags]
		e := map[string]experiment.Experiment{"play": game, "tournament": teams, "compare": pair, "replay": &Replaying{words[1]}}[words[0]]
		var err error
		for flag := range slices.Chunk(words[flags:], 2) {
			err = cmp.Or(err, setting.Pick(e.Settings(), flag[0][2:])[0].Set(flag[1]))
		}
		if err == nil {
			_, err = e.Run(t.Context(), teamsRuntime())
		}
		if !input.IsBad(err) || !regexp.MustCompile(want).MatchString(err.Error()) {
			t.Errorf("%s: got %v, want bad input with %q", line, err, want)
		}
	}
}
