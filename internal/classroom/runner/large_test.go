package runner

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
)

func (s *testClass) mustVerify(folder string, table Table) {
	s.t.Helper()
	audit, err := s.Verify(s.t.Context(), folder)
	wrong, recountErr := s.Recount(s.t.Context(), folder, table)
	if err != nil || recountErr != nil || audit.Wrong > 0 || audit.Games != table.Games || wrong != nil {
		s.t.Errorf("verifying gave %+v and %v, and recounting %v and %v", audit, err, wrong, recountErr)
	}
}

func TestRulingsInASampledRound(t *testing.T) {
	const students = classfile.FullClass + 2
	s, rules := newTestClass(t), bosRules(classfile.Final, 1, "follower")
	rules.Opponents = 4
	all := s.builtins(slices.Repeat([]string{"random"}, students)...)
	round := Round{Folder: s.frozen(rules), Entrants: all, Size: students}
	balanced := func(table Table) {
		t.Helper()
		for _, line := range table.Standings {
			if !line.House && (line.Games != 2*4+2+1 || line.Rank == 0) {
				t.Fatalf("got %+v", line)
			}
		}
		s.mustVerify(round.Folder, table)
	}
	first, _ := s.played(round)
	balanced(first)
	if _, total, err := s.Games(t.Context(), round.Folder, all[5].Name, Query{Count: 50}); total != 11 || err != nil {
		t.Errorf("a student has %d games: %v", total, err)
	}

	// Each one that leaves makes two new pairs across its place, also as the class shrinks to a full one's size.
	round.Entrants = all[2:]
	without, played := s.played(round)
	balanced(without)
	if played == 0 || played > 2*2*2 {
		t.Errorf("disqualifying two played %d games", played)
	}
	round.Entrants, round.Redo = all, []string{all[5].Name}
	if again, played := s.played(round); played != 11 || !reflect.DeepEqual(again, first) {
		t.Errorf("reinstating and rejudging played %d games, or changed the standings", played)
	}
}

func TestARoundTooLargeForItsFrozenRulesSaysWhatToDo(t *testing.T) {
	s := newTestClass(t)
	round := Round{Folder: s.frozen(bosRules(classfile.Final, 2, "follower")), Entrants: s.builtins(slices.Repeat([]string{"random"}, 1000)...)}
	if _, err := s.Play(t.Context(), round); err == nil || !strings.Contains(err.Error(), "start another with agon class round --final") {
		t.Error(err)
	}
}

func TestAVeryLargeClassHasOwnEffects(t *testing.T) {
	testutil.Long(t)
	s, rules := newTestClass(t), gatherRules(classfile.Final, "mixed", 10, "random")
	rules.Settings["boards"], rules.Settings["max-turns"] = "3x3", "20"
	round := Round{Folder: s.frozen(rules), Entrants: s.builtins(slices.Repeat([]string{"random"}, 5000)...)}
	table, _ := s.played(round)
	// All are the same player, so every true effect is 0.
	held := 0
	for _, line := range table.Standings {
		if line.CI95 != nil && line.CI95[0] <= 0 && line.CI95[1] >= 0 {
			held++
		}
	}
	if table.Measure != "own effect on a team's turns" || held < 4700 {
		t.Errorf("the measure is %s, and %d intervals hold", table.Measure, held)
	}
	s.mustVerify(round.Folder, table)
}

func TestWhatCannotBePlayedFailsItsDryRun(t *testing.T) {
	s := newTestClass(t)
	crowd := s.builtins(slices.Repeat([]string{"random"}, 2000)...)
	program := []Entrant{{"entrant-1-v1", s.put("agents/1/agent.py", "import agon\n")}}

	everyone := bosRules(classfile.Final, 2)
	everyone.Opponents = 2000
	settings := gatherRules(classfile.Final, "single", 2)
	settings.Settings["n"], settings.Settings["boards"] = "2,3,4,5,6,7,8,9", "5x5,6x6,7x7,8x8,9x9,10x10,11x11"
	hungry := bosRules(classfile.Final, 2)
	hungry.Settings["memory-budget"] = "300M"
	otherGame := bosRules(classfile.Final, 2, "random")
	otherGame.Game = "ipd"
	for _, c := range []struct {
		rules    classfile.Rules
		entrants []Entrant
		want     string
	}{
		{everyone, crowd, "use fewer opponents (in class.yaml)"},
		{settings, crowd, "2000 entrants in 56 settings are past the limit"},
		{hungry, program, "lower agent-memory or raise memory-budget to 512M"},
		{otherGame, s.machines(2), "no accepted agent can play"},
		{gatherRules(classfile.Final, "mixed", 2, "random"), crowd[:1], "add house agents or raise the final's games"},
	} {
		err := s.DryRun(t.Context(), Round{Entrants: c.entrants}, c.rules, random.NewSeed(1), nil)
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), experimentFile) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
	if err := s.DryRun(t.Context(), Round{Entrants: crowd[:3]}, gatherRules(classfile.Final, "mixed", 20, "random"), random.NewSeed(1), nil); err != nil {
		t.Error(err)
	}
}

func TestALargeClassHasOwnEffects(t *testing.T) {
	testutil.Long(t)
	s, rules := newTestClass(t), gatherRules(classfile.Final, "mixed", 10, "random")
	rules.Settings["boards"] = "6x6"
	table, _ := s.played(Round{Folder: s.frozen(rules), Entrants: s.builtins(slices.Repeat([]string{"random"}, 200)...)})
	if last := table.Standings[200]; table.Measure != "own effect on a team's turns" || last.Score == nil || *last.Score <= 0 {
		t.Errorf("the measure is %s, and the last is %+v", table.Measure, last)
	}
}
