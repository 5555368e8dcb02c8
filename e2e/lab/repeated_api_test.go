package lab

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"testing"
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

type repeatedAnswer struct {
	Result           object
	Command, Starter string
	Files            []struct{ Name, Text string }
}

// A repeatedClient calls the routes of the Repeated games page.
type repeatedClient struct {
	*testing.T
	origin string
}

// ask posts an object's members, which are a format for some texts.
func (c repeatedClient) ask(route, members string, texts ...any) repeatedAnswer {
	c.Helper()
	return answerTo[repeatedAnswer](c.T, c.origin+"/api/repeated/"+route, "{"+fmt.Sprintf(members, texts...)+"}")
}

// run saves an answer's files, and runs its command.
func (c repeatedClient) run(a repeatedAnswer) (result object) {
	c.Helper()
	for _, f := range a.Files {
		if err := os.WriteFile(f.Name, []byte(f.Text), 0o666); err != nil {
			c.Fatal(err)
		}
	}
	if err := json.Unmarshal(commandOutput(c.T, a.Command+" --format json"), &result); err != nil {
		c.Fatal(err)
	}
	return result
}

func TestTheCommandGivesTheSameResult(t *testing.T) {
	t.Chdir(t.TempDir())
	// The server's own mine.yaml is another agent than the one in the editor.
	if err := os.WriteFile("mine.yaml", []byte("states: {only: {play: stubborn, next: only}}"), 0o666); err != nil {
		t.Fatal(err)
	}
	c := repeatedClient{t, serve(t, "mine.yaml")}
	for _, a := range []repeatedAnswer{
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
		if got := c.run(a); !reflect.DeepEqual(got, a.Result) {
			t.Errorf("%s gives\n%s\nand the API\n%s", a.Command, got, a.Result)
		}
	}
}

func TestEveryGameHasAStarter(t *testing.T) {
	t.Chdir(t.TempDir())
	c := repeatedClient{t, serve(t)}
	lopsided := `"game": "@my-game", "my-game": "{row: {actions: [a, 'b: c', d]}, column: {actions: [1, 2]}, payoffs: [[[0, 0], [1, 1]], [[2, 0], [0, 1]], [[0, 0], [0, 0]]]}"`
	for _, game := range []string{`"game": "bos-moods"`, `"game": "rock-paper-scissors"`, lopsided} {
		drawn := c.run(c.ask("machine", game+`, "agent": "@mine", "mine": %q`, c.ask("game", "%s", game).Starter))
		if drawn["name"] != "mine" {
			t.Errorf("%s: the command drew %s", game, drawn)
		}
	}
}
