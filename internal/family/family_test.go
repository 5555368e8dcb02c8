package family

import (
	"slices"
	"testing"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/setting"
)

// The compiler cannot see a field that a new family leaves out, or a setting's name that it misspells.
func TestEveryFamilyIsComplete(t *testing.T) {
	for _, f := range All() {
		if f.Builtins == nil || f.Legend.Subject == "" || len(f.Commands) == 0 || (f.Legend.Labels == nil) != (f.Legend.Describe == nil) {
			t.Errorf("%s lacks a field", f.Name)
		}
		if slices.ContainsFunc(f.Commands, experiment.Command.IsTournament) != (f.Tournament != nil) {
			t.Errorf("%s must have a format if it has a tournament, and only then", f.Name)
		}
		if f.Tournament != nil && f.Tournament.Terms().Family != f.Name {
			t.Errorf("the format of %s is for %s", f.Name, f.Tournament.Terms().Family)
		}
		for _, c := range f.Commands {
			checkCommand(t, c)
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
