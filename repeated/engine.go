package repeated

import (
	"math/big"
	"slices"

	"github.com/agon/agon/engine"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/matchrand"
	"github.com/agon/agon/random"
)

// An Observation is what a seat of [Match.EngineGame] is shown.
type Observation struct {
	// Round is the round being chosen, from 1. When the match is over it is one more than were played.
	Round int `json:"round"`
	// Type is the seat's own type in this round, or "" if it has none.
	Type string `json:"my_type,omitempty"`
	// Last is the round before. It is zero in round 1.
	Last Report `json:"last,omitzero"`
}

// A Report is a [game.Play] in words, with what it paid. Its actions are those played, after noise.
type Report struct {
	Action         string  `json:"action"`
	OpponentAction string  `json:"opponent_action"`
	Type           string  `json:"my_type,omitempty"`
	OpponentType   string  `json:"opponent_type,omitempty"`
	Payoff         float64 `json:"payoff"`
	OpponentPayoff float64 `json:"opponent_payoff"`
}

// sideNames holds the names of the actions and types on one side of a game. A player without types has the one type "".
type sideNames struct {
	actions, opponentActions engine.Actions
	types, opponentTypes     []string
}

func namesOf(side game.Side) sideNames {
	me, opponent := side.Me(), side.Opponent()
	return sideNames{engine.Names(me.Actions...), engine.Names(opponent.Actions...), append(me.TypeNames(), ""), append(opponent.TypeNames(), "")}
}

// EngineGame returns the whole match as a game for package engine. A step is a round, a seat
// is a role, an action is a name, and an observation is an [*Observation]. With agents
// from [EngineAgent], [engine.Play] gives what [Match.Play] does for the same seed.
func (m *Match) EngineGame() engine.Game {
	g := m.model.Game
	return &engineGame{m, [2]sideNames{namesOf(g.Side(game.Row)), namesOf(g.Side(game.Column))}}
}

// An engineGame is a match as an [engine.Game].
type engineGame struct {
	*Match
	names [2]sideNames
}

func (g *engineGame) Info() engine.Info {
	always := func(payoff *big.Int) *big.Rat {
		return g.unscale(new(big.Int).Mul(payoff, big.NewInt(int64(g.rules.Rounds))))
	}
	return engine.Info{Name: g.model.Game.Name(), Seats: 2, Lowest: always(g.model.Lowest), Highest: always(g.model.Highest)}
}

func (g *engineGame) NewState(chance *random.Stream) (engine.State, error) {
	s := &state{engineGame: g, draws: matchrand.Draws{Stream: *chance}, acting: []int{0, 1}}
	s.event = g.model.Draw(s.draws.At(0))
	return s, nil
}

// A state is a match in progress as an [engine.State].
type state struct {
	*engineGame
	draws     matchrand.Draws
	acting    []int
	played    int
	event     matchrand.Event // of the round being chosen
	last      game.Outcome
	totals    [2]big.Int
	forfeited [2]bool
	shown     [2]Observation
}

func (s *state) Acting() []int                 { return s.acting }
func (s *state) Legal(seat int) engine.Actions { return s.names[seat].actions }

func (s *state) Returns() []*big.Rat {
	return []*big.Rat{s.unscale(&s.totals[0]), s.unscale(&s.totals[1])}
}

func (s *state) Observe(seat int) engine.Observation {
	o, names := &s.shown[seat], &s.names[seat]
	*o = Observation{Round: s.played + 1}
	if s.acting != nil {
		o.Type = names.types[s.event.Types[seat]]
	}
	if s.played > 0 {
		side, p := s.model.Game.Side(game.Role(seat)), s.last.Play(game.Role(seat))
		o.Last = Report{
			Action: names.actions.At(p.Action).Name(), OpponentAction: names.opponentActions.At(p.OpponentAction).Name(),
			Type: names.types[p.Type], OpponentType: names.opponentTypes[p.OpponentType],
			Payoff: side.Payoff(p), OpponentPayoff: side.OpponentPayoff(p),
		}
	}
	return o
}

func (s *state) Apply(actions []engine.Action) error {
	if err := engine.CheckActions(s, actions); err != nil {
		return err
	}
	s.last = s.model.Outcome(s.event, [2]int{s.Legal(0).Index(actions[0]), s.Legal(1).Index(actions[1])})
	s.pay(&s.totals, s.last, s.forfeited)
	s.played++
	s.event = s.model.Draw(s.draws.At(s.played))
	if s.played == s.rules.Rounds {
		s.acting = nil
	}
	return nil
}

func (s *state) Forfeit(seat int) {
	s.forfeited[seat] = true
	if !s.rules.PlayOn {
		s.acting = nil
	}
}

// EngineAgent returns a fresh agent, made for one side of a game, as an agent for that seat of [Match.EngineGame].
func EngineAgent(side game.Side, a Agent) engine.Agent {
	return &engineAgent{agent: a, names: namesOf(side), relay: NewRelay(side, random.Stream{})}
}

// An engineAgent builds an agent's view from its observations.
type engineAgent struct {
	agent Agent
	names sideNames
	relay *Relay
	err   error
}

// show brings the view up to date, and calls use with it.
func (a *engineAgent) show(from engine.View, use func(*View)) {
	o, names := from.Observation.(*Observation), &a.names
	if len(a.relay.history) < o.Round-1 {
		a.relay.Add(game.Play{
			Action: names.actions.Index(engine.Name(o.Last.Action)), OpponentAction: names.opponentActions.Index(engine.Name(o.Last.OpponentAction)),
			Type: slices.Index(names.types, o.Last.Type), OpponentType: slices.Index(names.opponentTypes, o.Last.OpponentType),
		})
	}
	v := a.relay.View(slices.Index(names.types, o.Type))
	v.stream = *from.Random
	defer func() { *from.Random = v.stream }() // after a panic too, since a stand-in draws on from there
	use(v)
}

func (a *engineAgent) Prompt(from engine.View) {
	if p, ok := a.agent.(Prompter); ok {
		a.show(from, p.Prompt)
	}
}

func (a *engineAgent) Act(from engine.View) (action engine.Action) {
	a.show(from, func(v *View) {
		if i := a.agent.Act(v); i >= 0 && i < v.NumActions() {
			action = from.Legal.At(i)
		} else {
			a.err = illegal(a.agent, v, i) // the zero action is illegal too, so the engine asks for this
		}
	})
	return action
}

func (a *engineAgent) State() string {
	if s, ok := a.agent.(Stater); ok {
		return s.State()
	}
	return ""
}

// End adds the last round to the view, where an agent that is another process looks for it.
func (a *engineAgent) End(from engine.View) { a.show(from, func(*View) {}) }

func (a *engineAgent) Err() error { return a.err }
