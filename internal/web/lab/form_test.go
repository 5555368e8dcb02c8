package lab

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/agon/agon/internal/family"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/web/guard"

	spatialfamily "github.com/agon/agon/internal/family/spatial"
)

// newLab lays out the same files twice, and loads one set.
func newLab(t *testing.T) *Lab {
	t.Chdir(t.TempDir())
	library := NewLibrary(catalog.Builtin())
	for _, file := range [][2]string{
		{"game.yaml", "actions: [C, D]\npayoffs:\n  C: [[3, 3], [0, 5]]\n  D: [[5, 0], [1, 1]]\n"},
		{"machine.yaml", "name: random\nstart: only\nstates:\n  only: {play: D, next: only}\n"},
		{"cells.txt", "CCC\nCDC\nCCC\n"},
	} {
		for _, prefix := range []string{"my-", "secret-"} {
			if err := os.WriteFile(prefix+file[0], []byte(file[1]), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if err := library.Load("my-" + file[0]); err != nil {
			t.Fatal(err)
		}
	}
	return New(library)
}

func TestOnlyTheLibraryCanBeNamed(t *testing.T) {
	l := newLab(t)
	names := []string{
		"secret-game.yaml", "secret-machine.yaml", "secret-cells.txt", "./my-cells.txt", "my-game.yaml", ".", "*",
		"exec:true", "stdio:x", "random:*", "random,secret-machine.yaml", "random:p=1;exec:true",
	}
	for _, name := range names {
		f := l.Form()
		_, game := f.Game("game", name)
		_, agent := f.Agents("agents", name)
		_, player := f.Players("players", name)
		if game == nil || agent == nil || player == nil {
			t.Errorf("%q: got %v, %v and %v", name, game, agent, player)
		}
		// Even if a page allowed every setting, only those that are matched against words in memory may take such text.
		var commands []experiment.Command
		for _, f := range family.All() {
			commands = append(commands, f.Commands...)
		}
		for _, kind := range commands {
			settings := kind.New(experiment.Arguments{}).Settings()
			for _, s := range settings {
				if f.Set(settings, Values{s.Name: name}, s.Name) == nil && !slices.Contains([]string{"rule", "mutant", "resident"}, s.Name) {
					t.Errorf("%s %s took --%s %q", kind.Family, kind.Name, s.Name, name)
				}
			}
		}
	}
	err := l.Form().Set(spatialfamily.NewLattice().Settings(), Values{"b": "1.5"}, "size")
	if err == nil || guard.ProblemOf(err).Field != "b" {
		t.Errorf("a setting that is not allowed got %v", err)
	}
}

func TestCommandsNameTheFiles(t *testing.T) {
	f, run := newLab(t).Form(), spatialfamily.NewLattice()
	values := Values{"game": "MY-GAME", "agents": "random, random-2", "init": "my-cells", "steps": "1", "seed": " "}
	if err := f.Set(run.Settings(), values, "game", "agents", "init", "steps", "seed"); err != nil {
		t.Fatal(err)
	}
	if _, err := run.Run(t.Context(), f.Runtime()); err != nil {
		t.Fatal(err)
	}
	command := strings.NewReplacer("'", "", `"`, "").Replace(f.Command("agon spatial run"))
	for _, part := range []string{"--game my-game.yaml", "--agents random,my-machine.yaml", "--init my-cells.txt", fmt.Sprint("--seed ", run.Seed)} {
		if !strings.Contains(command, part) {
			t.Errorf("%s lacks %s", command, part)
		}
	}
}

func TestAFormKeepsWhatItAdds(t *testing.T) {
	l := newLab(t)
	g, _ := l.Library.Catalog.Games.Get("ipd")
	name := l.Form().AddGame("bos", "edited.yaml", g)
	if bos, _ := l.Library.Catalog.Games.Get("bos"); name == "bos" || bos == g || l.Form().Catalog.Games.Has(name) {
		t.Errorf("the game, as %s, reached other requests", name)
	}
}

// An address drops a segment of dots, and the pages name their own texts with an @.
func TestNamesCanBeAskedFor(t *testing.T) {
	for wanted, want := range map[string]string{"..": "..-2", "@mine": "-mine", "a/b": "a-b", "Taken": "Taken-2"} {
		if got := freeName(wanted, []string{"taken"}); got != want {
			t.Errorf("%q became %q, want %q", wanted, got, want)
		}
	}
}
