package repeated_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"testing"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/fault"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
)

func newMatch(name string, rules repeated.Rules) *repeated.Match {
	g := testutil.Must(catalog.Builtin().Games.Get(name))
	return testutil.Must(repeated.NewMatch(g, rules))
}

func always(action int) repeated.Agent {
	return repeated.AgentFunc(func(*repeated.View) int { return action })
}

func near(t *testing.T, what string, count, of int, p float64) {
	t.Helper()
	if n := float64(of); math.Abs(float64(count)-n*p) > 4*math.Sqrt(n*p*(1-p)) {
		t.Errorf("%s: %d of %d, want a share of %v", what, count, of, p)
	}
}

func TestNoiseIsIndependentAndPicksAnotherAction(t *testing.T) {
	const rounds = 100_000
	counts := map[[2]int]int{}
	newMatch("rock-paper-scissors", repeated.Rules{Rounds: rounds, Noise: big.NewRat(3, 10)}).
		Trace(t.Context(), random.NewSeed(1), always(0), always(2), func(r repeated.Round) { counts[r.Actions]++ })
	for row, p := range []float64{0.7, 0.15, 0.15} {
		for column, q := range []float64{0.15, 0.15, 0.7} {
			near(t, fmt.Sprint(row, column), counts[[2]int{row, column}], rounds, p*q)
		}
	}
}

func TestViewsShowOwnTypeNowAndAllTypesAfterwards(t *testing.T) {
	const rounds = 30_000
	var views [2][]game.Play
	var moods []int
	spy := func(role game.Role) repeated.Agent {
		return repeated.AgentFunc(func(v *repeated.View) int {
			if role == game.Column {
				moods = append(moods, v.Type())
			} else if v.Type() != 0 {
				t.Error("Alice has a type")
			}
			if last, ok := v.Last(); ok {
				views[role] = append(views[role], last)
			}
			return v.Random().IntN(2)
		})
	}
	var played []game.Outcome
	newMatch("bos-moods", repeated.Rules{Rounds: rounds, Noise: big.NewRat(1, 10)}).
		Trace(t.Context(), random.NewSeed(1), spy(game.Row), spy(game.Column), func(r repeated.Round) { played = append(played, r.Outcome) })
	bad, badTwice, same := 0, 0, 0
	for i, o := range played[:rounds-1] {
		if views[game.Row][i] != (game.Play{Action: o.Actions[0], OpponentAction: o.Actions[1], OpponentType: moods[i]}) ||
			views[game.Column][i] != (game.Play{Action: o.Actions[1], OpponentAction: o.Actions[0], Type: moods[i]}) {
			t.Fatalf("round %d: %v was reported as %v and %v", i, o, views[0][i], views[1][i])
		}
		bad, badTwice, same = bad+moods[i], badTwice+moods[i]*moods[i+1], same+(o.Actions[0]^o.Actions[1]^1)
	}
	near(t, "bad moods", bad, rounds, 1.0/3)
	near(t, "two in a row", badTwice, bad, 1.0/3)
	near(t, "the agents' streams agree", same, rounds, 0.5)
}

type hostTrouble struct{ repeated.Agent }

func (hostTrouble) Err() error { return errors.New("no memory") }

func TestFaults(t *testing.T) {
	failing := func(fail func() int) repeated.Agent {
		return repeated.AgentFunc(func(v *repeated.View) int {
			if v.Played() == 4 {
				return fail()
			}
			return 0
		})
	}
	for kind, fail := range map[fault.Kind]func() int{fault.Crashed: func() int { panic("oops") }, fault.IllegalMove: func() int { return 2 }} {
		r, err := newMatch("chicken", repeated.Rules{}).Play(t.Context(), random.Seed{}, always(1), failing(fail))
		if f := r.Faults[1]; err != nil || r.Rounds != 4 || r.Faults[0] != nil || f == nil || f.Kind != kind || f.Turn != 5 {
			t.Errorf("%s: %+v, %v", kind, r, err)
		}
		r, _ = newMatch("chicken", repeated.Rules{PlayOn: true}).Play(t.Context(), random.Seed{}, always(0), failing(fail))
		if opponent, _ := r.Scores[0].Float64(); r.Rounds != 100 || r.Scores[1].RatString() != "-960" || opponent < -68 || opponent > -28 {
			t.Errorf("%s, playing on: %v", kind, r.Scores)
		}
	}
	if _, err := newMatch("bos", repeated.Rules{PlayOn: true}).Play(t.Context(), random.Seed{}, always(0), hostTrouble{always(-1)}); err == nil {
		t.Error("the host's failure was scored")
	}
}

func TestOverwritingAViewHurtsOnlyItsAgent(t *testing.T) {
	larger := testutil.Must(catalog.Builtin().Games.Get("rock-paper-scissors"))
	for _, side := range []game.Side{{}, larger.Side(game.Row)} {
		vandal := repeated.AgentFunc(func(v *repeated.View) int { v.Side = side; return 2 })
		r, err := newMatch("ipd", repeated.Rules{PlayOn: true}).Play(t.Context(), random.Seed{}, always(0), vandal)
		if err != nil || r.Rounds != 100 || r.Faults[0] != nil || r.Faults[1] == nil {
			t.Errorf("%+v, %v", r, err)
		}
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, err := newMatch("bos", repeated.Rules{Rounds: repeated.MaxRounds}).Trace(ctx, random.Seed{}, always(0), always(0), func(repeated.Round) { cancel() })
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
