package ipd_test

import (
	"math"
	"math/big"
	"strings"
	"testing"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/repeated"
)

// A tally compares how often a strategy cooperated with how often it should, for each situation.
type tally map[int]struct{ got, mean, variance float64 }

func (t tally) add(situation int, move byte, p float64) {
	c := t[situation]
	if move == 'C' {
		c.got++
	}
	c.mean, c.variance = c.mean+p, c.variance+p*(1-p)
	t[situation] = c
}

func (t tally) check(test *testing.T, name string, situations int) {
	if len(t) != situations {
		test.Errorf("%s met %d of %d situations", name, len(t), situations)
	}
	for situation, c := range t {
		if math.Abs(c.got-c.mean) > 4*math.Sqrt(c.variance) {
			test.Errorf("%s in situation %d: %+v", name, situation, c)
		}
	}
}

func TestMemoryOneProbabilities(t *testing.T) {
	g := usual()
	for spec, want := range map[string]string{
		"generous-tit-for-tat": "1 1/3 1 1/3", "joss": "9/10 0 9/10 0", "naive-prober": "9/10 0 9/10 0",
		"soft-joss": "1 1/10 1 1/10", "firm-but-fair": "1 0 1 2/3", "grofman": "1 2/7 2/7 1",
		"stochastic-win-stay-lose-shift": "19/20 1/20 1/20 19/20",
		"zd-extort-2":                    "8/9 1/2 1/3 0", "zd-extort-4": "11/17 0 8/17 0", "zd-gtft-2": "1 1/8 1 1/4",
		"zd-gen-2": "1 9/16 1/2 1/8", "zd-set-2": "3/4 1/4 1/2 1/4", "zero-determinant": "11/13 1/2 7/26 0",
		"memory-one:cc=0.1,cd=0.2,dc=0.3,dd=0.4": "1/10 1/5 3/10 2/5",
		"generous-tit-for-tat:payoffs=4,0,5,2":   "1 2/3 1 2/3",
		"zd-extort-2:payoffs=game":               "8/9 1/2 1/3 0",
	} {
		var vector [4]*big.Rat
		a := agent(t, spec, g.Side(game.Row))
		table := fsm.TableOf(a)
		chance := func(state int) *big.Rat {
			if choice := table.Choices[state]; choice >= 0 {
				return big.NewRat(int64(1-choice), 1)
			}
			return table.Mixes[^table.Choices[state]].Probabilities[0]
		}
		if chance(table.Start).RatString() != "1" {
			t.Errorf("%s may open by defecting", spec)
		}
		for i, text := range strings.Fields(want) {
			vector[i] = testutil.Must(num.Parse(text))
			if got := chance(int(table.Next[table.Sight.Observe(game.Play{Action: i / 2, OpponentAction: i % 2})])); got.Cmp(vector[i]) != 0 {
				t.Errorf("%s after outcome %d: got %v, want %s", spec, i, got, text)
			}
		}
		r, counts := play(t, g, repeated.Rules{Rounds: 10_000, Noise: big.NewRat(1, 4)}, 1, a, agent(t, "random", g.Side(game.Column))), tally{}
		p := [4]float64{num.Float(vector[0]), num.Float(vector[1]), num.Float(vector[2]), num.Float(vector[3])}
		for n, move := range r.chosen[0][1:] {
			outcome := int(2*(r.played[0][n]-'C') + r.played[1][n] - 'C')
			counts.add(outcome, move, p[outcome])
		}
		counts.check(t, spec, 4)
	}
}

func TestChancesThatChangeOverAMatch(t *testing.T) {
	g := usual()
	for _, c := range []struct {
		spec       string
		situations int
		chance     func(theirs string) (situation int, p float64)
	}{
		{"random", 2, func(theirs string) (int, float64) { return min(len(theirs), 1), 0.5 }},
		{"memory-one:first=1/5,cc=0,dc=0", 2, func(theirs string) (int, float64) {
			return min(len(theirs), 1), 0.2 * float64(1-min(len(theirs), 1))
		}},
		{"feld", 7, func(theirs string) (int, float64) {
			if strings.HasSuffix(theirs, "D") {
				return -1, 0
			}
			return len(theirs) / 50, max(0.5, 1-float64(len(theirs))/400)
		}},
		{"tullock", 12, func(theirs string) (int, float64) {
			if len(theirs) < 11 {
				return -1, 1
			}
			c := strings.Count(theirs[len(theirs)-10:], "C")
			return c, float64(max(0, c-1)) / 10
		}},
	} {
		fresh, counts := testutil.Must(testutil.Must(builtin().Agents.Get(c.spec)).Prepare(t.Context(), g.Side(game.Row))), tally{}
		for seed := range uint64(200) {
			r := play(t, g, repeated.Rules{Rounds: 300}, seed, fresh(), agent(t, "random", g.Side(game.Column)))
			theirs := string(r.played[1])
			for n, move := range r.played[0] {
				situation, p := c.chance(theirs[:n])
				counts.add(situation, move, p)
			}
		}
		counts.check(t, c.spec, c.situations)
	}
}

func TestZeroDeterminantsTieTheMeans(t *testing.T) {
	const rounds = 20_000
	other := parseGame("actions: [defect, cooperate]\npayoffs: [[[0, 0], [3, -1]], [[-1, 3], [2, 2]]]")
	for _, c := range []struct {
		spec            string
		game            *game.Game
		baseline, slope float64
	}{
		{"zd-extort-2", usual(), 1, 0.5}, {"zd-gen-2", usual(), 3, 0.5}, {"zd-set-2", usual(), 2, 0},
		{"zero-determinant:baseline=2,slope=-1/2,phi=1/2", usual(), 2, -0.5},
		{"zd-gtft-2:payoffs=game", other, 2, 0.5}, {"zd-extort-2:payoffs=2,-1,3,0", other, 0, 0.5},
	} {
		for _, opponent := range []string{"random", "gradual"} {
			r := play(t, c.game, repeated.Rules{Rounds: rounds}, 1, agent(t, c.spec, c.game.Side(game.Row)), agent(t, opponent, c.game.Side(game.Column)))
			mine, theirs := num.Float(r.scores[0])/rounds, num.Float(r.scores[1])/rounds
			if math.Abs(theirs-c.baseline-c.slope*(mine-c.baseline)) > 0.08 {
				t.Errorf("%s against %s: means %v and %v", c.spec, opponent, mine, theirs)
			}
		}
	}
}

func TestImpossibleParameters(t *testing.T) {
	for spec, want := range map[string]string{
		"memory-one:cd=1.5":                     "cd: the probability of cooperating is from 0 to 1, not 1.5",
		"memory-one:first=-1":                   "first: the probability",
		"memory-one:first=2,dx=1":               `unknown parameter "dx"`,
		"cycler:moves=CXD":                      "not a run of the letters C and D",
		"cycler:moves=":                         "not a run",
		"zero-determinant:baseline=4":           "from P = 1 to R = 3",
		"zero-determinant:baseline=T":           "not a number, P or R",
		"zero-determinant:slope=2":              "from -0.25 to 1",
		"zero-determinant:slope=-1":             "from -0.25 to 1",
		"zero-determinant:phi=1":                "at most 3/13",
		"zero-determinant:phi=0":                "above 0",
		"zd-set-2:payoffs=3,0,5":                "four numbers",
		"zd-set-2:payoffs=3,0,5,x":              "payoffs: ",
		"zd-set-2:payoffs=1,1,1,1":              "no Prisoner's Dilemma",
		"generous-tit-for-tat:payoffs=3,0,10,1": "no room to forgive",
		"grudger:memory=2":                      "takes no parameters",
	} {
		s, err := builtin().Agents.Get(spec)
		if err == nil {
			_, err = s.Prepare(t.Context(), usual().Side(game.Row))
		}
		if !input.IsBad(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", spec, err, want)
		}
	}
}
