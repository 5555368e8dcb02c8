package ipd_test

import (
	"encoding/csv"
	"fmt"
	"math/big"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
	"github.com/agon/agon/repeated/machine"
	"github.com/agon/agon/repeated/strategy/ipd"
)

// The tests share a catalogue, so that each machine is parsed once.
var builtin = sync.OnceValue(catalog.Builtin)

func parseGame(text string) *game.Game { return testutil.Must(game.Parse("game.yaml", []byte(text))) }

func usual() *game.Game { return testutil.Must(builtin().Games.Get("ipd")) }

// orders returns the dilemma with its actions listed in each order, for each player.
func orders() []*game.Game {
	const payoffs = "payoffs: {cooperate: {cooperate: [3, 3], defect: [0, 5]}, defect: {cooperate: [5, 0], defect: [1, 1]}}"
	return []*game.Game{
		usual(), parseGame("actions: [defect, cooperate]\n" + payoffs),
		parseGame("row: {actions: [cooperate, defect]}\ncolumn: {actions: [Defect, Cooperate]}\n" + payoffs),
	}
}

func agent(t *testing.T, spec string, side game.Side) repeated.Agent {
	return testutil.Must(testutil.Must(builtin().Agents.Get(spec)).Prepare(t.Context(), side))()
}

func scripted(moves string) repeated.Agent {
	return repeated.AgentFunc(func(v *repeated.View) int {
		return input.Find(v.Me().Actions, map[byte]string{'C': "cooperate", 'D': "defect"}[moves[v.Played()]])
	})
}

// A record holds a match's moves as the letters C and D, by role.
type record struct {
	played, chosen [2][]byte
	scores         [2]*big.Rat
}

func play(t *testing.T, g *game.Game, rules repeated.Rules, seed uint64, row, column repeated.Agent) (r record) {
	actions := [2][]string{g.Player(game.Row).Actions, g.Player(game.Column).Actions}
	result := testutil.Must(testutil.Must(repeated.NewMatch(g, rules)).Trace(t.Context(), random.NewSeed(seed), row, column, func(round repeated.Round) {
		for role, names := range actions {
			r.played[role] = append(r.played[role], names[round.Actions[role]][0]&^' ')
			r.chosen[role] = append(r.chosen[role], names[round.Chosen[role]][0]&^' ')
		}
	}))
	if result.Faults[0] != nil || result.Faults[1] != nil {
		t.Fatal(result.Faults)
	}
	r.scores = result.Scores
	return r
}

func rows(file string) [][]string {
	return testutil.Must(csv.NewReader(strings.NewReader(string(testutil.Must(os.ReadFile("testdata/" + file))))).ReadAll())[1:]
}

func TestMatchesAgreeWithAxelrod(t *testing.T) {
	g := usual()
	for _, want := range rows("matches.csv") {
		r := play(t, g, repeated.Rules{Rounds: testutil.Must(strconv.Atoi(want[2]))}, 1, agent(t, want[0], g.Side(game.Row)), agent(t, want[1], g.Side(game.Column)))
		got := []string{r.scores[0].RatString(), r.scores[1].RatString(), string(r.played[0][:20]), string(r.played[1][:20])}
		if !slices.Equal(got, want[3:]) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestScriptedMovesAgreeWithAxelrod(t *testing.T) {
	for i, g := range orders() {
		for _, want := range rows("scripted.csv") {
			r := play(t, g, repeated.Rules{Rounds: len(want[1])}, 1, scripted(want[1]), agent(t, want[0], g.Side(game.Column)))
			if got := string(r.played[game.Column]); got != want[2] {
				t.Errorf("in order %d got %s, want %v", i, got, want)
			}
		}
	}
}

// Axelrod's files have no noise, which parts a move as chosen from the move as played.
func TestRulesUnderNoise(t *testing.T) {
	// A plain rule returns the next move, from round 2 on.
	type plain func(chosen, mine, theirs string) byte
	last := func(moves string) byte { return moves[len(moves)-1] }
	when := func(defects bool) byte { return map[bool]byte{false: 'C', true: 'D'}[defects] }
	sorry, length, left := false, 0, 0
	for name, next := range map[string]plain{
		"alternator":          func(_, mine, _ string) byte { return when(last(mine) == 'C') },
		"cycler:moves=cdd":    func(_, mine, _ string) byte { return "CDD"[len(mine)%3] },
		"win-stay-lose-shift": func(_, mine, theirs string) byte { return when(last(mine) != last(theirs)) },
		"win-shift-lose-stay": func(_, mine, theirs string) byte { return when(last(mine) == last(theirs)) },
		"davis":               func(_, _, theirs string) byte { return when(len(theirs) >= 10 && strings.Contains(theirs, "D")) },
		"slow-tit-for-tat": func(_, mine, theirs string) byte {
			if n := len(theirs); n < 2 {
				return 'C'
			} else if theirs[n-1] == theirs[n-2] {
				return last(theirs)
			}
			return last(mine)
		},
		"contrite-tit-for-tat": func(chosen, mine, theirs string) byte {
			if sorry && last(mine) == 'C' {
				sorry = false
				return 'C'
			}
			sorry = sorry || last(chosen) == 'C' && last(mine) == 'D' && last(theirs) == 'C'
			return last(theirs)
		},
		"shubik": func(_, mine, theirs string) byte {
			left--
			if left <= 0 && last(mine) == 'C' && last(theirs) == 'D' {
				length++
				left = length
			}
			return when(left > 0)
		},
	} {
		g := usual()
		for seed := range uint64(100) {
			sorry, length, left = false, 0, 0
			opponent := []string{"random", "cooperator"}[seed%2]
			r := play(t, g, repeated.Rules{Rounds: 40, Noise: big.NewRat(1, 6)}, seed, agent(t, name, g.Side(game.Row)), agent(t, opponent, g.Side(game.Column)))
			for n := 1; n < 40; n++ {
				if r.chosen[0][n] != next(string(r.chosen[0][:n]), string(r.played[0][:n]), string(r.played[1][:n])) {
					t.Fatalf("%s in round %d: chose %s, played %s", name, n+1, r.chosen[0], r.played)
				}
			}
		}
	}
}

// Every branch of an opening, which four scripts cannot cover.
func TestOpenings(t *testing.T) {
	g := usual()
	for i := range 32 {
		theirs := strings.NewReplacer("0", "C", "1", "D").Replace(fmt.Sprintf("%05b", i)) + "CDC"
		probe := func(opening string, meek bool) string {
			if n := len(opening); !meek {
				return opening + theirs[n-1:7]
			}
			return (opening + "DDDDD")[:8]
		}
		for name, want := range map[string]string{
			"prober": probe("DCC", theirs[1:3] == "CC"), "hard-prober": probe("DDCC", theirs[1:3] == "CC"),
			"detective": probe("CDCC", theirs[:4] == "CCCC"),
			"handshake": map[bool]string{true: "CDCCCCCC", false: "CDDDDDDD"}[theirs[:2] == "CD"],
		} {
			if got := play(t, g, repeated.Rules{Rounds: 8}, 1, agent(t, name, g.Side(game.Row)), scripted(theirs)).played[0]; string(got) != want {
				t.Errorf("%s against %s: got %s, want %s", name, theirs, got, want)
			}
		}
	}
}

func TestAllButTheCountersAreMachinesThatCanBeCopied(t *testing.T) {
	var code []string
	for _, e := range ipd.Entries() {
		maker, ok := testutil.Must(builtin().Agents.Get(e.Name)).(machine.Maker)
		if !ok {
			code = append(code, e.Name)
			continue
		}
		m := testutil.Must(maker.MachineFor(usual()))
		if m.Name() != e.Name || !strings.HasPrefix(m.Description(), e.Description) && e.Name != "cycler" {
			t.Errorf("%+v is the machine %s: %s", e, m.Name(), m.Description())
		}
		if strings.Contains("\n"+string(m.Source()), "\nname:") {
			t.Errorf("a copy of %s would not take its file's name", e.Name)
		}
		if table := fsm.TableOf(agent(t, e.Name, usual().Side(game.Row))); len(table.Notes) > 0 {
			t.Error(table.Notes)
		}
	}
	if want := "[gradual hard-majority omega-tit-for-tat original-gradual shubik soft-majority]"; fmt.Sprint(code) != want {
		t.Errorf("these are no machines: %v", code)
	}
}

func TestOtherGamesAreRefused(t *testing.T) {
	side := testutil.Must(builtin().Games.Get("chicken")).Side(game.Row)
	for _, e := range append(ipd.Entries(), ipd.Entry{Name: "zd-set-2:payoffs=game"}) {
		if _, err := testutil.Must(builtin().Agents.Get(e.Name)).Prepare(t.Context(), side); !input.IsBad(err) {
			t.Errorf("%s: got %v", e.Name, err)
		}
	}
}
