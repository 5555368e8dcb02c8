package fsm_test

import (
	"strings"
	"testing"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated/machine"
)

func compileFile(t *testing.T, file []byte, side game.Side) *fsm.Table {
	t.Helper()
	m, err := machine.Parse("m.yaml", file)
	if err != nil {
		t.Fatalf("%v\n%s", err, file)
	}
	newAgent, err := m.Prepare(t.Context(), side)
	if err != nil {
		t.Fatalf("%v\n%s", err, file)
	}
	return fsm.TableOf(newAgent())
}

func TestFileReadsBack(t *testing.T) {
	awkward := []string{"", "null", "~", "to", "mix", "<<", "a: b", "# c", "[d], {e}", "010", "s1", "S2", "é", `"f\`, "*g", "- h", "i -", "%d", "j\nk"}
	for trial := range uint64(300) {
		s := random.NewSeed(trial).Derive().Stream()
		table := fsm.RedundantTable(s)
		for i := range table.States {
			table.States[i] = awkward[s.IntN(len(awkward))]
		}
		file := fsm.File(awkward[s.IntN(len(awkward))], "", table)
		back := compileFile(t, file, table.Side)
		if !fsm.PlayAlike(table, back) || strings.Contains(strings.Join(back.Notes, ""), "never applies") {
			t.Fatalf("trial %d plays differently, or has idle rules: %q\n%s", trial, back.Notes, file)
		}
	}
}

func TestFileUsesTheShortestForms(t *testing.T) {
	const file = `description: Every form
game: bos-moods
column:
  start: calm
  states:
    calm:
      play: stubborn
      next: {stubborn: sulk, compromise: calm}
    sulk:
      play: {good: compromise, bad: stubborn}
      next:
        - {type: bad, to: sulk}
        - {me: compromise, opponent: stubborn, to: calm}
        - {to: dither}
    dither:
      play: {mix: {stubborn: 7/10, compromise: 3/10}}
      next: calm
`
	g, _ := catalog.Builtin().Games.Get("bos-moods")
	if got := fsm.File("Every form", "bos-moods", compileFile(t, []byte(file), g.Side(game.Column))); string(got) != file {
		t.Errorf("got\n%s", got)
	}
}
