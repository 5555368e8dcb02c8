package family

import (
	"slices"
	"testing"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/tournament"
)

// A class writes experiment files for a family's first command, from the names that its competition gives.
func TestEveryCompetitionFitsItsTournament(t *testing.T) {
	for _, format := range Formats() {
		f, _ := Find(format.Terms().Family)
		c := format.NewCompetition()
		terms := c.Terms()
		if !f.Commands[0].IsTournament() || len(terms.Required) == 0 || min(terms.CheckRepeats, terms.PracticeRepeats, terms.FinalRepeats) < 1 {
			t.Errorf("%s starts with the command %s, and has the terms %+v", f.Name, f.Commands[0].Name, terms)
		}
		if games, entrants := c.Builtins(catalog.Builtin()); entrants == nil || (games != nil) != format.Terms().TakesGame {
			t.Errorf("%s lists the wrong built-ins", f.Name)
		}
		if len(setting.Pick(c.ClassSettings(), terms.Live...)) != len(terms.Live) {
			t.Errorf("%s lets a live round change a setting that it lacks", f.Name)
		}
		names := []string{"names", "fresh"}
		for _, s := range c.ClassSettings() {
			names = append(names, s.Name)
		}
		if len(setting.Pick(c.Settings(), names...)) != len(names) {
			t.Errorf("the tournament of %s lacks one of %q", f.Name, names)
		}
		for _, required := range terms.Required {
			if required[0] != "game" && !slices.Contains(names, required[0]) {
				t.Errorf("%s requires %s, which is no setting", f.Name, required[0])
			}
		}
	}
}

func TestACheckOfGatherIsShort(t *testing.T) {
	f, _ := Find("gather")
	for maxTurns, want := range map[string]string{"5000": "300", "20": "20"} {
		c := f.Tournament.NewCompetition()
		for name, text := range map[string]string{"boards": "40x2", "max-turns": maxTurns} {
			if err := setting.Pick(c.ClassSettings(), name)[0].Set(text); err != nil {
				t.Fatal(err)
			}
		}
		round := tournament.ClassRound{Kind: tournament.CheckRound, Settings: map[string]string{}, Students: 1, House: []string{"hunter"}}
		if err := c.Arrange(&round); err != nil || round.Settings["max-turns"] != want || round.House != nil {
			t.Errorf("got %+v and %v", round, err)
		}
	}
}
