package replay

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/input"
)

// A script is the moves in the JSON of gather play, which may come before n does.
type script struct {
	moves []uint8
	// width is the number of moves in turn 1. Turn uneven is the first with another number, other.
	width, uneven, other int
	turns                int
}

// parseJSON reads the JSON of gather play. It takes the moves a turn at a time,
// so that they need little memory and an error can name its turn.
func parseJSON(ctx context.Context, text string) (*Replay, error) {
	var s script
	var h header
	fields := map[string]json.RawMessage{}
	if err := s.decode(ctx, json.NewDecoder(strings.NewReader(text)), fields); ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		return nil, input.Errorf("turn %d: %s; %s", s.turns, jsonProblem(err), remedy)
	}
	rest, _ := json.Marshal(fields)
	if err := json.Unmarshal(rest, &h); err != nil {
		return nil, input.Errorf("turn 0: %s; %s", jsonProblem(err), remedy)
	}
	r, err := h.replay()
	if err != nil {
		return nil, err
	}
	if s.turns > 0 && s.width != h.N {
		s.uneven, s.other = 1, s.width
	}
	if s.uneven > 0 {
		return nil, input.Errorf("turn %d: the number of moves is %d, but n is %d; %s", s.uneven, s.other, h.N, remedy)
	}
	r.moves = s.moves
	return r, nil
}

// decode reads the moves, and sets the other fields aside.
func (s *script) decode(ctx context.Context, d *json.Decoder, fields map[string]json.RawMessage) error {
	if _, err := d.Token(); err != nil {
		return err
	}
	for d.More() {
		key, err := d.Token()
		if err != nil {
			return err
		}
		var value json.RawMessage
		if key == "moves" {
			err = s.decodeMoves(ctx, d)
		} else if err = d.Decode(&value); err == nil {
			fields[fmt.Sprint(key)] = value
		}
		if err != nil {
			return err
		}
	}
	if _, err := d.Token(); err != nil {
		return err
	}
	if _, err := d.Token(); err != io.EOF {
		return errors.New("the file goes on after its end")
	}
	return nil
}

func (s *script) decodeMoves(ctx context.Context, d *json.Decoder) error {
	if open, err := d.Token(); err != nil {
		return err
	} else if open != json.Delim('[') {
		return errors.New("moves is not a list")
	}
	for d.More() && ctx.Err() == nil {
		var deltas [][]*int
		s.turns++
		if err := d.Decode(&deltas); err != nil {
			return err
		}
		if s.turns == 1 {
			s.width = len(deltas)
		} else if len(deltas) != s.width && s.uneven == 0 {
			s.uneven, s.other = s.turns, len(deltas)
		}
		for seat, delta := range deltas {
			m := gather.NumMoves
			if len(delta) == 2 && delta[0] != nil && delta[1] != nil {
				m = gather.MoveBy(*delta[0], *delta[1])
			}
			s.moves = append(s.moves, uint8(m))
			if !m.Legal() {
				return fmt.Errorf("player %d's move is not a step of -1, 0 or 1 on each axis", seat+1)
			}
		}
	}
	_, err := d.Token()
	return err
}

// jsonProblem words an error of encoding/json without Go's types.
func jsonProblem(err error) string {
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Sprintf("%s has a JSON %s where none belongs", cmp.Or(e.Field, "a move"), e.Value)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return "the file is cut short here"
	}
	return err.Error()
}
