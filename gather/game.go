package gather

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/random"
)

// A Setup is what may differ between games on one board, apart from the team.
type Setup struct {
	// Seed decides the starts and each player's stream.
	Seed random.Seed
	// Starts, in order of id, replace those that the seed would give.
	Starts []Point
	// MaxTurns is the turn cap. Zero means [Board.DefaultMaxTurns].
	MaxTurns int
	// Observer, if any, is called after each turn, from turn 0, on the
	// goroutine that plays. An error from it stops the game.
	Observer func(*Frame) error
}

// A Frame is the state of a game after a turn. Its slices are indexed by id-1,
// and are overwritten in the next turn.
type Frame struct {
	Turn      int
	Moves     []Move // that led here; none in turn 0
	Positions []Point
	Units     []Set
}

// A Result is how a game ended.
type Result struct {
	// Turns is the score: the turns that the game took if it finished, and
	// otherwise the cap, after a fault too.
	Turns    int
	Finished bool
	// Fault is the fault that stopped the game, if any, and Culprit the id of
	// the player at fault.
	Fault   *fault.Error
	Culprit int
}

// A Game plays any number of games on one board, one at a time. It allocates
// nothing in a turn, and an earlier game has no effect on a later one.
type Game struct {
	torus    *torus
	streams  []random.Stream // the first for the starts, and then by id
	starts   []Point
	players  []Player
	prompted []int // the seats of the players that are a [Prompter]
	moves    []Move
	frame    Frame
	acting   int // the id of the player whose code is running, or nobody
}

// NewGame returns a game on the board, or the error of [Board.Check].
func NewGame(b Board) (*Game, error) {
	if err := b.Check(); err != nil {
		return nil, err
	}
	return &Game{
		torus:   newTorus(b),
		streams: make([]random.Stream, 1+b.N),
		starts:  make([]Point, b.N),
		players: make([]Player, b.N),
		moves:   make([]Move, b.N),
	}, nil
}

// Play plays one game. The team's functions, which come from [Strategy.Prepare],
// are dealt to ids 1 to N in turn, starting over when they run out.
//
// A player's fault is part of the result. An error is a bad team or setup, the
// context's error, the observer's, or a failure of the host that a
// [fault.Reporter] reported; the game then has no score.
func (g *Game) Play(ctx context.Context, team []func() Player, setup Setup) (Result, error) {
	if err := g.check(team, setup); err != nil {
		return Result{}, err
	}
	setup.MaxTurns = cmp.Or(setup.MaxTurns, g.torus.DefaultMaxTurns())
	result, err := g.play(ctx, team, setup)
	atFault := g.acting
	g.acting = nobody
	clear(g.players)
	if f, ok := errors.AsType[*fault.Error](err); ok && atFault != nobody {
		return Result{Turns: setup.MaxTurns, Fault: f, Culprit: atFault}, nil
	}
	return result, err
}

func (g *Game) check(team []func() Player, setup Setup) error {
	switch n := g.torus.N; {
	case len(team) == 0:
		return input.Errorf("the team is empty; name at least one player")
	case len(team) > n:
		return input.Errorf("n is %d but %d players are named; name fewer, or raise n", n, len(team))
	}
	return setup.check(g.torus.Board)
}

func (s Setup) check(b Board) error {
	switch {
	case s.MaxTurns < 0:
		return input.Errorf("the turn cap is %d; use 1 or more", s.MaxTurns)
	case s.Starts != nil:
		return b.CheckStarts(s.Starts)
	}
	return nil
}

// play leaves g.acting set if it is a player that stops the game.
func (g *Game) play(ctx context.Context, team []func() Player, setup Setup) (_ Result, err error) {
	turn, over := 0, false
	defer func() {
		over = true
		if g.acting == nobody {
			return // a panic now is the host's own
		}
		if value := recover(); value != nil {
			err = fault.Panicked(value, turn)
		}
	}()
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	views := g.deal(setup, func() *torus {
		if over {
			panic("gather: a View was used after its game")
		}
		return g.torus
	})
	for {
		finished := g.torus.advance(g.moves)
		if setup.Observer != nil {
			if err := setup.Observer(g.snapshot()); err != nil {
				return Result{}, err
			}
		}
		if turn == 0 {
			g.seat(team) // only now, so that the starts are observed even if it faults
		}
		if finished || turn == setup.MaxTurns {
			return Result{Turns: turn, Finished: finished}, nil
		}
		if err := ctx.Err(); err != nil {
			return Result{}, err
		}
		turn++
		if err := g.ask(views, turn); err != nil {
			return Result{}, err
		}
	}
}

// deal sets up turn 0. The views are new, so that one kept from an earlier game
// shows nothing of this one.
func (g *Game) deal(setup Setup, access func() *torus) []View {
	setup.Seed.Streams(g.streams)
	starts := setup.Starts
	if starts == nil {
		starts = g.starts
		g.torus.scatter(starts, &g.streams[0])
	}
	g.torus.reset(starts)
	clear(g.moves)
	views := make([]View, len(starts))
	for i := range views {
		views[i] = View{board: g.torus.Board, id: i + 1, stream: g.streams[i+1], torus: access}
	}
	return views
}

func (g *Game) seat(team []func() Player) {
	g.prompted = g.prompted[:0]
	for i := range g.players {
		g.acting = i + 1
		g.players[i] = team[i%len(team)]()
		if _, ok := g.players[i].(Prompter); ok {
			g.prompted = append(g.prompted, i)
		}
	}
	g.acting = nobody
}

// ask collects every move before any is made, since all move at once.
func (g *Game) ask(views []View, turn int) error {
	for _, i := range g.prompted {
		g.acting = i + 1
		g.players[i].(Prompter).Prompt(&views[i])
	}
	for i, p := range g.players {
		g.acting = i + 1
		m := p.Move(&views[i])
		if !m.Legal() {
			return illegal(p, turn, m)
		}
		g.moves[i] = m
	}
	g.acting = nobody
	return nil
}

// illegal returns the error for a player that made an illegal move.
func illegal(p Player, turn int, m Move) error {
	return fault.Illegal(p, turn, fmt.Sprintf("%v is not one of the nine moves; step by -1, 0 or 1 on each axis", m))
}

// snapshot copies the state, so that an observer cannot change the game.
func (g *Game) snapshot() *Frame {
	t, f := g.torus, &g.frame
	f.Turn, f.Moves, f.Positions, f.Units = t.turn(), f.Moves[:0], f.Positions[:0], f.Units[:0]
	if f.Turn > 0 {
		f.Moves = append(f.Moves, g.moves...)
	}
	for i, w := range t.walkers {
		f.Positions = append(f.Positions, Point{w.x, w.y})
		f.Units = append(f.Units, t.units(i+1))
	}
	return f
}
