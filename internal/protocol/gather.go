package protocol

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/input"
)

// Player returns the seat as a player of gather.
func (s *Seat) Player() gather.Player {
	if s.process.line != nil {
		return livePlayer{player{s}}
	}
	return player{s}
}

// A player is a seat as a [gather.Player].
type player struct{ *Seat }

// A livePlayer is asked along with all the others, so that a turn waits for the network only once.
type livePlayer struct{ player }

func (p livePlayer) Prompt(v *gather.View) {
	if p.process.err == nil {
		p.ask(v)
		p.process.flush()
	}
}

// ask queues the move message, after the start message if this is the first.
func (p player) ask(v *gather.View) {
	if p.game == "" {
		b := v.Board()
		p.queue(fmt.Appendf(p.begin(Gather, v.Random()), `,"n":%d,"l":%d,"w":%d,"id":%d`, b.N, b.L, b.W, v.ID()))
		p.appendEnd = func(m []byte, finished bool) []byte {
			return strconv.AppendBool(append(m, `,"finished":`...), finished)
		}
	}
	p.queue(appendView(p.open("move"), v))
}

func (p player) Move(v *gather.View) gather.Move {
	const none = gather.NumMoves
	if p.process.err != nil {
		return none
	}
	if p.process.line == nil {
		p.ask(v)
	}
	reply, ok := p.answer(v.Turn())
	if !ok {
		return none
	}
	move := parseMove(reply.Move)
	if !move.Legal() {
		p.process.fail(fault.IllegalMove, v.Turn(), `its move was %s, and must be [dx, dy] with each -1, 0 or 1, or a name such as "north-east"`, quoteRaw(reply.Move))
	}
	return move
}

func appendView(m []byte, v *gather.View) []byte {
	m = strconv.AppendInt(append(m, `,"turn":`...), int64(v.Turn()), 10)
	m = append(appendSet(append(m, `,"units":`...), v.Units()), `,"view":[`...)
	for i := range 9 {
		dx, dy := i%3-1, i/3-1
		m = strconv.AppendInt(append(m, `{"dx":`...), int64(dx), 10)
		m = strconv.AppendInt(append(m, `,"dy":`...), int64(dy), 10)
		m = appendSet(append(m, `,"players":`...), v.Players(gather.MoveBy(dx, dy)))
		m = append(appendSet(append(m, `,"marks":`...), v.Marks(gather.MoveBy(dx, dy))), "},"...)
	}
	return append(m[:len(m)-1], ']')
}

func appendSet(m []byte, s gather.Set) []byte {
	m = append(m, '[')
	for i := range s.All() {
		if m[len(m)-1] != '[' {
			m = append(m, ',')
		}
		m = strconv.AppendInt(m, int64(i), 10)
	}
	return append(m, ']')
}

// parseMove returns an illegal move for anything that is no move.
func parseMove(raw json.RawMessage) gather.Move {
	var delta []*float64
	var name string
	if json.Unmarshal(raw, &delta) != nil && json.Unmarshal(raw, &name) != nil {
		return gather.NumMoves
	}
	name = strings.ReplaceAll(input.Fold(name), "_", "-")
	for m := range gather.NumMoves {
		dx, dy := m.Delta()
		if name == m.String() || len(delta) == 2 && delta[0] != nil && delta[1] != nil && *delta[0] == float64(dx) && *delta[1] == float64(dy) {
			return m
		}
	}
	return gather.NumMoves
}
