package protocol

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/game"
	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
)

// A Responder is the agent's end of one game, for a strategy in this process.
// It appends the answer to a move's line, without a line break.
type Responder func(answer, line []byte) ([]byte, error)

// A Starter returns the responder for a game's start line. It and all its responders are for one goroutine.
type Starter func(line []byte) (Responder, error)

// startMessage holds the keys that a strategy cannot know beforehand.
type startMessage struct {
	Game        int
	Seed        uint64 `json:",string"`
	Role        string
	N, L, W, ID int
}

// AgentStarter prepares a strategy for both roles of a game.
func AgentStarter(ctx context.Context, s repeated.Strategy, g *game.Game) (Starter, error) {
	roles := map[string]*moveReader{}
	for _, role := range [...]game.Role{game.Row, game.Column} {
		side := g.Side(role)
		if roles[side.Role().String()] != nil { // A symmetric game shows both players the row's side.
			continue
		}
		newAgent, err := s.Prepare(ctx, side)
		if err != nil {
			return nil, err
		}
		roles[side.Role().String()] = &moveReader{EncodeSide(side), newAgent, map[string]moveMessage{}}
	}
	return func(line []byte) (Responder, error) {
		var m startMessage
		if json.Unmarshal(line, &m) != nil || roles[m.Role] == nil {
			return nil, errUnreadable(line)
		}
		reader := roles[m.Role]
		agent := reader.newAgent()
		relay := repeated.NewRelay(reader.side, random.StreamAt(m.Seed))
		opening := fmt.Sprintf(`{"game":%d,"action":`, m.Game)
		return func(answer, line []byte) ([]byte, error) {
			move, err := reader.read(line)
			if err != nil {
				return nil, err
			}
			if move.hasLast {
				relay.Add(move.last)
			}
			action := agent.Act(relay.View(move.ownType))
			if action < 0 || action >= len(reader.actions) {
				return nil, fault.Illegal(agent, 0, fmt.Sprintf("it chose action %d, and has only 0 to %d", action, len(reader.actions)-1))
			}
			return append(append(append(answer, opening...), reader.actions[action]...), '}'), nil
		}, nil
	}, nil
}

// A moveReader reads the move lines of one side of a game.
type moveReader struct {
	*EncodedSide
	newAgent func() repeated.Agent
	// known caches messages by the text after the round, of which a game has few. BenchmarkRespond shows the need.
	known map[string]moveMessage
}

// A moveMessage is what a move line says. last is set only if hasLast is.
type moveMessage struct {
	ownType int
	hasLast bool
	last    game.Play
}

const maxKnown = 1 << 14

func (reader *moveReader) read(line []byte) (move moveMessage, err error) {
	_, rest, usual := bytes.Cut(line, []byte(`,"my_type":`))
	if move, ok := reader.known[string(rest)]; ok {
		return move, nil
	}
	var m struct {
		MyType json.RawMessage `json:"my_type"`
		Last   map[string]json.RawMessage
	}
	err = json.Unmarshal(line, &m)
	find := func(quoted []string, name json.RawMessage) int {
		i := slices.Index(quoted, string(name))
		if i < 0 {
			err = errors.ErrUnsupported
		}
		return i
	}
	move.ownType = find(reader.types, m.MyType)
	move.hasLast = m.Last != nil
	if move.hasLast {
		move.last = game.Play{
			Action: find(reader.actions, m.Last["action"]), OpponentAction: find(reader.opponentActions, m.Last["opponent_action"]),
			Type: find(reader.types, m.Last["my_type"]), OpponentType: find(reader.opponentTypes, m.Last["opponent_type"]),
		}
	}
	if err != nil {
		return move, errUnreadable(line)
	}
	if usual && len(reader.known) < maxKnown {
		reader.known[string(rest)] = move
	}
	return move, nil
}

// PlayerStarter prepares a strategy for each board as it first comes.
func PlayerStarter(ctx context.Context, s gather.Strategy) Starter {
	prepared := map[gather.Board]func() gather.Player{}
	return func(line []byte) (Responder, error) {
		var m startMessage
		if json.Unmarshal(line, &m) != nil {
			return nil, errUnreadable(line)
		}
		board := gather.Board{N: m.N, L: m.L, W: m.W}
		relay, err := gather.NewRelay(board, m.ID, random.StreamAt(m.Seed))
		if err == nil && prepared[board] == nil {
			prepared[board], err = s.Prepare(ctx, board)
		}
		if err != nil {
			return nil, err
		}
		player := prepared[board]()
		opening := fmt.Sprintf(`{"game":%d,"move":`, m.Game)
		return func(answer, line []byte) ([]byte, error) {
			view, err := readView(relay, line)
			if err != nil {
				return nil, err
			}
			move := player.Move(view)
			if !move.Legal() {
				return nil, fault.Illegal(player, 0, fmt.Sprintf("%v is not one of the nine moves", move))
			}
			return append(strconv.AppendQuote(append(answer, opening...), move.String()), '}'), nil
		}, nil
	}
}

func readView(relay *gather.Relay, line []byte) (*gather.View, error) {
	var m struct {
		Turn  int
		Units []int
		View  [gather.NumMoves]struct{ Players, Marks []int }
	}
	if json.Unmarshal(line, &m) != nil {
		return nil, errUnreadable(line)
	}
	var players, marks [gather.NumMoves]gather.Set
	for i, seen := range m.View {
		place := gather.MoveBy(i%3-1, i/3-1)
		players[place], marks[place] = gather.SetOf(seen.Players...), gather.SetOf(seen.Marks...)
	}
	return relay.View(m.Turn, gather.SetOf(m.Units...), players, marks), nil
}

func errUnreadable(line []byte) error {
	return fmt.Errorf("the message %s is not of the game that it joined", input.Quote(string(line)))
}
