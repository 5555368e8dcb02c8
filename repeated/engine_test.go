package repeated_test

import (
	"encoding/json"
	"math/big"
	"testing"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/engine"
	"github.com/agon/agon/engine/enginetest"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/fsm/fsmtest"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
)

// compare holds the engine equal to Match.Play, between agents that are made for each game.
func compare(t *testing.T, g *game.Game, rules repeated.Rules, row, column func() repeated.Agent) engine.Game {
	t.Helper()
	m := testutil.Must(repeated.NewMatch(g, rules))
	agents := func() []engine.Agent {
		return []engine.Agent{repeated.EngineAgent(g.Side(game.Row), row()), repeated.EngineAgent(g.Side(game.Column), column())}
	}
	err := enginetest.Compare(m.EngineGame(), 4, agents, func(seed random.Seed) (engine.Result, error) {
		r, err := m.Play(t.Context(), seed, row(), column())
		return engine.Result{Returns: r.Scores[:], Steps: r.Rounds, Faults: r.Faults[:]}, err
	})
	if err != nil {
		t.Errorf("%s, %+v: %v", g.Name(), rules, err)
	}
	return m.EngineGame()
}

// An erratic agent's play turns on all of its view, and now and then it faults.
type erratic struct{ mood int }

func (e *erratic) Prompt(v *repeated.View) {
	e.mood = v.Random().IntN(100)
	if e.mood == 0 {
		panic("in Prompt")
	}
}

func (e *erratic) Act(v *repeated.View) int {
	switch v.Random().IntN(60) {
	case 0:
		panic("in Act")
	case 1:
		return v.NumActions()
	case 2:
		return -1
	}
	sum := e.mood + v.Type() + int(v.Role())
	for round := range v.Played() {
		p := v.Past(round)
		sum += p.Action + 2*p.OpponentAction + p.Type + p.OpponentType*round
	}
	return sum % v.NumActions()
}

func TestEngineMatchesPlayInRandomGames(t *testing.T) {
	s := random.NewSeed(1).Stream()
	for range 150 {
		g := fsmtest.Game(s)
		rules := repeated.Rules{Rounds: 1 + s.IntN(30), Noise: fsmtest.Noise(s), PlayOn: s.IntN(2) == 0}
		var seats [2]func() repeated.Agent
		for role := range game.Role(2) {
			seats[role] = fsmtest.Table(s, g.Side(role)).NewAgent
			if s.IntN(2) == 0 {
				seats[role] = func() repeated.Agent { return new(erratic) }
			}
		}
		if err := enginetest.Check(compare(t, g, rules, seats[0], seats[1]), 1); err != nil {
			t.Error(err)
		}
	}
}

func TestEngineMatchesPlayForEveryBuiltinAgent(t *testing.T) {
	c := catalog.Builtin()
	for _, name := range c.Games.Names() {
		g, _ := c.Games.Get(name)
		var seats [2][]func() repeated.Agent
		for _, agent := range c.Agents.Names() {
			strategy, _ := c.Agents.Get(agent)
			for role := range game.Role(2) {
				if fresh, err := strategy.Prepare(t.Context(), g.Side(role)); err == nil {
					seats[role] = append(seats[role], fresh)
				}
			}
		}
		for i := range max(len(seats[0]), len(seats[1])) {
			compare(t, g, repeated.Rules{Rounds: 40, Noise: big.NewRat(1, 10)}, seats[0][i%len(seats[0])], seats[1][(i+1)%len(seats[1])])
		}
	}
}

func TestObservationsHideTheOpponentsTypeUntilAfterwards(t *testing.T) {
	state, _ := newMatch("bos-moods", repeated.Rules{Rounds: 1}).EngineGame().NewState(random.NewSeed(1).Stream())
	mood := state.Observe(1).(*repeated.Observation).Type
	before, _ := json.Marshal(state.Observe(0))
	if err := state.Apply([]engine.Action{engine.Name("stubborn"), engine.Name("compromise")}); err != nil {
		t.Fatal(err)
	}
	after := *state.Observe(0).(*repeated.Observation)
	if string(before) != `{"round":1}` || mood == "" || after.Last.OpponentType != mood || after.Last.OpponentAction != "compromise" || after.Last.Payoff != 7 {
		t.Errorf("against a %q mood, the row saw %s and then %+v", mood, before, after)
	}
	if next := state.Observe(1).(*repeated.Observation).Type; next != "" {
		t.Errorf("the column has the type %q after the match", next)
	}
}

func TestEngineAgentPassesOnTheHostsFailure(t *testing.T) {
	g, _ := catalog.Builtin().Games.Get("bos")
	agents := []engine.Agent{repeated.EngineAgent(g.Side(game.Row), always(0)), repeated.EngineAgent(g.Side(game.Column), hostTrouble{always(-1)})}
	if _, err := engine.Play(t.Context(), newMatch("bos", repeated.Rules{}).EngineGame(), agents, engine.Setup{}); err == nil {
		t.Error("the host's failure was scored")
	}
}

// BenchmarkMatch times a noisy match of 1000 rounds between agents that do no work.
func BenchmarkMatch(b *testing.B) {
	m := newMatch("bos-moods", repeated.Rules{Rounds: 1000, Noise: big.NewRat(1, 10)})
	for b.Loop() {
		m.Play(b.Context(), random.Seed{}, always(0), always(1))
	}
}
