package spatial

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/experiment/experimenttest"
	repeatedfamily "github.com/agon/agon/internal/family/repeated"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/testutil"
)

// spatialModels are small, and between them use every kind of game, place and rule.
var spatialModels = []string{
	"--size 17x11 --b 1.5 --ties random --steps 30 --burn-in 4 --measure all --every 4",
	"--size 9 --b 2.5 --p 0.5 --steps 30 --burn-in 20",
	"--size 12 --game rock-paper-scissors --neighbors hex --update async --rule fermi --mutation 0.01 --steps 30 --measure changes,clusters",
	"--graph small-world:nodes=60 --game public-goods --r 4 --rule proportional --steps 30 --measure payoff",
	"--size 10 --agents tit-for-tat,gradual,random --rounds 10 --samples 5 --rule death-birth --steps 30",
}

// runLattice returns the report in every format, and the files by extension.
func runLattice(ctx context.Context, t *testing.T, rt experiment.Runtime, line string, extensions ...string) (map[string]string, error) {
	for _, ext := range extensions {
		rt.Exports = append(rt.Exports, experiment.Export{Path: "out" + ext, Extension: ext, Writer: new(bytes.Buffer)})
	}
	r, err := experimenttest.WithFlags(t, NewLattice(), line).Run(ctx, rt)
	if err != nil {
		return nil, err
	}
	all := map[string]string{"report": experimenttest.EveryFormat(t, r)}
	for _, out := range rt.Exports {
		all[out.Extension] = out.Writer.(*bytes.Buffer).String()
	}
	return all, nil
}

type spatialResult struct {
	Seed        string
	Cooperators float64
	Mean        float64 `json:"mean_cooperation"`
	Variance    float64 `json:"cooperation_variance"`
	AbsorbedAt  *int64  `json:"absorbed_at"`
	Relative    float64 `json:"relative_fixation"`
	CI95        [2]float64
	Intervals   map[string][2]float64
	Runs        []spatialResult
	Pairings    []repeatedfamily.Pairing
}

func resultOf(t *testing.T, e experiment.Experiment, line string) (r spatialResult) {
	if err := json.Unmarshal(testutil.Must(report.Marshal(testutil.Must(experimenttest.WithFlags(t, e, line).Run(t.Context(), experimenttest.Runtime(2))).JSON())), &r); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestSpatialPlansGiveWhatRunsDo(t *testing.T) {
	check := func(build func() experiment.Planner, line string) {
		want := experimenttest.EveryFormat(t, testutil.Must(experimenttest.WithFlags(t, build(), line).Run(t.Context(), experimenttest.Runtime(3))))
		// A worker is sent every setting as text.
		first, second := build(), build()
		sent, received := first.Settings(), second.Settings()
		for words := strings.Fields("--seed 1 " + line); len(words) > 0; words = words[2:] {
			setting.Pick(sent, strings.TrimPrefix(words[0], "--"))[0].Set(words[1])
		}
		for i, s := range sent {
			if text := s.String(); text != "" && received[i].Set(text) != nil {
				t.Fatalf("--%s %s cannot be read back", s.Name, text)
			}
		}
		plan := testutil.Must(second.Plan(t.Context(), experimenttest.Runtime(1)))
		tally := testutil.Must(build().Tally(testutil.Must(json.Marshal(plan.Jobs().Metadata))))
		experimenttest.EveryFormat(t, tally.Report())
		if tally.Measures() != nil {
			t.Errorf("%s: an empty tally has measures", line)
		}
		for repeat := range plan.Jobs().Repeats {
			if err := plan.Play(t.Context(), experiment.Batch{First: repeat, Count: 1, Threads: 1}, func(o experiment.Outcome) error {
				return tally.Add(0, o.Repeat, testutil.Must(json.Marshal(o.Record)))
			}); err != nil {
				t.Fatal(err)
			}
		}
		if got := experimenttest.EveryFormat(t, tally.Report()); got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", line, got, want)
		}
		for _, m := range tally.Measures() {
			if !(m.Low <= m.Mean && m.Mean <= m.High) {
				t.Errorf("%s: %+v", line, m)
			}
		}
	}
	for i, line := range spatialModels {
		check(func() experiment.Planner { return NewLattice() }, fmt.Sprint(line, " --repeats ", 1+i%3))
	}
	check(func() experiment.Planner { return NewFixation() }, "--graph regular:nodes=8,degree=3 --agents tit-for-tat,defector --trials 2100")
}

func TestFiguresFollowFromTheSeries(t *testing.T) {
	for _, line := range []string{"--size 20", "--size 9 --b 2.5 --p 0.3", "--size 20 --b 1.1 --p 0.02"} {
		line += " --steps 40 --burn-in 1"
		watched := testutil.Must(runLattice(t.Context(), t, experimenttest.Runtime(1), line+" --measure changes", ".csv"))
		rows := testutil.Must(csv.NewReader(strings.NewReader(watched[".csv"])).ReadAll())[1:]
		var sum, squares float64
		lastChange := 0
		for step, row := range rows {
			if x := testutil.Must(strconv.ParseFloat(row[3], 64)); step > 1 {
				sum, squares = sum+x/39, squares+x*x/39
			}
			if row[4] != "0" {
				lastChange = step
			}
		}
		// This run is not watched, so it stops once it is absorbed.
		r := resultOf(t, NewLattice(), line)
		if math.Abs(r.Mean-sum) > 1e-12 || math.Abs(r.Variance-squares+sum*sum) > 1e-12 {
			t.Errorf("%s: mean %v and variance %v, want %v and %v", line, r.Mean, r.Variance, sum, squares-sum*sum)
		}
		if (r.AbsorbedAt == nil) != (lastChange == 40) || r.AbsorbedAt != nil && *r.AbsorbedAt != int64(lastChange) {
			t.Errorf("%s: absorbed at %v, but the last change is at %d", line, r.AbsorbedAt, lastChange)
		}
	}
}

func TestEachRepeatIsARunOfItsOwn(t *testing.T) {
	const line = "--graph scale-free:nodes=50 --agents random,grudger --rounds 5 --rule fermi --steps 5"
	all := resultOf(t, NewLattice(), line+" --repeats 3")
	var sum, squares float64
	for _, run := range all.Runs {
		if alone := resultOf(t, NewLattice(), line+" --seed "+run.Seed); alone.Mean != run.Mean {
			t.Errorf("seed %s gives %v alone, and %v as a repeat", run.Seed, alone.Mean, run.Mean)
		}
		sum, squares = sum+run.Mean, squares+run.Mean*run.Mean
	}
	const student = 4.3027
	margin := student * math.Sqrt((squares-sum*sum/3)/2/3)
	if all.Runs[0].Seed != "1" || margin == 0 || math.Abs(all.Mean-sum/3) > 1e-12 || math.Abs(all.CI95[1]-min(1, all.Mean+margin)) > 1e-9 {
		t.Errorf("got %+v, want a margin of %v", all, margin)
	}
}

func TestOnlyTiesFirstDrift(t *testing.T) {
	for _, ties := range []string{"first", "stay", "random"} {
		r := resultOf(t, NewLattice(), "--size 40 --b 1.5 --steps 40 --repeats 8 --measure drift --ties "+ties)
		x, y := r.Intervals["mean_drift_x"], r.Intervals["mean_drift_y"]
		if ties == "first" && (x[0] <= 0 || y[0] <= 0) || ties != "first" && (x[0] > 0 || x[1] < 0 || y[0] > 0 || y[1] < 0) {
			t.Errorf("ties %s: drift %v right and %v down", ties, x, y)
		}
	}
}

func TestPairings(t *testing.T) {
	find := func(line, agent, opponent string) repeatedfamily.Pairing {
		all := resultOf(t, NewLattice(), "--size 2 --steps 0 --samples 200 --agents tit-for-tat,gradual,defector,random "+line).Pairings
		return all[slices.IndexFunc(all, func(p repeatedfamily.Pairing) bool { return p.Agent == agent && p.Opponent == opponent })]
	}
	for _, c := range []struct{ line, agent, opponent, method, want string }{
		{"--rounds 3", "tit-for-tat", "defector", repeatedfamily.ExactPairing, "2/3"},
		{"--rounds 3", "defector", "tit-for-tat", repeatedfamily.ExactPairing, "7/3"},
		{"--rounds 3", "gradual", "tit-for-tat", repeatedfamily.ExactPairing, "3"},
		{"--rounds 3", "tit-for-tat", "random", repeatedfamily.ComputedPairing, "2"},
		{"--rounds 3 --noise 0.1", "defector", "defector", repeatedfamily.ComputedPairing, "1.29"},
		{"--rounds 1", "gradual", "random", repeatedfamily.SampledPairing, "1.5"},
	} {
		p, want := find(c.line, c.agent, c.opponent), testutil.Must(num.Parse(c.want))
		if x := num.Float(want); p.Method != c.method || p.CI95 == nil && p.Fraction.Cmp(want) != 0 || p.CI95 != nil && (x < p.CI95[0] || x > p.CI95[1]) {
			t.Errorf("%+v: got %+v", c, p)
		}
	}
}

// Package spatial tests the classic rows, and bench/literature.py has them all.
func TestCheapRowsOfTheLiterature(t *testing.T) {
	for _, c := range []struct {
		line            string
		want, tolerance float64
	}{
		{"--size 200 --b 1.62 --self false", 0.299, 0.003},
		{"--size 200 --b 1.8 --neighbors von-neumann", 0.373, 0.003},
		{"--init kaleidoscope --edges fixed --update async --repeats 1", 0, 0},
	} {
		if r := resultOf(t, NewLattice(), "--steps 1300 --burn-in 300 --repeats 4 "+c.line); math.Abs(r.Mean-c.want) > c.tolerance {
			t.Errorf("%s: got %v, want %v", c.line, r.Mean, c.want)
		}
	}
	if r := resultOf(t, NewFixation(), "--game donation --b 2 --neighbors von-neumann --trials 20000"); math.Abs(r.Relative-0.31) > 0.06 {
		t.Errorf("N times the fixation probability is %v", r.Relative)
	}
}

func TestContradictionsSayWhy(t *testing.T) {
	for line, want := range map[string]string{
		"--payoffs 1,0,2,0 --game ipd":                            "--payoffs: it is a game of its own",
		"--game public-goods":                                     "such as --r 4.5",
		"--game snowdrft --r 1":                                   `did you mean "snowdrift"`,
		"--game snowdrift:r=1":                                    "takes no parameters",
		"--game matching-pennies":                                 "not symmetric",
		"--game donation --agents random,gradual":                 "--agents: donation is played once",
		"--agents gradual":                                        "2 to 256 agents",
		"--graph ring --size 9":                                   "--size: a graph has nodes",
		"--graph ring --neighbors hex":                            "--neighbors: a graph's own edges",
		"--graph ring --measure drift":                            "no directions",
		"--graph ring --init tumbler":                             "a graph needs one row",
		"--graph ring:degree=3":                                   "--graph: a ring graph has an even degree",
		"--graph regular:seed=x":                                  "--graph:",
		"--rule fermy --ties stay":                                `did you mean "fermi"`,
		"--rule fermi:temperature=1 --temperature 2":              "given twice",
		"--rule birth-death --update sync":                        "no sync form",
		"--game rock-paper-scissors --shares 1,1":                 "one each for rock, paper and scissors",
		"--size 20000 --update async":                             "--size: a lattice of 20000 x 20000 is past the limit",
		"--size 20000 --mutation 0.1":                             "--size: a lattice of 20000 x 20000 is past the limit",
		"--graph ring:nodes=2e8,degree=2":                         "134217728",
		"--size 9000 --agents " + strings.Repeat("defector,", 11): "could not be read back",
		"--steps 1e7 --repeats 2":                                 "--every 3",
	} {
		if _, err := runLattice(t.Context(), t, experimenttest.Runtime(1), line, ".csv", ".txt"); !input.IsBad(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", line, err, want)
		}
	}
}
