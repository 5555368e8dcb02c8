package family

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"

	gatherfamily "github.com/agon/agon/internal/family/gather"
	"github.com/agon/agon/internal/tournament"
)

func TestAGivenNameHidesTheAgentsOwn(t *testing.T) {
	playAs := func(own string) outcome {
		path := filepath.Join(t.TempDir(), own+".yaml")
		if err := os.WriteFile(path, []byte("name: "+own+"\nstates:\n  only: {play: cooperate, next: only}\n"), 0o666); err != nil {
			t.Fatal(err)
		}
		r := roundRobin("ipd", 10, 3, path, "tit-for-tat")
		r.Names = []string{"entrant-1"}
		return run(t, r, 1)
	}
	if honest, poser := playAs("mine"), playAs("tit-for-tat"); honest.text != poser.text || poser.of("entrant-1").Mean == 0 {
		t.Errorf("the agent's own name changed\n%s\nto\n%s", honest.text, poser.text)
	}
}

func TestGivenNamesComeFirst(t *testing.T) {
	e := gatherfamily.NewTeamTournament()
	e.Players, e.Names, e.Games = []string{"random", "handshake"}, []string{"Handshake"}, 2
	var names []string
	for _, s := range run(t, e, 1).Standings {
		names = append(names, s.Agent)
	}
	slices.Sort(names)
	if !slices.Equal(names, []string{"Handshake", "handshake#2"}) {
		t.Errorf("the entrants are %q", names)
	}
}

func TestBadNames(t *testing.T) {
	for text, want := range map[string]string{"a,A": "given twice", "a,,b": "empty", "a,b,c": "3 names for 2 entrants"} {
		r := roundRobin("bos", 0, 1, "follower", "punitive")
		err := tournament.NamesSetting(&r.Names).Set(text)
		if err == nil {
			_, err = r.Plan(t.Context(), experiment.Runtime{Catalog: catalog.Builtin(), Monitor: experiment.Silent{}})
		}
		if !input.IsBad(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("--names %s: got %v, want %q", text, err, want)
		}
	}
}
