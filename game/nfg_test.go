package game_test

import (
	"bytes"
	"fmt"
	"math/big"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/testutil"
)

const (
	byPayoffs  = "NFG 1 R \"Café\" { \"A\" \"B\" } { 2 3 }\n\n1 -2  0 0  .5 1e-1\n1 -2  -5/2 +3  0 0\n"
	byOutcomes = `NFG 1 D "Café"{"A""B"}{{"1""2"}{"1""2""3"}}""{{"x"1,-2}{"unused" 9 9}{"x" 0.50 0.1,}{""-2.5 3}}1 0 3 1 4 0`
	oddLabels  = `NFG 1 R "" { "" "" } { { "go" "Go" "go_1" "" "4" } { "say \"hi\"" "two
	lines" "back\ " } } "a
	b" { } 0 0 0 0 0  0 0 0 0 0  0 0 0 0 0`
)

func parse(name, text string) *game.Game { return testutil.Must(game.Parse(name, []byte(text))) }

func TestNFGHoweverItIsWritten(t *testing.T) {
	want := parse("f.yaml", `
name: Café
row: {name: A, actions: [1, 2]}
column: {name: B, actions: [1, 2, 3]}
payoffs: [[[1, -2], [1/2, 1/10], [-5/2, 3]], [[0, 0], [1, -2], [0, 0]]]`).YAML()
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(byPayoffs)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for _, text := range []string{
		byPayoffs, byOutcomes, string(wide),
		strings.Replace(byPayoffs, "{ 2 3 }", `{ { "1" "2" } { "1" "2" "3" } }`, 1),
		strings.Replace(byOutcomes, `{{"1""2"}{"1""2""3"}}""`, "{2 3}", 1),
		"\ufeff" + strings.ReplaceAll(byPayoffs, "\n", "\r\n") + "\x1a",
		strings.Replace(byPayoffs, "é", "\xe9", 1),
	} {
		if got := parse("f.nfg.txt", text).YAML(); !bytes.Equal(got, want) {
			t.Errorf("%q gave\n%s", text, got)
		}
	}
}

func TestNFGLabelsBecomeDistinctNames(t *testing.T) {
	g := parse("odd.nfg", oddLabels)
	got := fmt.Sprintf("%s|%s|%q%q", g.Name(), g.Description(), g.Player(game.Row).Actions, g.Player(game.Column).Actions)
	if want := `odd|a b|["go_2" "Go_3" "go_1" "4_1" "4_2"]["say \"hi\"" "two lines" "back\\"]`; got != want {
		t.Errorf("got %s", got)
	}
	long := `"` + strings.Repeat("é", 300) + `"`
	parse("long.nfg", fmt.Sprintf(`NFG 1 R %s { %[1]s "" } { { %[1]s %[1]s } { "" } } 1 2 3 4`, long))
}

func TestNFGIsWrittenAsGambitTakesIt(t *testing.T) {
	g := parse("f.yaml", `
name: Café “Zoë”
description: ends in \
row: {name: Søren, actions: [Fußball, Fussball, 'a  b', a b, 'c\', 猫, 犬]}
column: {name: Soren, actions: [2, 3]}
payoffs: [`+strings.Repeat("[[1, -2], [0, 0]], ", 7)+`]`)
	text, _ := g.NFG(game.NFGPayoffs)
	want := `NFG 1 R "Cafe \"Zoe\"" { "Soren_2" "Soren" }

{ { "Fussball_2" "Fussball" "a b_2" "a b" "c<U+005C>" "<U+732B>" "<U+72AC>" }
  { "#2" "3" } }
"ends in <U+005C>"
`
	if !strings.HasPrefix(string(text), want) {
		t.Errorf("got\n%s", text)
	}
	if changes := g.NFGChanges(); len(changes) != 9 || changes[3] != `for Gambit, the action "Fußball" is written as "Fussball_2"` {
		t.Errorf("got %q", changes)
	}
}

func TestNFGErrors(t *testing.T) {
	load := func(data []byte) error {
		_, err := game.Parse("f.nfg", data)
		return err
	}
	testutil.RunBadExamples(t, "testdata/nfg-errors.txt", load)
	for body, want := range map[string]string{
		"{ 1000 1000 }\n1 2 3\n":                   "f.nfg:2:6: the file ends early; expected 2000000 payoffs, two for each of 1000 x 1000 cells, but found 3",
		"{ 2 2 } { } 0":                            "each of 2 x 2 cells, but found 1",
		"{ { " + strings.Repeat(`"" `, 1001) + "}": "1001 strategies are past the limit",
	} {
		if err := load([]byte(`NFG 1 R "" { "" "" } ` + body)); !input.IsBad(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestStrategicForm(t *testing.T) {
	g := testutil.Must(parse("f.yaml", bothTyped).StrategicForm())
	o := game.Outcome{Actions: [2]int{1, 5}}
	got := fmt.Sprint(g.NumOutcomes(), "|", g.Player(game.Row).Actions[1], "|", g.Player(game.Column).Actions[5], "|", g.Payoff(game.Row, o), g.Payoff(game.Column, o))
	// 1/12 of (3, 4), and 1/2 of (1/3, -5/2).
	if want := "36|up if weak, no if strong|m if x, r if y|5/12 -11/12"; got != want {
		t.Errorf("got %s", got)
	}
	for _, types := range []int{9, 100} {
		p := game.Player{Actions: []string{"a", "b"}}
		for i := range types {
			p.Types = append(p.Types, game.Type{Name: fmt.Sprint(i), Probability: big.NewRat(1, int64(types))})
		}
		g, _ := game.New(game.Definition{Name: "many", Row: p, Column: p, Payoffs: func(game.Outcome) (_, _ *big.Rat) { return new(big.Rat), new(big.Rat) }})
		if _, err := g.NFG(game.NFGPayoffs); !input.IsBad(err) {
			t.Errorf("%d types: %v", types, err)
		}
	}
}

func FuzzNFG(f *testing.F) {
	for _, example := range append(testutil.BadExamples(f, "testdata/nfg-errors.txt"), byPayoffs, byOutcomes, oddLabels) {
		f.Add([]byte(example))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		g, err := game.Parse("f.nfg", data)
		if err != nil {
			if !input.IsBad(err) {
				t.Fatal(err)
			}
			return
		}
		payoffs, _ := g.NFG(game.NFGPayoffs)
		outcomes, _ := g.NFG(game.NFGOutcomes)
		for _, text := range [][]byte{payoffs, outcomes, g.YAML()} {
			again, err := game.Parse("g", text)
			if err != nil || g.NFGChanges() == nil && !bytes.Equal(again.YAML(), g.YAML()) {
				t.Fatalf("%v after writing\n%s", err, text)
			}
		}
		if again, _ := game.Parse("g", payoffs); again.NFGChanges() != nil {
			t.Fatalf("Gambit would still refuse %q", again.NFGChanges())
		}
	})
}
