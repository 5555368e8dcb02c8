package equilibrium_test

import (
	"encoding/json"
	"math/big"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/agon/agon/equilibrium"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/testutil"
)

func checkList(t *testing.T, got, want []string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestBattleOfTheSexes(t *testing.T) {
	for _, c := range []struct {
		name string
		game *game.Game
		all  []string
		one  int
	}{
		{"bos", bos(), []string{
			"[[1 0]] [[0 1]] 7 3",
			"[[7/10 3/10]] [[7/10 3/10]] 21/10 21/10",
			"[[0 1]] [[1 0]] 3 7",
		}, 1},
		{"bos-moods", bos(2, 1), []string{
			"[[1 0]] [[0 1] [1 0]] 14/3 13/3",
			"[[7/10 3/10]] [[11/20 9/20] [1 0]] 21/10 91/30",
			"[[3/10 7/10]] [[1 0] [1/10 9/10]] 21/10 119/30",
		}, 0},
		{"never in a bad mood", bos(1, 0), []string{
			"[[1 0]] [[0 1] [1 0]] 7 3",
			"[[7/10 3/10]] [[7/10 3/10] [1 0]] 21/10 21/10",
			"[[0 1]] [[1 0] [0 1]] 3 7",
		}, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			checkList(t, texts(all(t, c.game, 1)), c.all)
			checkList(t, []string{text(one(t, c.game))}, c.all[c.one:c.one+1])
		})
	}
}

// In a 2x2 coordination game the tracing procedure ends at the risk-dominant equilibrium.
func TestOneIsRiskDominant(t *testing.T) {
	for _, c := range []struct {
		row, column [2]int64 // what meeting at each action pays
		want        string
	}{
		{[2]int64{9, 2}, [2]int64{1, 3}, "[[1 0]] [[1 0]] 9 1"},
		{[2]int64{5, 2}, [2]int64{1, 3}, "[[0 1]] [[0 1]] 2 3"},
	} {
		g := newGame(player(2), player(2), func(o game.Outcome) (*big.Rat, *big.Rat) {
			if a := o.Actions[0]; a == o.Actions[1] {
				return whole(c.row[a]), whole(c.column[a])
			}
			return whole(0), whole(0)
		})
		checkList(t, []string{text(one(t, g))}, []string{c.want})
	}
}

// The expected equilibria were computed with Gambit 16.7.0 and checked with lrsnash.
func TestAgainstGambit(t *testing.T) {
	data := testutil.Must(os.ReadFile("testdata/equilibria.json"))
	var file struct {
		Games []struct {
			Name       string
			Row        [][]*big.Rat `json:"row_payoffs"`
			Column     [][]*big.Rat `json:"col_payoffs"`
			Equilibria []struct {
				Row, Col     []*big.Rat
				RowPayoff    *big.Rat `json:"row_payoff"`
				ColumnPayoff *big.Rat `json:"col_payoff"`
			}
		}
	}
	if err := json.Unmarshal(data, &file); err != nil || len(file.Games) == 0 {
		t.Fatalf("no games: %v", err)
	}
	for _, c := range file.Games {
		t.Run(c.Name, func(t *testing.T) {
			g := newGame(player(len(c.Row)), player(len(c.Row[0])), func(o game.Outcome) (*big.Rat, *big.Rat) {
				return c.Row[o.Actions[0]][o.Actions[1]], c.Column[o.Actions[0]][o.Actions[1]]
			})
			var want []string
			for _, e := range c.Equilibria {
				want = append(want, text(equilibrium.Equilibrium{
					Strategies: [2][][]*big.Rat{{e.Row}, {e.Col}},
					Payoffs:    [2]*big.Rat{e.RowPayoff, e.ColumnPayoff},
				}))
			}
			checkList(t, texts(all(t, g, 0)), want)
		})
	}
}
