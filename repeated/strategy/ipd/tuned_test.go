package ipd_test

import (
	"fmt"
	"math"
	"math/big"
	"strings"
	"testing"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/internal/fsm/markov"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated/machine"
)

var tunedNames = []string{"zd-extort-2", "zd-extort-4", "zd-gtft-2", "zd-gen-2", "zd-set-2", "zero-determinant", "generous-tit-for-tat"}

func table(r, s, t, p any) string {
	return fmt.Sprintf("{cooperate: {cooperate: [%[1]v, %[1]v], defect: [%[2]v, %[3]v]}, defect: {cooperate: [%[3]v, %[2]v], defect: [%[4]v, %[4]v]}}", r, s, t, p)
}

func symmetric(r, s, t, p any) *game.Game {
	return parseGame("actions: [cooperate, defect]\npayoffs: " + table(r, s, t, p))
}

func longRun(t *testing.T, g *game.Game, row, column string) [2]float64 {
	tables := [2]*fsm.Table{fsm.TableOf(agent(t, row, g.Side(game.Row))), fsm.TableOf(agent(t, column, g.Side(game.Column)))}
	return testutil.Must(markov.NewModel(g, new(big.Rat)).LongRun(t.Context(), tables[0], tables[1], nil))
}

// states returns a strategy's machine without its description, which names the payoffs.
func states(spec string, g *game.Game) string {
	m := testutil.Must(testutil.Must(builtin().Agents.Get(spec)).(machine.Maker).MachineFor(g))
	_, text, _ := strings.Cut(string(m.Source()), "\nstart:")
	return text
}

func TestDonationGames(t *testing.T) {
	for _, c := range []struct {
		game        *game.Game
		row, column string
		want        [2]float64
	}{
		{symmetric(0.5, -1, 1.5, 0), "zd-extort-2", "cooperator", [2]float64{0.625, 0.3125}},
		{symmetric(0.2, -1, 1.2, 0), "defector", "generous-tit-for-tat", [2]float64{0.2, -1.0 / 6}},
		{symmetric(2, -1, 3, 0), "zd-extort-4:payoffs=game", "defector", [2]float64{0, 0}},
		{symmetric(2, -1, 3, 0), "zd-set-2", "cooperator", [2]float64{2, 2}},
		{symmetric(0.5, -1, 1.5, 0), "zd-extort-2:payoffs=3,0,5,1", "cooperator", [2]float64{0.75, 0.125}},
	} {
		got := longRun(t, c.game, c.row, c.column)
		if math.Abs(got[0]-c.want[0])+math.Abs(got[1]-c.want[1]) > 1e-9 {
			t.Errorf("%s against %s: got %v, want %v", c.row, c.column, got, c.want)
		}
	}
}

func TestTheRelationHoldsInRandomDilemmas(t *testing.T) {
	stream := random.NewSeed(14).Stream()
	orders := []string{"actions: [cooperate, defect]", "actions: [defect, cooperate]", "row: {actions: [cooperate, defect]}\ncolumn: {actions: [defect, cooperate]}"}
	for i := range 60 {
		s := stream.IntN(41) - 30
		p := s + 1 + stream.IntN(20)
		r := p + 1 + stream.IntN(20)
		temptation := r + 1 + stream.IntN(20)
		g := parseGame(orders[i%len(orders)] + "\npayoffs: " + table(r, s, temptation, p))
		opponent := fmt.Sprintf("memory-one:cc=%d/10,cd=%d/10,dc=%d/10,dd=%d/10", stream.IntN(11), stream.IntN(11), stream.IntN(11), stream.IntN(11))
		type relation struct{ baseline, slope float64 }
		relations := map[string]relation{
			"zd-extort-2": {float64(p), 0.5}, "zd-extort-4": {float64(p), 0.25}, "zd-gtft-2": {float64(r), 0.5}, "zd-gen-2": {float64(r), 0.5},
			"zero-determinant": {float64(p), 1.0 / 3}, fmt.Sprintf("zero-determinant:baseline=%d/2,slope=0", p+r): {float64(p+r) / 2, 0},
		}
		if p <= 2 && 2 <= r {
			relations["zd-set-2"] = relation{2, 0}
		}
		for spec, want := range relations {
			means := longRun(t, g, opponent, spec)
			if math.Abs(means[0]-want.baseline-want.slope*(means[1]-want.baseline)) > 1e-8 {
				t.Errorf("%s against %s at %v: means %v", spec, opponent, []int{r, s, temptation, p}, means)
			}
		}
		if 2*r >= temptation+s {
			if means := longRun(t, g, "defector", "generous-tit-for-tat"); means[0] > float64(r)+1e-8 {
				t.Errorf("at %v a defector earns %v from generous-tit-for-tat", []int{r, s, temptation, p}, means[0])
			}
		}
	}
}

func TestUnitsAndIdleTypesChangeNothing(t *testing.T) {
	classic := table(3, 0, 5, 1)
	games := []*game.Game{
		symmetric(300, 0, 500, 100), symmetric(-0.7, -1, -0.5, -0.9),
		parseGame("row: {actions: [cooperate, defect]}\ncolumn: {actions: [cooperate, defect], types: {a: 1/2, b: 1/2}}\npayoffs: {a: " + classic + ", b: " + classic + "}"),
	}
	for _, spec := range tunedNames {
		for _, g := range games {
			if spec != "zd-set-2" && states(spec, g) != states(spec, usual()) {
				t.Errorf("%s is another strategy in\n%s", spec, g.YAML())
			}
		}
	}
}

func TestGamesWithoutTheStrategyAreRefused(t *testing.T) {
	const players = "row: {actions: [cooperate, defect]}\ncolumn: {actions: [cooperate, defect]"
	for _, c := range []struct {
		specs []string
		game  *game.Game
		want  string
	}{
		{tunedNames, symmetric(4, 0, 3, 2), "no Prisoner's Dilemma"},
		{tunedNames, symmetric(3, 1, 5, 0), "no Prisoner's Dilemma"},
		{tunedNames, parseGame(players + "}\npayoffs: [[[3, 6], [0, 10]], [[5, 0], [1, 2]]]"), "payoffs differ"},
		{tunedNames, parseGame(players + ", types: {a: 1/2, b: 1/2}}\npayoffs: {a: " + table(3, 0, 5, 1) + ", b: " + table(4, 0, 5, 1) + "}"), "depend on the players' types"},
		{[]string{"zd-set-2"}, symmetric(0.5, -1, 1.5, 0), "from P = 0 to R = 0.5"},
		{[]string{"generous-tit-for-tat"}, symmetric(3, 0, 10, 1), "no room to forgive"},
		{[]string{"zero-determinant:phi=3/26"}, symmetric(30, 0, 50, 10), "at most 3/130"},
	} {
		for _, spec := range c.specs {
			for role := range game.Role(2) {
				_, err := testutil.Must(builtin().Agents.Get(spec)).Prepare(t.Context(), c.game.Side(role))
				if !input.IsBad(err) || !strings.Contains(err.Error(), c.want) {
					t.Errorf("%s as %v: got %v, want %q", spec, role, err, c.want)
				}
			}
		}
		if _, err := testutil.Must(builtin().Agents.Get("zd-extort-2:payoffs=3,0,5,1")).Prepare(t.Context(), c.game.Side(game.Row)); err != nil {
			t.Error("named payoffs must serve in any game:", err)
		}
	}
}

func TestOnlyAChangedStrategyHasANewVersion(t *testing.T) {
	version := func(spec string, g *game.Game) int {
		return testutil.Must(builtin().Agents.Get(spec)).(interface{ VersionIn(*game.Game) int }).VersionIn(g)
	}
	donation := symmetric(2, -1, 3, 0)
	for _, spec := range tunedNames {
		if version(spec, usual()) != 1 || version(spec+":payoffs=game", usual()) != 1 || version(spec+":payoffs=3,0,5,1", donation) != 1 {
			t.Errorf("%s has a new version for ipd's payoffs", spec)
		}
	}
	for spec, want := range map[string]int{
		"zd-extort-2": 2, "zd-extort-4:payoffs=game": 2, "zd-gen-2:payoffs=2,-1,3,0": 2, "zero-determinant:phi=1/9": 2,
		"zero-determinant:phi=1/9,payoffs=game": 1, "generous-tit-for-tat": 2, "generous-tit-for-tat:payoffs=game": 1,
	} {
		if got := version(spec, donation); got != want {
			t.Errorf("%s has version %d in the donation game, not %d", spec, got, want)
		}
	}
}
