package game_test

import (
	"bytes"
	"fmt"
	"math/big"
	"testing"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/testutil"
)

const bothTyped = `
name: "odd: names"
row: {actions: [up, "no"], types: {weak: 1/3, strong: 2/3}}
column: {actions: [l, m, r], types: {x: 0.25, y: 0.75}}
payoffs:
  weak:
    x: [[[1, 2], [3, 4], [5, 6]], [[7, 8], [9, 10], [11, 12]]]
    y: &zero [[[0, 0], [0, 0], [0, 0]], [[0, 0], [0, 0], [0, 0]]]
  Strong:
    Y:
      NO: {r: ["1/3", -2.5], m: [0, 0], l: [0, 0]}
      up: [[0, 0], [0, 0], [0, 0]]
    x: *zero
`

func TestPayoffsByNameAndByPosition(t *testing.T) {
	g := parse("f.yaml", bothTyped)
	row, column := g.Side(game.Row), g.Side(game.Column)
	got := fmt.Sprint(
		row.Payoff(game.Play{Action: 1, OpponentAction: 1}), row.OpponentPayoff(game.Play{OpponentAction: 2}),
		column.Payoff(game.Play{Action: 2, OpponentAction: 1, Type: 1, OpponentType: 1}),
		row.ExactPayoff(game.Play{Action: 1, OpponentAction: 2, Type: 1, OpponentType: 1}),
		column.OpponentTypeProbability(1), column.NumActions(), g.Denominator(), g.Symmetric())
	if want := "9 6 -2.5 1/3 2/3 3 6 false"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestASymmetricGameHidesTheRole(t *testing.T) {
	g := parse("bos.yaml", "actions: [s, k]\npayoffs: [[[0, 0], [7, 3]], [[3, 7], [0, 0]]]")
	if g.Name() != "bos" || g.Side(game.Row) != g.Side(game.Column) {
		t.Errorf("the sides of %s differ", g.Name())
	}
}

func TestErrors(t *testing.T) {
	testutil.RunBadExamples(t, "testdata/errors.txt", func(data []byte) error {
		_, err := game.Parse("f.yaml", data)
		return err
	})
}

func TestTooManyOutcomesAreRefusedUnasked(t *testing.T) {
	var p game.Player
	for i := range 1000 {
		p.Actions, p.Types = append(p.Actions, fmt.Sprint(i)), append(p.Types, game.Type{Name: fmt.Sprint(i), Probability: big.NewRat(1, 1000)})
	}
	_, err := game.New(game.Definition{Name: "huge", Row: p, Column: p, Payoffs: func(game.Outcome) (_, _ *big.Rat) { panic("asked") }})
	if !input.IsBad(err) {
		t.Errorf("got %v", err)
	}
}

func FuzzParse(f *testing.F) {
	for _, example := range append(testutil.BadExamples(f, "testdata/errors.txt"), bothTyped) {
		f.Add([]byte(example))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		g, err := game.Parse("f.yaml", data)
		if err != nil {
			if !input.IsBad(err) {
				t.Fatal(err)
			}
			return
		}
		again, err := game.Parse("g.yaml", g.YAML())
		if err != nil || !bytes.Equal(again.YAML(), g.YAML()) {
			t.Fatalf("%v after writing\n%s", err, g.YAML())
		}
		for i := range g.NumOutcomes() {
			if o := g.Outcome(i); g.Payoff(game.Row, o).Cmp(again.Payoff(game.Row, o)) != 0 || g.Payoff(game.Column, o).Cmp(again.Payoff(game.Column, o)) != 0 {
				t.Fatalf("the payoffs of %v changed", o)
			}
		}
	})
}
