package replay

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
)

func fixture(name string) string { return string(testutil.Must(os.ReadFile("testdata/" + name))) }

func parse(t *testing.T, text string) *Replay {
	t.Helper()
	r, err := Parse(t.Context(), "game", []byte(text))
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return r
}

func written(r *Replay) string {
	var b strings.Builder
	r.Write(&b)
	return b.String()
}

func wantRefusal(t *testing.T, text, says string) {
	t.Helper()
	if _, err := Parse(t.Context(), "game", []byte(text)); !input.IsBad(err) || !strings.Contains(err.Error(), says) {
		t.Errorf("got %v, want %q", err, says)
	}
}

func TestFormat1HoweverItWasSaved(t *testing.T) {
	want := fixture("format1.replay")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(want)
	for _, text := range []string{want, fixture("play.json"), wide, "\ufeff" + strings.ReplaceAll(want, "\n", " \r\n\r\n"), strings.ReplaceAll(want, " ", "\t")} {
		if r := parse(t, text); written(r) != want || r.Result.Turns != 7 || r.Move(1, 0) != gather.NorthWest {
			t.Errorf("got\n%s", written(r))
		}
	}
}

func TestAnyGameSurvivesSaving(t *testing.T) {
	stream, endings := random.NewSeed(1).Stream(), map[[2]bool]int{}
	walker := gather.PlayerFunc(func(v *gather.View) gather.Move {
		return gather.Move(v.Random().IntN(9) + 9*(v.Random().IntN(60)/59))
	})
	for seed := range uint64(300) {
		r := &Replay{Board: gather.Board{N: 1 + stream.IntN(4), L: 1 + stream.IntN(6), W: 1 + stream.IntN(6)}, MaxTurns: 1 + stream.IntN(20), Seed: random.NewSeed(seed)}
		r.Players = []string{`a "b"`, "é 🎲", "=1+1", "<i>"}[:r.Board.N]
		game, _ := gather.NewGame(r.Board)
		r.Result, _ = game.Play(t.Context(), []func() gather.Player{func() gather.Player { return walker }},
			gather.Setup{Seed: r.Seed, MaxTurns: r.MaxTurns, Observer: func(f *gather.Frame) error { r.Observe(f); return nil }})
		if got := parse(t, written(r)); !reflect.DeepEqual(got, r) {
			t.Fatalf("got %+v, want %+v", got, r)
		}
		endings[[2]bool{r.Result.Finished, r.Result.Fault != nil}]++
	}
	if len(endings) != 3 {
		t.Errorf("the games ended only as %v", endings)
	}
}

func TestEveryCutAndChangeIsRefused(t *testing.T) {
	text, json := fixture("format1.replay"), fixture("play.json")
	for i := range len(text) - 1 {
		wantRefusal(t, text[:i], "")
		changed := []byte(text)
		changed[i] ^= 1
		if text[i] != '\n' { // which becomes a vertical tab
			wantRefusal(t, string(changed), "")
		}
	}
	for i := range len(json) - 1 {
		wantRefusal(t, json[:i], "")
	}
	for says, bad := range map[string]string{
		"game:1: this replay has format 2":              strings.Replace(text, "replay 1", "replay 2", 1),
		"game:2: turn 0: the settings":                  strings.Replace(text, `"turns":7`, `"turns":6`, 1),
		"game:5: turn 3: the moves do not match":        strings.Replace(text, "805 ", "806 ", 1),
		"game:5: turn 3: player 3's move is '9'":        strings.Replace(text, "805 ", "809 ", 1),
		"game:5: turn 3: the number of moves is 2":      strings.Replace(text, "805 ", "80 ", 1),
		"game:5: turn 3: the file is cut short":         text[:strings.Index(text, "805 ")+2],
		"turn 7: the file goes on after its end":        text + text,
		"turn 3: the file is cut short":                 json[:strings.Index(json, "[0,0],[0,1]")],
		"turn 3: player 2's move is not a step":         strings.Replace(json, "[0,0],[0,1]", "[0,2],[0,1]", 1),
		"turn 3: the number of moves is 2":              strings.Replace(json, "[0,0],[0,1]", "[0,1]", 1),
		"turn 7: the moves end here with nobody":        strings.Replace(json, "[[-1,1],[0,0],[-1,-1]]", "[[0,0],[0,0],[0,0]]", 1),
		"turn 0: player 1 starts off the board, at 7,4": strings.Replace(json, "[4,4]", "[7,4]", 1),
		"this is no game of gather":                     `{"standings": []}`,
	} {
		wantRefusal(t, bad, says)
	}
}

func TestAForgeryWithGoodChecksumsMustKeepTheRules(t *testing.T) {
	stopped := func(r *Replay, turn, culprit int) {
		r.moves, r.Result = r.moves[:9], gather.Result{Turns: 40, Fault: &fault.Error{Turn: turn}, Culprit: culprit}
	}
	for says, forge := range map[string]func(*Replay){
		"turn 7: the game ends here with a score of 7": func(r *Replay) { r.Result.Turns = 6 },
		"turn 6: the moves end here with nobody":       func(r *Replay) { r.moves, r.Result.Turns = r.moves[:18], 6 },
		"turn 7: a player holds every unit, which":     func(r *Replay) { r.moves = append(r.moves, 0, 0, 0) },
		"turn 5: the game is at its cap":               func(r *Replay) { r.MaxTurns = 5 },
		"turn 7: a player holds every unit, but":       func(r *Replay) { r.Result = gather.Result{Turns: 40} },
		"turn 3: the moves end here with no finish":    func(r *Replay) { r.moves, r.Result = r.moves[:9], gather.Result{Turns: 40} },
		"turn 3: the moves end here, which a fault":    func(r *Replay) { stopped(r, 9, 1) },
		"turn 3: the fault is said to be player 4's":   func(r *Replay) { stopped(r, 4, 4) },
	} {
		r := parse(t, fixture("format1.replay"))
		forge(r)
		wantRefusal(t, written(r), says)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(fixture("format1.replay")))
	f.Add([]byte(fixture("play.json")))
	f.Fuzz(func(t *testing.T, data []byte) {
		r, err := Parse(t.Context(), "game", data)
		if err == nil {
			parse(t, written(r))
		} else if !input.IsBad(err) {
			t.Fatal(err)
		}
	})
}
