package gather

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/agon/agon/engine"
	"github.com/agon/agon/random"
)

// An Observation is what a seat of [NewEngineGame] is shown: a [View] as plain data.
type Observation struct {
	N  int `json:"n"`
	L  int `json:"l"`
	W  int `json:"w"`
	ID int `json:"id"`
	// Turn is the turn being chosen, from 1. When the game is over it is one more than were played.
	Turn  int `json:"turn"`
	Units Set `json:"units"`
	// Players and Marks are indexed by the move that leads to each place.
	Players [NumMoves]Set `json:"players"`
	Marks   [NumMoves]Set `json:"marks"`
	// Finished says that someone holds every unit.
	Finished bool `json:"finished"`
}

// NewEngineGame returns gather as a game for package engine. Starts and maxTurns are as in a [Setup].
// A step is a turn, seat i has id i + 1, an action is a move's name, and an observation is an
// [*Observation]. With agents from [EngineAgent], [engine.Play] returns to every seat the
// turns that [Game.Play] gives for the same seed. It is much slower than that.
func NewEngineGame(b Board, starts []Point, maxTurns int) (engine.Game, error) {
	if err := cmp.Or(b.Check(), Setup{Starts: starts, MaxTurns: maxTurns}.check(b)); err != nil {
		return nil, err
	}
	var names []string
	for m := range NumMoves {
		names = append(names, m.String())
	}
	return &engineGame{b, slices.Clone(starts), cmp.Or(maxTurns, b.DefaultMaxTurns()), engine.Names(names...)}, nil
}

// An engineGame is a board and its setup as an [engine.Game].
type engineGame struct {
	board    Board
	starts   []Point // nil if chance decides them
	maxTurns int
	legal    engine.Actions
}

func (g *engineGame) Info() engine.Info {
	return engine.Info{Name: "gather", Seats: g.board.N, Lowest: new(big.Rat), Highest: big.NewRat(int64(g.maxTurns), 1), LowerIsBetter: true}
}

func (g *engineGame) NewState(chance *random.Stream) (engine.State, error) {
	n, starts := g.board.N, g.starts
	if starts == nil {
		starts = make([]Point, n)
		g.board.scatter(starts, chance)
	}
	s := &state{engineGame: g, torus: newTorus(g.board), moves: make([]Move, n), shown: make([]Observation, n)}
	for seat := range n {
		s.acting = append(s.acting, seat)
	}
	s.torus.reset(starts)
	s.advance()
	return s, nil
}

// A state is a game in progress as an [engine.State].
type state struct {
	*engineGame
	torus    *torus
	acting   []int
	moves    []Move
	score    int
	finished bool
	shown    []Observation
}

func (s *state) Acting() []int            { return s.acting }
func (s *state) Legal(int) engine.Actions { return s.legal }

func (s *state) Returns() []*big.Rat {
	return slices.Repeat([]*big.Rat{big.NewRat(int64(s.score), 1)}, s.board.N)
}

func (s *state) Observe(seat int) engine.Observation {
	b, o := s.board, &s.shown[seat]
	v := View{id: seat + 1, torus: func() *torus { return s.torus }}
	*o = Observation{N: b.N, L: b.L, W: b.W, ID: v.id, Turn: v.Turn(), Units: v.Units(), Finished: s.finished}
	for place := range NumMoves {
		o.Players[place], o.Marks[place] = v.Players(place), v.Marks(place)
	}
	return o
}

func (s *state) Apply(actions []engine.Action) error {
	if err := engine.CheckActions(s, actions); err != nil {
		return err
	}
	for seat, action := range actions {
		s.moves[seat] = Move(s.legal.Index(action))
	}
	s.advance()
	return nil
}

func (s *state) advance() {
	s.finished = s.torus.advance(s.moves)
	s.score = s.torus.turn()
	if s.finished || s.score == s.maxTurns {
		s.acting = nil
	}
}

// Forfeit ends the game, and everyone scores the cap.
func (s *state) Forfeit(int) {
	s.acting = nil
	s.score = s.maxTurns
}

// EngineAgent returns a fresh player as an agent for any seat of [NewEngineGame].
func EngineAgent(p Player) engine.Agent { return &engineAgent{player: p} }

// An engineAgent builds a player's view from its observations.
type engineAgent struct {
	player Player
	relay  *Relay
	err    error
}

// view returns the player's view. That takes over the seat's stream, which no stand-in needs, since a fault ends the game.
func (a *engineAgent) view(from engine.View) *View {
	o := from.Observation.(*Observation)
	if a.relay == nil {
		a.relay, _ = NewRelay(Board{o.N, o.L, o.W}, o.ID, *from.Random) // the game has checked the board
	}
	return a.relay.View(o.Turn, o.Units, o.Players, o.Marks)
}

func (a *engineAgent) Prompt(from engine.View) {
	if p, ok := a.player.(Prompter); ok {
		p.Prompt(a.view(from))
	}
}

func (a *engineAgent) Act(from engine.View) engine.Action {
	v := a.view(from)
	m := a.player.Move(v)
	if !m.Legal() {
		a.err = illegal(a.player, v.Turn(), m) // the name of such a move is illegal too, so the engine asks for this
	}
	return engine.Name(m.String())
}

func (a *engineAgent) Err() error { return a.err }
