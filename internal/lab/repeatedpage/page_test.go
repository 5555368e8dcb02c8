package repeatedpage_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/input/jsonapi"
	"github.com/agon/agon/internal/lab"
	"github.com/agon/agon/internal/lab/repeatedpage"
	"github.com/agon/agon/internal/testutil"
)

const (
	entryGame = `row: {actions: [enter, stay-out]}
column: {actions: [fight, share], types: {tough: 1/4, weak: 3/4}}
payoffs:
  tough: [[[-1, 2], [1, 1]], [[0, 3], [0, 3]]]
  weak: [[[-1, -1], [1/3, 1]], [[0, 3], [0, 3]]]
`
	ditherer   = "states:\n  only:\n    play: {mix: {stubborn: 1/3, compromise: 2/3}}\n    next: only\n"
	noisyRules = `"settings": {"rounds": 30, "noise": "1/10", "seed": 5`
)

type answer struct {
	Result  json.RawMessage
	Command string
	Files   []struct{ Name, Text string }
	Type    *string
	Error   jsonapi.Problem
}

type client struct {
	*testing.T
	library *lab.Library
}

// newClient works in an empty folder.
func newClient(t *testing.T) client {
	t.Chdir(t.TempDir())
	return client{t, lab.NewLibrary(catalog.Builtin())}
}

// try posts an object's members, which are a format for some texts.
func (c client) try(route, members string, texts ...any) answer {
	c.Helper()
	body := strings.NewReader("{" + fmt.Sprintf(members, texts...) + "}")
	result, err := repeatedpage.Routes()["/api/repeated/"+route](c.Context(), c.library, lab.Request{Body: body})
	if err != nil {
		return answer{Error: *jsonapi.ProblemOf(err)}
	}
	return decode[answer](c.T, testutil.Must(json.Marshal(result)))
}

func (c client) ask(route, members string, texts ...any) answer {
	c.Helper()
	a := c.try(route, members, texts...)
	if a.Error.Status != 0 {
		c.Fatalf("%s %s: %+v", route, members, a.Error)
	}
	return a
}

func decode[T any](t *testing.T, data []byte) (v T) {
	t.Helper()
	if err := json.Unmarshal(data, &v); err != nil {
		t.Fatalf("%v: %s", err, data)
	}
	return v
}

func TestACellOpensTheTournamentsOwnMatches(t *testing.T) {
	const repeats, rounds = 2, 30
	c, specs := newClient(t), map[string]string{"mine": "@mine", "exponential-weights:rate=2": "Exponential-Weights:rate=2", "reluctant": "reluctant"}
	const common = `"game": "bos", "mine": %q, ` + noisyRules
	agents := testutil.Must(json.Marshal(slices.Collect(maps.Values(specs))))
	cells := decode[struct {
		Cells []struct {
			Agent, Opponent string
			Mean            float64
		} `json:"head_to_head"`
	}](t, c.ask("tournament", common+`, "repeats": %d}, "agents": %s`, ditherer, repeats, agents).Result).Cells
	if len(cells) != len(specs)*len(specs) {
		t.Fatalf("%d cells", len(cells))
	}
	for _, cell := range cells {
		total, pair := 0.0, [2]string{specs[cell.Agent], specs[cell.Opponent]}
		for repeat := range repeats {
			for seat := range 2 {
				match := c.ask("play", common+`, "repeat": %d}, "row": %q, "column": %q`, ditherer, repeat+1, pair[seat], pair[1-seat])
				total += decode[struct{ Scores [2]float64 }](t, match.Result).Scores[seat]
			}
		}
		if mean := total / (2 * repeats * rounds); math.Abs(mean-cell.Mean) > 1e-12 {
			t.Errorf("%+v, but its matches have the mean %v", cell, mean)
		}
	}
}

func TestRefusalsNameTheirField(t *testing.T) {
	c := newClient(t)
	if err := os.WriteFile("here.yaml", []byte(ditherer), 0o666); err != nil {
		t.Fatal(err)
	}
	const match, field = `"game": "bos", "row": "random", "column": "random", `, `"game": "bos", "agents": ["random"], `
	mine := func(text string) string { return fmt.Sprintf(`"game": "bos", "agent": "@mine", "mine": %q`, text) }
	wide := `{actions: [a, b, c], types: {t: 1/7, u: 1/7, v: 1/7, w: 1/7, x: 1/7, y: 1/7, z: 1/7}}`
	for _, test := range []struct {
		route, members string
		status         int
		field          string
		line           int
	}{
		{"solve", `"game": "here.yaml"`, 400, "game", 0},
		{"solve", fmt.Sprintf(`"game": "@my-game", "my-game": %q`, strings.Replace(entryGame, "1/3", "x", 1)), 400, "my-game", 5},
		{"solve", `"game": "@my-game", "my-game": "{row: {actions: [a]}, column: ` + wide + `, payoffs: {t: &p [[[0, 0], [0, 0], [0, 0]]], u: *p, v: *p, w: *p, x: *p, y: *p, z: *p}}"`, 413, "my-game", 0},
		{"machine", mine(strings.Replace(ditherer, "stubborn", "stubbon", 1)), 400, "mine", 3},
		{"machine", mine(ditherer + "name: Punitive\n"), 400, "mine", 5},
		{"machine", mine(strings.Repeat("#", 256<<10+1)), 413, "mine", 0},
		{"machine", `"game": "bos", "agent": "random"`, 400, "agent", 0},
		{"play", `"game": "bos", "row": "here.yaml", "column": "random"`, 400, "row", 0},
		{"play", `"game": "bos", "row": "random", "column": "tit-for-tat"`, 400, "column", 0},
		{"play", `"game": "bos-moods", "row": "mood-swinger", "column": "random"`, 400, "row", 0},
		{"play", match + `"settings": {"noise": 2}`, 400, "noise", 0},
		{"play", match + `"settings": {"rounds": 10001}`, 413, "rounds", 0},
		{"hand", `"game": "bos", "opponent": "random", "moves": [2]`, 400, "moves", 0},
		{"hand", `"game": "bos", "opponent": "random", "moves": [0, 0], "settings": {"rounds": 1}`, 400, "moves", 0},
		{"hand", `"game": "bos", "opponent": "random", "settings": {"rounds": 1001}`, 413, "rounds", 0},
		{"beat", `"game": "bos", "opponent": "fictitious-play"`, 400, "opponent", 0},
		{"beat", `"game": "bos", "opponent": "punitive", "settings": {"rounds": 1001}`, 413, "rounds", 0},
		{"tournament", `"game": "bos"`, 400, "agents", 0},
		{"tournament", `"game": "bos", "agents": ["random", "Random"]`, 400, "agents", 0},
		{"tournament", `"game": "bos", "agents": ["random"` + strings.Repeat(`, "random"`, 64) + `]`, 413, "agents", 0},
		{"tournament", field + `"settings": {"repeats": 500001}`, 413, "repeats", 0},
	} {
		if a := c.try(test.route, "%s", test.members); a.Error.Status != test.status || a.Error.Field != test.field || a.Error.Line != test.line {
			t.Errorf("%s %.200s: got %d %+v, want %d in %s at line %d", test.route, test.members, a.Error.Status, a.Error, test.status, test.field, test.line)
		}
	}
}

// To coordinate on one of n actions has 2^n - 1 equilibria.
func TestTooManyEquilibriaAreRefused(t *testing.T) {
	c := newClient(t)
	for n, status := range map[int]int{4: 0, 13: 413, 20: 413} {
		text := fmt.Sprintf(`NFG 1 R "" {"a" "b"} {%d %d} `, n, n) + strings.Repeat("1 1 "+strings.Repeat("0 0 ", n), n-1) + "1 1"
		if a := c.try("solve", `"game": "@my-game", "my-game": %q`, text); a.Error.Status != status || status != 0 && a.Error.Field != "my-game" {
			t.Errorf("%d actions: got %d %+v", n, a.Error.Status, a.Error)
		}
	}
}
