package repeatedpage_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/cli"
	"github.com/agon/agon/internal/web/guard"
	"github.com/agon/agon/internal/web/lab"
	"github.com/agon/agon/internal/web/repeatedpage"
)

const (
	entryGame = `row: {actions: [enter, stay-out]}
column: {actions: [fight, share], types: {tough: 1/4, weak: 3/4}}
payoffs:
  tough: [[[-1, 2], [1, 1]], [[0, 3], [0, 3]]]
  weak: [[[-1, -1], [1/3, 1]], [[0, 3], [0, 3]]]
`
	ditherer   = "states:\n  only:\n    play: {mix: {stubborn: 1/3, compromise: 2/3}}\n    next: only\n"
	incumbent  = "name: incumbent\nstates:\n  only:\n    play: {tough: fight, weak: share}\n    next: only\n"
	noisyRules = `"settings": {"rounds": 30, "noise": "1/10", "seed": 5`
)

type object = map[string]any

type answer struct {
	Result  json.RawMessage
	Command string
	Files   []struct{ Name, Text string }
	Type    *string
	Starter string
	Error   guard.Problem
	status  int
}

type client struct {
	*testing.T
	handler http.Handler
}

// newClient works in an empty folder, with a lab that was given some files.
func newClient(t *testing.T, files map[string]string) client {
	t.Chdir(t.TempDir())
	library := lab.NewLibrary(catalog.Builtin())
	for name, text := range files {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if err := library.Load(name); err != nil {
			t.Fatal(err)
		}
	}
	l := lab.New(library)
	return client{t, l.Handler(repeatedpage.New(l))}
}

// try posts an object's members, which are a format for some texts.
func (c client) try(route, members string, texts ...any) answer {
	c.Helper()
	w := httptest.NewRecorder()
	c.handler.ServeHTTP(w, httptest.NewRequest("POST", "/api/repeated/"+route, strings.NewReader("{"+fmt.Sprintf(members, texts...)+"}")))
	a := decode[answer](c.T, w.Body.Bytes())
	a.status = w.Code
	return a
}

func (c client) ask(route, members string, texts ...any) answer {
	c.Helper()
	a := c.try(route, members, texts...)
	if a.status != http.StatusOK {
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

// run saves an answer's files, and runs its command.
func (c client) run(a answer) []byte {
	c.Helper()
	for _, f := range a.Files {
		if err := os.WriteFile(f.Name, []byte(f.Text), 0o666); err != nil {
			c.Fatal(err)
		}
	}
	var stdout, stderr bytes.Buffer
	if cli.Run(c.Context(), catalog.Builtin(), append(strings.Fields(a.Command)[1:], "--format", "json"), nil, &stdout, &stderr) != 0 {
		c.Fatalf("%s: %s", a.Command, &stderr)
	}
	return stdout.Bytes()
}

func TestTheCommandGivesTheSameResult(t *testing.T) {
	// The server's own mine.yaml is another agent than the one in the editor.
	c := newClient(t, map[string]string{"mine.yaml": "states: {only: {play: stubborn, next: only}}"})
	for _, a := range []answer{
		c.ask("solve", `"game": "bos-moods"`),
		c.ask("solve", `"game": "@my-game", "my-game": %q`, entryGame),
		c.ask("play", `"game": "bos-moods", "row": "exponential-weights:rate=2", "column": "mood-swinger"`),
		c.ask("play", `"game": "bos", "row": "@mine", "column": "@mine", "mine": %q, `+noisyRules+`, "repeat": 3}`, ditherer),
		c.ask("hand", `"game": "bos", "opponent": "random", "moves": [1, 0, 0], `+noisyRules+`, "role": "column"}`),
		c.ask("hand", `"game": "@my-game", "my-game": %q, "opponent": "@mine", "mine": %q, "moves": [0, 0, 1, 0]`, entryGame, incumbent),
		c.ask("beat", `"game": "bos", "opponent": "punitive", "settings": {"objective": "margin", "rounds": 12}`),
		c.ask("beat", `"game": "@my-game", "my-game": %q, "opponent": "@mine", "mine": %q`, entryGame, incumbent),
		c.ask("tournament", `"game": "bos-moods", "agents": ["@mine", "mine", "mood-swinger", "random"], "mine": %q, `+noisyRules+`, "self-play": false}`, ditherer),
	} {
		if got := c.run(a); !reflect.DeepEqual(decode[object](t, got), decode[object](t, a.Result)) {
			t.Errorf("%s gives\n%s\nand the API\n%s", a.Command, got, a.Result)
		}
	}
}

func TestEveryGameHasAStarter(t *testing.T) {
	c := newClient(t, nil)
	lopsided := `"game": "@my-game", "my-game": "{row: {actions: [a, 'b: c', d]}, column: {actions: [1, 2]}, payoffs: [[[0, 0], [1, 1]], [[2, 0], [0, 1]], [[0, 0], [0, 0]]]}"`
	for _, game := range []string{`"game": "bos-moods"`, `"game": "rock-paper-scissors"`, lopsided} {
		drawn := c.run(c.ask("machine", game+`, "agent": "@mine", "mine": %q`, c.ask("game", "%s", game).Starter))
		if decode[object](t, drawn)["name"] != "mine" {
			t.Errorf("%s: the command drew %s", game, drawn)
		}
	}
}

func TestACellOpensTheTournamentsOwnMatches(t *testing.T) {
	const repeats, rounds = 2, 30
	c, specs := newClient(t, nil), map[string]string{"mine": "@mine", "exponential-weights:rate=2": "Exponential-Weights:rate=2", "reluctant": "reluctant"}
	const common = `"game": "bos", "mine": %q, ` + noisyRules
	var agents []string
	for spec := range maps.Values(specs) {
		agents = append(agents, fmt.Sprintf("%q", spec))
	}
	cells := decode[struct {
		Cells []struct {
			Agent, Opponent string
			Mean            float64
		} `json:"head_to_head"`
	}](t, c.ask("tournament", common+`, "repeats": %d}, "agents": [%s]`, ditherer, repeats, strings.Join(agents, ",")).Result).Cells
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

func TestPlayByHandTellsOnlyWhatTheRulesAllow(t *testing.T) {
	c := newClient(t, nil)
	type round struct{ Types, Chosen, Actions [2]string }
	const members = `"game": "bos-moods", "opponent": "fictitious-play", "moves": [%s], ` + noisyRules + `, "role": %q}`
	moves := strings.Split("0,1,1,0,0,0,1,0,1,1,0,1", ",")
	for role, seat := range []string{"row", "column"} {
		whole := decode[struct{ Rounds []round }](t, c.ask("hand", members, strings.Join(moves, ","), seat).Result).Rounds
		for n, next := range whole {
			a := c.ask("hand", members, strings.Join(moves[:n], ","), seat)
			if past := decode[struct{ Rounds []round }](t, a.Result).Rounds; len(past) != n || n > 0 && !reflect.DeepEqual(past, whole[:n]) {
				t.Errorf("after %d moves as %s: %v is not the start of %v", n, seat, past, whole)
			}
			if own := next.Types[role]; (a.Type == nil) != (own == "") || a.Type != nil && *a.Type != own {
				t.Errorf("after %d moves as %s: the type shown is not the next round's own, %q", n, seat, own)
			}
			if want := map[string]string{"0": "stubborn", "1": "compromise"}[moves[n]]; next.Chosen[role] != want {
				t.Errorf("move %d as %s is %s, not %s", n+1, seat, next.Chosen[role], want)
			}
		}
	}
}

func TestRefusalsNameTheirField(t *testing.T) {
	c := newClient(t, nil)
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
		if a := c.try(test.route, "%s", test.members); a.status != test.status || a.Error.Field != test.field || a.Error.Line != test.line {
			t.Errorf("%s %.200s: got %d %+v, want %d in %s at line %d", test.route, test.members, a.status, a.Error, test.status, test.field, test.line)
		}
	}
}

// To coordinate on one of n actions has 2^n - 1 equilibria.
func TestTooManyEquilibriaAreRefused(t *testing.T) {
	c := newClient(t, nil)
	for n, status := range map[int]int{4: 200, 20: 413} {
		text := fmt.Sprintf(`NFG 1 R "" {"a" "b"} {%d %d} `, n, n) + strings.Repeat("1 1 "+strings.Repeat("0 0 ", n), n-1) + "1 1"
		if a := c.try("solve", `"game": "@my-game", "my-game": %q`, text); a.status != status || status != 200 && a.Error.Field != "my-game" {
			t.Errorf("%d actions: got %d %+v", n, a.status, a.Error)
		}
	}
}
