package strategy_test

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strings"
	"testing"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
)

const (
	stubborn, compromise = 0, 1
	good, bad            = 0, 1
)

// A table is a match with two agents of the catalogue in its seats.
type table struct {
	game  *game.Game
	match *repeated.Match
	seats [2]func() repeated.Agent
}

// gameOf returns a built-in game, or parses one that is written out.
func gameOf(text string) *game.Game {
	if strings.Contains(text, "payoffs") {
		return testutil.Must(game.Parse("variant.yaml", []byte(text)))
	}
	return testutil.Must(catalog.Builtin().Games.Get(text))
}

func seat(t testing.TB, name, row, column string, rules repeated.Rules) table {
	tb := table{game: gameOf(name)}
	tb.match = testutil.Must(repeated.NewMatch(tb.game, rules))
	for role, spec := range []string{row, column} {
		s := testutil.Must(catalog.Builtin().Agents.Get(spec))
		tb.seats[role] = testutil.Must(s.Prepare(t.Context(), tb.game.Side(game.Role(role))))
	}
	return tb
}

func (tb table) play(t testing.TB, seed uint64, watch func(repeated.Round)) repeated.Result {
	r, err := tb.match.Trace(t.Context(), random.NewSeed(seed), tb.seats[0](), tb.seats[1](), watch)
	if err != nil || r.Faults[0] != nil || r.Faults[1] != nil {
		t.Fatal(err, r.Faults)
	}
	return r
}

func TestTotalsInBos(t *testing.T) {
	for pair, want := range map[[2]string][2]int{
		{"uncompromising", "uncompromising"}: {0, 0}, {"uncompromising", "follower"}: {693, 297},
		{"uncompromising", "reluctant"}: {175, 75}, {"uncompromising", "punitive"}: {14, 6},
		{"follower", "follower"}: {0, 0}, {"follower", "reluctant"}: {297, 693}, {"follower", "punitive"}: {285, 665},
		{"reluctant", "reluctant"}: {0, 0}, {"reluctant", "punitive"}: {86, 174}, {"punitive", "punitive"}: {0, 0},
		{"accommodating", "reluctant"}: {300, 700},
	} {
		for s := range 2 {
			r := seat(t, "bos", pair[s], pair[1-s], repeated.Rules{}).play(t, 1, nil)
			if got := fmt.Sprintf("[%s %s]", r.Scores[s].RatString(), r.Scores[1-s].RatString()); got != fmt.Sprint(want) {
				t.Errorf("%v in seating %d: got %s, want %v", pair, s, got, want)
			}
		}
	}
}

// Each reader of moods is held to its description, written as plain code.
func TestMoodReaders(t *testing.T) {
	type step func(mine, theirs, mood int) (want int)
	for name, fresh := range map[string]func() step{
		"reluctant-moods": func() step {
			count := 0
			return func(_, theirs, mood int) int {
				if count == 3 {
					count = 0
					return compromise
				}
				count++
				if theirs != stubborn || mood != bad {
					count = 0
				}
				return stubborn
			}
		},
		"punitive-moods": func() step {
			strikes, yielding := 0, false
			return func(_, theirs, mood int) int {
				if yielding {
					yielding = false
					return compromise
				}
				yielding = theirs == stubborn && mood == bad && strikes < 3
				if theirs == stubborn && mood == good {
					strikes++
				}
				return stubborn
			}
		},
		"mood-switcher": func() step {
			next := stubborn
			return func(_, theirs, mood int) int {
				want := next
				if theirs == compromise && mood == good || theirs == stubborn && mood == bad {
					next = stubborn + compromise - want
				}
				return want
			}
		},
		"mood-pleaser": func() step {
			next := stubborn
			return func(_, theirs, mood int) (want int) {
				want, next = next, compromise
				if theirs == compromise && mood == good || theirs == stubborn && mood == bad {
					next = stubborn
				}
				return want
			}
		},
		"mood-swinger": func() step {
			holding := -1
			return func(_, theirs, mood int) (want int) {
				want = holding
				if holding < 0 {
					want, holding = map[int]int{good: compromise, bad: stubborn}[mood], theirs
				} else if theirs != holding {
					holding = -1
				}
				return want
			}
		},
	} {
		role, names := game.Row, [2]string{name, "random"}
		if name == "mood-swinger" {
			role, names = game.Column, [2]string{"random", name}
		}
		tb := seat(t, "bos-moods", names[0], names[1], repeated.Rules{Rounds: 60})
		s, _ := catalog.Builtin().Agents.Get(name)
		if _, err := s.Prepare(t.Context(), tb.game.Side(role.Other())); !errors.Is(err, repeated.ErrOtherRole) {
			t.Errorf("%s in the other role: %v", name, err)
		}
		for seed := range uint64(100) {
			next := fresh()
			tb.play(t, seed, func(r repeated.Round) {
				if p := r.Play(role); p.Action != next(p.Action, p.OpponentAction, r.Types[game.Column]) {
					t.Fatalf("%s, seed %d: %+v", name, seed, r)
				}
			})
		}
	}
}

func TestFictitiousPlayIsABestReplyToItsCounts(t *testing.T) {
	for role, names := range [][2]string{{"fictitious-play", "equilibrium:index=2"}, {"random", "fictitious-play"}} {
		role, ties, firsts := game.Role(role), 0, 0
		tb := seat(t, "bos-moods", names[0], names[1], repeated.Rules{Rounds: 40})
		side := tb.game.Side(role)
		for seed := range uint64(300) {
			var counts [2][2]int64 // by mood and the opponent's action
			tb.play(t, seed, func(r repeated.Round) {
				now, mood := r.Play(role), r.Types[game.Column]
				var values [2]big.Rat
				total := counts[0][0] + counts[0][1] + counts[1][0] + counts[1][1]
				for m, c := range counts {
					weight := big.NewRat(c[0]+c[1], max(1, total))
					if role == game.Column {
						weight.SetInt64(int64(1 - (m ^ mood)))
					}
					for theirs := range 2 {
						belief := big.NewRat(1, 2)
						if c[0]+c[1] > 0 {
							belief.SetFrac64(c[theirs], c[0]+c[1])
						}
						for mine := range 2 {
							o := game.Play{Action: mine, OpponentAction: theirs}.Outcome(role)
							o.Types[game.Column] = m
							payoff := side.ExactPayoff(o.Play(role))
							values[mine].Add(&values[mine], payoff.Mul(payoff, belief).Mul(payoff, weight))
						}
					}
				}
				switch values[now.Action].Cmp(&values[1-now.Action]) {
				case -1:
					t.Fatalf("%v played %d with values %v", role, now.Action, values)
				case 0:
					if total > 0 {
						ties, firsts = ties+1, firsts+1-now.Action
					}
				}
				counts[mood][now.OpponentAction]++
			})
		}
		if ties < 20 || math.Abs(float64(2*firsts-ties)) > 4*math.Sqrt(float64(ties)) {
			t.Errorf("%v broke %d of %d ties one way", role, firsts, ties)
		}
	}
}

func TestChoiceProbabilities(t *testing.T) {
	logistic := func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
	for _, c := range []struct {
		game, row, column string
		role              game.Role
		mood              int
		want              float64 // of the first action
	}{
		{"rock-paper-scissors", "random", "random", game.Row, good, 1.0 / 3},
		{"rock-paper-scissors", "equilibrium", "random", game.Row, good, 1.0 / 3},
		{"bos", "random", "equilibrium", game.Column, good, 0.7},
		{"bos-moods", "equilibrium:index=2", "random", game.Row, good, 0.7},
		{"bos-moods", "random", "equilibrium:index=2", game.Column, good, 0.55},
		{"bos-moods", "random", "equilibrium:index=3", game.Column, bad, 0.1},
		{"bos", "exponential-weights", "uncompromising", game.Row, good, logistic(-3)},
		{"bos", "exponential-weights:rate=0.2", "accommodating", game.Row, good, logistic(0.2 * 7)},
		{"bos", "exponential-weights:rate=0.2,feedback=own", "accommodating", game.Row, good, logistic(0.2 * 7)},
		{"bos", "exponential-weights:rate=1e50", "accommodating", game.Row, good, 1},
		{"bos-moods", "uncompromising", "exponential-weights:rate=0.2", game.Column, good, logistic(0.2 * -3)},
		{"bos-moods", "uncompromising", "exponential-weights:rate=0.2", game.Column, bad, logistic(0.2 * 7)},
		{"bos-moods", "exponential-weights:rate=0.2", "equilibrium", game.Row, good, logistic(0.2 * (14.0/3 - 1))},
	} {
		n, first := 0.0, 0.0
		seat(t, c.game, c.row, c.column, repeated.Rules{Rounds: 30_000}).play(t, 1, func(r repeated.Round) {
			if r.Types[game.Column] == c.mood {
				n++
				if r.Actions[c.role] == 0 {
					first++
				}
			}
		})
		if math.Abs(first/n-c.want) > 0.015 {
			t.Errorf("%+v: got %v", c, first/n)
		}
	}
}

func TestOwnFeedbackKnowsOnlyWhatItTried(t *testing.T) {
	// Against a defector, a first round of cooperating earns 0 and says nothing of defecting.
	for spec, want := range map[string]float64{"exponential-weights:rate=50": 0, "exponential-weights:rate=50,feedback=own": 0.25} {
		tb, cooperated := seat(t, "ipd", spec, "equilibrium", repeated.Rules{Rounds: 2}), 0.0
		for seed := range uint64(2000) {
			var last repeated.Round
			tb.play(t, seed, func(r repeated.Round) { last = r })
			cooperated += float64(1-last.Actions[game.Row]) / 2000
		}
		if math.Abs(cooperated-want) > 0.04 {
			t.Errorf("%s cooperated in round 2 with probability %v, want %v", spec, cooperated, want)
		}
	}
}
