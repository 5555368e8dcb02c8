package lab

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/family"
	spatialfamily "github.com/agon/agon/internal/family/spatial"
	"github.com/agon/agon/internal/input/jsonapi"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/repeated/machine"
	"github.com/agon/agon/spatial"
)

// newLibrary writes the same files twice, and adds one set.
func newLibrary(t *testing.T) *Library {
	t.Chdir(t.TempDir())
	texts := map[string][]byte{
		"game.yaml":    []byte("actions: [C, D]\npayoffs:\n  C: [[3, 3], [0, 5]]\n  D: [[5, 0], [1, 1]]\n"),
		"machine.yaml": []byte("name: random\nstart: only\nstates:\n  only: {play: D, next: only}\n"),
		"cells.txt":    []byte("CCC\nCDC\nCCC\n"),
	}
	for name, text := range texts {
		for _, prefix := range []string{"my-", "secret-"} {
			if err := os.WriteFile(prefix+name, text, 0o666); err != nil {
				t.Fatal(err)
			}
		}
	}
	l := NewLibrary(catalog.Builtin())
	l.AddGame("my-game", "my-game.yaml", testutil.Must(game.Parse("my-game.yaml", texts["game.yaml"])))
	l.AddAgent("random", "my-machine.yaml", testutil.Must(machine.Parse("my-machine.yaml", texts["machine.yaml"])))
	l.AddPattern("my-cells", "my-cells.txt", testutil.Must(spatial.ReadPattern("my-cells.txt")))
	return l
}

func TestOnlyTheLibraryCanBeNamed(t *testing.T) {
	l := newLibrary(t)
	names := []string{
		"secret-game.yaml", "secret-machine.yaml", "secret-cells.txt", "./my-cells.txt", "my-game.yaml", ".", "*",
		"exec:true", "stdio:x", "random:*", "random,secret-machine.yaml", "random:p=1;exec:true",
	}
	var commands []experiment.Command
	for _, f := range family.All() {
		commands = append(commands, f.Commands...)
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
		for _, command := range commands {
			settings := command.New(experiment.Arguments{}).Settings()
			for _, s := range settings {
				if f.Set(settings, Values{s.Name: name}, s.Name) == nil && !slices.Contains([]string{"rule", "mutant", "resident"}, s.Name) {
					t.Errorf("%s %s took --%s %q", command.Family, command.Name, s.Name, name)
				}
			}
		}
	}
	err := l.Form().Set(spatialfamily.NewLattice().Settings(), Values{"b": "1.5"}, "size")
	if err == nil || jsonapi.ProblemOf(err).Field != "b" {
		t.Errorf("a setting that is not allowed got %v", err)
	}
}

func TestCommandsNameTheFiles(t *testing.T) {
	f, run := newLibrary(t).Form(), spatialfamily.NewLattice()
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
	l := newLibrary(t)
	g, _ := l.Catalog.Games.Get("ipd")
	name := l.Form().AddGame("bos", "edited.yaml", g)
	if bos, _ := l.Catalog.Games.Get("bos"); name == "bos" || bos == g || l.Form().Catalog.Games.Has(name) {
		t.Errorf("the game, as %s, reached other requests", name)
	}
}

// An address drops a segment of dots, and the pages name their own texts with an @.
func TestNamesCanBeAskedFor(t *testing.T) {
	for wanted, want := range map[string]string{"..": "..-2", "@mine": "-mine", "a/b": "a-b", "Taken": "Taken-2"} {
		if got := FreeName(wanted, []string{"taken"}); got != want {
			t.Errorf("%q became %q, want %q", wanted, got, want)
		}
	}
}
