package catalog_test

import (
	"math/big"
	"slices"
	"testing"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
)

// Each agent plays each game and role that it accepts, with noise, against random moves.
func TestEveryAgent(t *testing.T) {
	c := catalog.Builtin()
	if names := c.Agents.Names(); len(input.Index(names)) != len(names) {
		t.Errorf("a name is used twice in %v", names)
	}
	for _, e := range c.Agents.Entries() {
		t.Run(e.Name, func(t *testing.T) {
			s, err := c.Agents.Get(e.Name)
			if err != nil || e.Description == "" || e.Description != input.Line(e.Description) {
				t.Fatalf("%+v: %v", e, err)
			}
			seats := 0
			for _, name := range c.Games.Names() {
				g, _ := c.Games.Get(name)
				for _, role := range []game.Role{game.Row, game.Column} {
					if fresh, err := s.Prepare(t.Context(), g.Side(role)); err == nil {
						checkSeat(t, g, role, fresh)
						seats++
					}
				}
			}
			if seats == 0 {
				t.Error("it plays no game")
			}
		})
	}
}

func checkSeat(t *testing.T, g *game.Game, role game.Role, fresh func() repeated.Agent) {
	match, _ := repeated.NewMatch(g, repeated.Rules{Rounds: 60, Noise: big.NewRat(1, 5)})
	play := func(a repeated.Agent, seed uint64) (rounds []repeated.Round) {
		var seated [2]repeated.Agent
		seated[role] = a
		seated[role.Other()] = repeated.AgentFunc(func(v *repeated.View) int { return v.Random().IntN(v.NumActions()) })
		result, err := match.Trace(t.Context(), random.NewSeed(seed), seated[0], seated[1], func(r repeated.Round) { rounds = append(rounds, r) })
		if err != nil || result.Faults[role] != nil {
			t.Fatalf("in %s as %v: %v, %v", g.Name(), role, err, result.Faults[role])
		}
		return rounds
	}
	// One is made before the other matches and one after, to show state that is shared or left over.
	early := fresh()
	want := play(fresh(), 1)
	play(fresh(), 2)
	if !slices.Equal(play(early, 1), want) || !slices.Equal(play(fresh(), 1), want) {
		t.Errorf("in %s as %v the same seed gave another match", g.Name(), role)
	}
}

// Every command pays for this.
func BenchmarkBuiltin(b *testing.B) {
	for b.Loop() {
		catalog.Builtin()
	}
}

// Listing and the default tournament pay for this.
func BenchmarkBuildingEveryAgent(b *testing.B) {
	for b.Loop() {
		catalog.Builtin().Agents.Entries()
	}
}
