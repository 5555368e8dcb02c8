package runner

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/internal/tournament"
)

func TestRecountFindsAnyChangeToATable(t *testing.T) {
	s := newTestClass(t)
	folder := s.frozen(bosRules(classfile.Final, 3, "punitive"))
	table, _ := s.played(Round{Folder: folder, Entrants: s.machines(3)})
	for name, c := range map[string]struct {
		change func(*Table)
		wrong  int
	}{
		"nothing":      {func(*Table) {}, 0},
		"an unfit one": {func(t *Table) { t.Standings = append(t.Standings, Standing{Entrant: "entrant-9-v1"}) }, 0},
		"a score":      {func(t *Table) { t.Standings[0].Score = new(7.0) }, 1},
		"an interval":  {func(t *Table) { t.Standings[0].CI95 = &[2]float64{0, 7} }, 1},
		"an interval by another method": {func(t *Table) {
			t.IntervalMethod, t.Standings[0].CI95, t.Standings[0].Ranks = 0, &[2]float64{0, 7}, [2]int{1, 9}
		}, 0},
		"a rank beside such intervals": {func(t *Table) { t.IntervalMethod, t.Standings[0].Rank = 0, 9 }, 1},
		"missed games":                 {func(t *Table) { t.Standings[0].Missed++ }, 1},
		"one left out":                 {func(t *Table) { t.Standings = t.Standings[1:] }, 1},
		"one put twice":                {func(t *Table) { t.Standings = append(t.Standings, t.Standings[0]) }, 1},
		"the measure":                  {func(t *Table) { t.Measure = "wins" }, 4},
	} {
		changed := table
		changed.Standings = slices.Clone(table.Standings)
		c.change(&changed)
		if wrong, err := s.Recount(t.Context(), folder, changed); err != nil || len(wrong) != c.wrong {
			t.Errorf("%s: %v, %v", name, wrong, err)
		}
	}
}

func TestOnlyATrialFallsBackOnTheTeamsScores(t *testing.T) {
	s := newTestClass(t)
	entrants := s.builtins("hunter", "sweeper")
	table, _ := s.played(Round{Folder: s.frozen(gatherRules(classfile.Trial, "mixed", 1, "random")), Entrants: entrants})
	if table.Measure != "turns a game, in multiples of the all-knowing bound" || len(table.Notes) == 0 {
		t.Errorf("%+v", table)
	}
	_, err := s.Play(t.Context(), Round{Folder: s.frozen(gatherRules(classfile.Final, "mixed", 1, "random")), Entrants: entrants})
	if !strings.Contains(fmt.Sprint(err), "never graded on the teams") {
		t.Error(err)
	}
}

func TestRanksAreThoseThatTheIntervalsAllow(t *testing.T) {
	type ranked struct {
		name              string
		rank, best, worst int
	}
	want := []ranked{{"house", 0, 0, 0}, {"clear", 1, 1, 1}, {"high", 2, 2, 3}, {"middle", 3, 2, 4}, {"low", 4, 3, 4}, {"twin", 5, 5, 6}, {"other twin", 5, 5, 6}, {"none", 0, 0, 0}}
	for _, sign := range []float64{1, -1} {
		scored := func(name string, mean, margin float64) tournament.Standing {
			return tournament.Standing{Name: name, Score: new(sign * mean), CI95: &[2]float64{sign*mean - margin, sign*mean + margin}}
		}
		table := Table{LowerIsBetter: sign < 0}
		table.fill(tournament.Standings{Entrants: []tournament.Standing{
			{Name: "none"}, scored("twin", 1, 0), scored("low", 4, 0.6), scored("high", 6, 0.6), scored("middle", 5, 0.6),
			scored("other twin", 1, 0), scored("clear", 9, 1), scored("house", 10, 9),
		}}, 7)
		var got []ranked
		for _, s := range table.Standings {
			got = append(got, ranked{s.Entrant, s.Rank, s.Ranks[0], s.Ranks[1]})
		}
		if !slices.Equal(got, want) {
			t.Errorf("with the sign %v: got %v", sign, got)
		}
	}
}

type reportedRow struct {
	Agent    string
	Mean     float64
	CI95     [2]float64
	Effect   float64
	EffectCI [2]float64 `json:"effect_ci95"`
}

// reported returns the standings of agon results.
func reported(t *testing.T, folder string) []reportedRow {
	results := testutil.Must(sweep.OpenResults(t.Context(), filepath.Join(folder, databaseFile)))
	defer results.Close()
	var text bytes.Buffer
	var all struct{ Standings []reportedRow }
	err := results.Points(t.Context(), func(p *sweep.PointResult) error { return report.Write(t.Context(), &text, p.Report(), report.JSON) })
	if err := errors.Join(err, json.Unmarshal(text.Bytes(), &all)); err != nil {
		t.Fatal(err)
	}
	return all.Standings
}

func TestStandingsAreThoseOfResults(t *testing.T) {
	s := newTestClass(t)
	players := s.builtins("random", "handshake", "hunter")
	for _, c := range []struct {
		rules    classfile.Rules
		entrants []Entrant
		measure  string
		games    int64
	}{
		{bosRules(classfile.Final, 3, "follower", "exponential-weights:rate=1,feedback=all"), s.machines(3), "payoff a round", 5 * 5 * 3},
		{gatherRules(classfile.Practice, "single", 5, "random"), players, "turns a game, in multiples of the all-knowing bound", 2 * 4 * 5},
		{gatherRules(classfile.Trial, "mixed", 12, "random"), players, "own effect on a team's turns, in multiples of the all-knowing bound", 2 * 4 * 12},
	} {
		folder := s.frozen(c.rules)
		table, _ := s.played(Round{Folder: folder, Entrants: c.entrants})
		rows := reported(t, folder)
		if table.Measure != c.measure || table.Games != c.games || table.Done != c.games || len(table.Standings) != len(rows) {
			t.Errorf("%s: got %+v", c.measure, table)
		}
		for _, want := range rows {
			if c.rules.PerEntrant {
				want.Mean, want.CI95 = want.Effect, want.EffectCI
			}
			got := standingOf(table, want.Agent)
			if *got.Score != want.Mean || *got.CI95 != want.CI95 || got.Missed != 0 || got.House != (got.Rank == 0) || got.House == strings.HasPrefix(got.Entrant, "entrant-") {
				t.Errorf("%s: got %+v with %v in %v, want %+v", c.measure, got, *got.Score, *got.CI95, want)
			}
		}
	}
}
