package spatial

import (
	"cmp"
	"context"
	"math/big"
	"slices"
	"strings"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/tournament"
	"github.com/agon/agon/spatial"
)

// The games that one or two numbers decide.
const (
	donationGame    = "donation"
	snowdriftGame   = "snowdrift"
	publicGoodsGame = "public-goods"
)

// SpatialGames names the games that only cells play, which are in no catalogue.
func SpatialGames() []string { return []string{donationGame, snowdriftGame, publicGoodsGame} }

// findGame sets a setup's game, and the metadata about it.
func (s *ModelSettings) findGame(ctx context.Context, setup *modelSetup) (err error) {
	meta, zero, one := &setup.metadata, new(big.Rat), big.NewRat(1, 1)
	if s.usesB() {
		meta.B = s.Model.B
	}
	switch formula := s.plays(SpatialGames()...); {
	case formula && s.hasAgents():
		return setting.Errorf("agents", "%s is played once by cooperators and defectors; give agents a game from agon list games or a file, such as --game ipd", input.Fold(s.Game))
	case s.hasAgents():
		return s.findAgents(ctx, setup)
	case s.playsClassic():
		meta.Reach = max(1, num.Float(meta.B))
		return nil
	case s.Game == "":
		meta.Payoffs = s.Payoffs
	case !formula:
		if err := s.findMatrix(setup); err != nil {
			return err
		}
	case s.plays(donationGame):
		meta.Game, meta.C = donationGame, s.C
		meta.Payoffs = []*big.Rat{new(big.Rat).Sub(meta.B, s.C), new(big.Rat).Neg(s.C), meta.B, zero}
	case s.R == nil && s.plays(snowdriftGame):
		return setting.Errorf("game", "snowdrift needs its ratio of cost to benefit; add one from 0 to 1, such as --r 0.3")
	case s.R == nil:
		return setting.Errorf("game", "public-goods needs the factor that multiplies each pot; add one, such as --r 4.5")
	case s.plays(snowdriftGame):
		meta.Game, meta.R = snowdriftGame, s.R
		meta.Payoffs = []*big.Rat{one, new(big.Rat).Sub(one, s.R), new(big.Rat).Add(one, s.R), zero}
	default:
		if s.PlaysSelf() {
			warnUnused(setup.rt.Monitor, "self", "in the public goods game a cell plays only in groups")
		}
		meta.Game, meta.R = publicGoodsGame, s.R
		meta.Reach = max(1, num.Float(s.R))
		meta.Self, setup.model.NoSelf = false, false
		setup.model.Game, err = spatial.PublicGoods(s.R)
		return err
	}
	for _, payoff := range meta.Payoffs {
		meta.Reach = max(meta.Reach, num.Float(payoff), -num.Float(payoff))
	}
	setup.model.Game, err = spatial.NewGame(slices.Collect(slices.Chunk(meta.Payoffs, len(meta.names()))))
	return err
}

func (s *ModelSettings) findSymmetric(setup *modelSetup) (*game.Game, error) {
	g, err := experiment.Find("game", withSuggestions(setup.rt.Catalog.Games, SpatialGames()...), s.Game, game.Load)
	switch name, _, _ := strings.Cut(input.Fold(s.Game), ":"); {
	case g == nil && slices.Contains(SpatialGames(), name):
		return nil, setting.Errorf("game", "%s takes no parameters; use --b and --c for donation, and --r for the others", name)
	case err != nil:
		return nil, err
	case !g.Symmetric():
		return nil, setting.Errorf("game", "%s is not symmetric, and neighbours have no roles; use a game whose players have the same actions and payoffs, such as ipd", g.Name())
	}
	setup.metadata.Game = g.Name()
	return g, nil
}

// findMatrix makes a strategy of each of a game's actions.
func (s *ModelSettings) findMatrix(setup *modelSetup) error {
	g, err := s.findSymmetric(setup)
	if err != nil {
		return err
	}
	n := g.NumActions(game.Row)
	switch {
	case g.NumTypes(game.Row) > 1:
		return setting.Errorf("game", "%s has private types, so an action is not a whole strategy; let cells hold agents with --agents", g.Name())
	case n < 2 || n > spatial.MaxStrategies:
		return setting.Errorf("game", "%s has %s; cells need 2 to %d", g.Name(), report.Count(n, "action"), spatial.MaxStrategies)
	}
	setup.metadata.Strategies = g.Player(game.Row).Actions
	for i := range n * n {
		setup.metadata.Payoffs = append(setup.metadata.Payoffs, g.Payoff(game.Row, game.Outcome{Actions: [2]int{i / n, i % n}}))
	}
	return nil
}

// findAgents makes a strategy of each agent. Until they have played, all earn 0.
func (s *ModelSettings) findAgents(ctx context.Context, setup *modelSetup) (err error) {
	s.Game = cmp.Or(s.Game, "ipd")
	if _, err := s.findSymmetric(setup); err != nil {
		return err
	}
	t, rt := s.Matches, setup.rt
	if t.Agents, err = tournament.ExpandEntrants(tournament.MaxEntrants, setting.Split(s.Agents)); err != nil {
		return err
	}
	n := len(t.Agents)
	if n < 2 || n > spatial.MaxStrategies {
		return setting.Errorf("agents", "cells need 2 to %d agents to choose from, not %d; list them with commas, as in tit-for-tat,defector", spatial.MaxStrategies, n)
	}
	t.Game, rt.Monitor = s.Game, experiment.Silent{}
	field, err := t.Survey(ctx, rt)
	if err != nil {
		return err
	}
	meta := &setup.metadata
	meta.Sampled, meta.Strategies = field.NeedsSampling, field.Names
	switch {
	case t.Repeats > 0:
	case field.HasPrograms:
		t.Repeats = 100
	case meta.Sampled: // short matches vary more, and cost less
		t.Repeats = min(max(1000, 100_000/t.Rounds), 10_000)
	default:
		t.Repeats = 1000
	}
	setup.matches, setup.entrants = &t, t.Agents
	meta.Rounds, meta.Noise, meta.Samples = t.Rounds, t.Noise, t.Repeats
	meta.Reach = max(-field.Range[0], field.Range[1])
	setup.model.Game, err = spatial.NewGame(slices.Repeat([][]*big.Rat{slices.Repeat([]*big.Rat{new(big.Rat)}, n)}, n))
	return err
}
