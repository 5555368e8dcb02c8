package family

import (
	"slices"
	"strings"
	"testing"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/experiment"
	gatherfamily "github.com/agon/agon/internal/family/gather"
	repeatedfamily "github.com/agon/agon/internal/family/repeated"
	spatialfamily "github.com/agon/agon/internal/family/spatial"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/internal/tournament"
)

// The compiler cannot see a field that a new family leaves out, or a setting's name that it misspells.
func TestEveryFamilyIsComplete(t *testing.T) {
	for _, f := range All() {
		if f.Builtins == nil || f.Legend.Subject == "" || len(f.Commands) == 0 || (f.Legend.Labels == nil) != (f.Legend.Describe == nil) {
			t.Errorf("%s lacks a field", f.Name)
		}
		if f.Commands[0].IsTournament() != (f.Tournament != nil) {
			t.Errorf("%s must have a format if its first command is a tournament, and only then", f.Name)
		}
		if f.Tournament != nil && f.Tournament.Terms().Family != f.Name {
			t.Errorf("the format of %s is for %s", f.Name, f.Tournament.Terms().Family)
		}
		for _, c := range f.Commands {
			checkCommand(t, c)
			for _, s := range c.New(experiment.Arguments{}).Settings() {
				// An experiment file refuses a checkpoint's path.
				if strings.Contains(s.Help+s.Kind, "file") && s.Name != "checkpoint" && !slices.Contains(f.FileSettings, s.Name) {
					t.Errorf("--%s of %s %s seems to name a file; list it in FileSettings", s.Name, f.Name, c.Name)
				}
			}
		}
	}
}

func checkCommand(t *testing.T, c experiment.Command) {
	e := c.New(experiment.Arguments{Game: "the game", Entrants: []string{"an entrant"}})
	if slices.Contains(e.Arguments(), "the game") != c.TakesGame || slices.Contains(e.Arguments(), "an entrant") != (c.Entrants != "") {
		t.Errorf("%s %s has the arguments %q", c.Family, c.Name, e.Arguments())
	}
	if _, plans := e.(experiment.Planner); c.Repeats != "" && !plans {
		t.Errorf("%s %s has repeats, but no plan", c.Family, c.Name)
	}
	for _, name := range []string{c.Repeats, c.Length} {
		if name != "" && !slices.ContainsFunc(e.Settings(), func(s *setting.Setting) bool { return s.Name == name }) {
			t.Errorf("%s %s has no setting %s", c.Family, c.Name, name)
		}
	}
}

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
			testutil.Must(0, setting.Pick(c.ClassSettings(), name)[0].Set(text))
		}
		round := tournament.ClassRound{Kind: tournament.CheckRound, Settings: map[string]string{}, Students: 1, House: []string{"hunter"}}
		if err := c.Arrange(&round); err != nil || round.Settings["max-turns"] != want || round.House != nil {
			t.Errorf("got %+v and %v", round, err)
		}
	}
}

func FuzzSettings(f *testing.F) {
	for _, seed := range []string{"60", "1000 x 37", "0,0;3,4", "exponential-weights:rate=2,feedback=own"} {
		f.Add(seed)
	}
	c := catalog.Builtin()
	f.Fuzz(func(t *testing.T, text string) {
		if s, err := c.Agents.Get(text); (s == nil) == (err == nil) {
			t.Fatalf("got %v, %v", s, err)
		}
		for _, e := range []experiment.Experiment{spatialfamily.NewLattice(), gatherfamily.NewGame(), repeatedfamily.NewRoundRobin()} {
			for _, s := range e.Settings() {
				if s.Set(text) != nil {
					continue
				}
				if shown := s.String(); s.Set(shown) != nil || s.String() != shown {
					t.Fatalf("--%s %q does not survive printing", s.Name, text)
				}
			}
		}
	})
}
