package runner

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/agon/agon/internal/classroom/classfile"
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
