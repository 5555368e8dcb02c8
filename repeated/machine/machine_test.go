package machine_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
	"github.com/agon/agon/repeated/machine"
)

const everyForm = `
name: example
game: bos-moods
start: calm
states:
  calm:
    play: stubborn
    next: {compromise: calm, stubborn: moody}
  moody:
    play: {good: compromise, bad: stubborn}
    next:
      - {me: compromise, opponent: stubborn, type: good, to: calm}
      - {to: toss}
  toss:
    play: {mix: {stubborn: 7/10, compromise: 3/10}}
    next: calm
`

func moods() *game.Game { return testutil.Must(catalog.Builtin().Games.Get("bos-moods")) }

func prepare(text string, side game.Side) (func() repeated.Agent, error) {
	m, err := machine.Parse("f.yaml", []byte(text))
	if err != nil {
		return nil, err
	}
	return m.Prepare(context.Background(), side)
}

func coin() repeated.Agent {
	return repeated.AgentFunc(func(v *repeated.View) int { return v.Random().IntN(v.NumActions()) })
}

func TestEveryFormFollowsItsRules(t *testing.T) {
	const stubborn, compromise, good = 0, 1, 0
	g := moods()
	if _, err := prepare(everyForm, g.Side(game.Row)); !errors.Is(err, repeated.ErrOtherRole) {
		t.Errorf("as row: %v", err)
	}
	bob := testutil.Must(prepare(everyForm, g.Side(game.Column)))
	match, _ := repeated.NewMatch(g, repeated.Rules{Rounds: 50_000})
	state, tosses, firm := "calm", 0.0, 0.0
	match.Trace(t.Context(), random.NewSeed(1), coin(), bob(), func(r repeated.Round) {
		mine, theirs, mood := r.Actions[game.Column], r.Actions[game.Row], r.Types[game.Column]
		if r.States[game.Column] != state {
			t.Fatalf("in %s, not %s", r.States[game.Column], state)
		}
		want := mine
		switch state {
		case "calm":
			want = stubborn
			if theirs == stubborn {
				state = "moody"
			}
		case "moody":
			want, state = stubborn, "toss"
			if mood == good {
				want = compromise
				if theirs == stubborn {
					state = "calm"
				}
			}
		case "toss":
			state, tosses, firm = "calm", tosses+1, firm+float64(1-mine)
		}
		if mine != want {
			t.Fatalf("played %d in %+v", mine, r)
		}
	})
	if share := firm / tosses; !(share > 0.68 && share < 0.72) {
		t.Errorf("stubborn in %v of %v tosses", firm, tosses)
	}
}

func TestTypesOnBothSides(t *testing.T) {
	g := testutil.Must(game.Parse("g.yaml", []byte(`
actions: [a, b]
types: {hot: 1/2, cold: 1/2}
payoffs: {hot: &x {hot: &m [[[0, 0], [0, 0]], [[0, 0], [0, 0]]], cold: *m}, cold: *x}`)))
	const text = "start: a\nstates:\n  a: {play: a, next: &n [{%s: hot, opponent-type: cold, to: b}, {to: a}]}\n  b: {play: b, next: *n}"
	if _, err := prepare(fmt.Sprintf(text, "type"), g.Side(game.Row)); !strings.Contains(fmt.Sprint(err), "write my-type or opponent-type") {
		t.Errorf("a plain type gave %v", err)
	}
	fresh := testutil.Must(prepare(fmt.Sprintf(text, "my-type"), g.Side(game.Row)))
	match, _ := repeated.NewMatch(g, repeated.Rules{})
	var want [2]int
	match.Trace(t.Context(), random.NewSeed(1), fresh(), fresh(), func(r repeated.Round) {
		if r.Actions != want {
			t.Fatalf("played %v, want %v", r.Actions, want)
		}
		want = map[[2]int][2]int{{0, 1}: {1, 0}, {1, 0}: {0, 1}}[r.Types]
	})
}

func TestOneMachineForEachRole(t *testing.T) {
	const text = "row: {states: {a: {play: stubborn, next: a}}}\nColumn: {start: B, states: {b: {play: COMPROMISE, next: b}, c: {play: stubborn, next: c}}}"
	g := moods()
	row, _ := prepare(text, g.Side(game.Row))
	column, _ := prepare(text, g.Side(game.Column))
	match, _ := repeated.NewMatch(g, repeated.Rules{})
	if result, _ := match.Play(t.Context(), random.NewSeed(1), row(), column()); result.Scores[game.Row].RatString() != "700" {
		t.Errorf("got %v", result.Scores)
	}
	if notes := fmt.Sprint(fsm.TableOf(column()).Notes); !strings.Contains(notes, `the state "c" is unreachable`) {
		t.Errorf("got %s", notes)
	}
}

func prepareBoth(g *game.Game, data []byte) error {
	for _, role := range []game.Role{game.Row, game.Column} {
		if _, err := prepare(string(data), g.Side(role)); err != nil && !errors.Is(err, repeated.ErrOtherRole) {
			return err
		}
	}
	return nil
}

func TestErrors(t *testing.T) {
	g := moods()
	testutil.RunBadExamples(t, "testdata/errors.txt", func(data []byte) error { return prepareBoth(g, data) })
}

func TestTooManyStates(t *testing.T) {
	var b strings.Builder
	b.WriteString("states:\n")
	for i := range 100_001 {
		fmt.Fprintf(&b, " s%d:\n", i)
	}
	if _, err := machine.Parse("f.yaml", []byte(b.String())); !strings.Contains(fmt.Sprint(err), "past the limit of 100000") {
		t.Errorf("got %v", err)
	}
}

func FuzzParse(f *testing.F) {
	for _, example := range append(testutil.BadExamples(f, "testdata/errors.txt"), everyForm) {
		f.Add([]byte(example))
	}
	g := moods()
	match, _ := repeated.NewMatch(g, repeated.Rules{})
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := prepareBoth(g, data); err != nil && !input.IsBad(err) {
			t.Fatal(err)
		}
		if bob, err := prepare(string(data), g.Side(game.Column)); err == nil {
			if result, err := match.Play(t.Context(), random.Seed{}, coin(), bob()); err != nil || result.Rounds != 100 {
				t.Fatalf("%+v, %v", result, err)
			}
		}
	})
}
