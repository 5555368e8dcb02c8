package experiment

import (
	"context"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/game"
	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/repeated"
)

// A LivePlan is a [Plan] that can say what a job needs, so that it is started only when its laptops have room.
type LivePlan interface {
	Demand(ctx context.Context, lane int, repeat int64) (protocol.Demand, error)
}

func (p *leaguePlan) Demand(ctx context.Context, lane int, _ int64) (protocol.Demand, error) {
	if err := p.ready(ctx); err != nil {
		return protocol.Demand{}, err
	}
	m := p.lanes[lane].meeting
	return p.host.Demand(programsOf(p.agents[m.entrants[0]], p.agents[m.entrants[1]]), p.processes(m)), nil
}

func (s *season) Demand(ctx context.Context, lane int, repeat int64) (protocol.Demand, error) {
	host, err := s.openHost(ctx)
	if err != nil {
		return protocol.Demand{}, err
	}
	l, g := s.lanes[lane], new(teamGame)
	n := s.Venues[l.venue].N
	if l.entrant == everyone {
		dealer := dealer{seed: s.Seed, entrants: len(s.Agents), seats: n}
		g.Team = dealer.team(int(repeat))
	}
	return host.Demand(dealt(s.programs(s.team(l, g)), n), s.processes(l)), nil
}

// An Entrant is what an argument names, in whichever family. It has a Program, or else one or both of the others.
type Entrant struct {
	Name    string
	Agent   repeated.Strategy
	Player  gather.Strategy
	Program *protocol.Program
	// Game is the one that a program's manifest names, or nil.
	Game *game.Game
}

// FindEntrant returns what an argument names, for a caller that does not know the family yet.
func FindEntrant(c *catalog.Catalog, spec string) (e Entrant, err error) {
	rt := Runtime{Catalog: c}
	if c.Players.Has(spec) {
		p, err := findPlayer(rt, spec)
		e = (Entrant{Name: p.name, Player: p.strategy})
		if !c.Agents.Has(spec) {
			return e, err
		}
	}
	a, err := findAgent(rt, spec)
	if err != nil && e.Player != nil {
		return e, nil // its parameters are the player's
	}
	e.Name, e.Agent, e.Program = a.name, a.strategy, a.program
	if err == nil && e.Program != nil && e.Program.Game != "" {
		e.Game, err = gameNamedIn(rt, e.Program.Path, e.Program.Game)
	}
	return e, err
}
