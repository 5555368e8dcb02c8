package replay

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/input"
)

// A moveList holds the moves in the JSON of gather play, which may come before n does.
type moveList struct {
	moves []uint8
	// counts has the number of moves in each turn that has been read.
	counts []int32
}

// parseJSON reads the JSON of gather play. It takes the moves a turn at a time,
// so that they need little memory and an error can name its turn.
func parseJSON(ctx context.Context, text string) (*Replay, error) {
	var list moveList
	var h header
	fields := map[string]json.RawMessage{}
	err := list.decode(ctx, json.NewDecoder(strings.NewReader(text)), fields)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, input.Errorf("turn %d: %s; %s", len(list.counts), jsonProblem(err), remedy)
	}
	rest, _ := json.Marshal(fields)
	if err := json.Unmarshal(rest, &h); err != nil {
		return nil, input.Errorf("turn 0: %s; %s", jsonProblem(err), remedy)
	}
	r, err := h.replay()
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(list.counts, func(count int32) bool { return int(count) != h.N }); i >= 0 {
		return nil, input.Errorf("turn %d: the number of moves is %d, but n is %d; %s", i+1, list.counts[i], h.N, remedy)
	}
	r.moves = list.moves
	return r, nil
}

// decode reads the moves, and sets the other fields aside.
func (list *moveList) decode(ctx context.Context, d *json.Decoder, fields map[string]json.RawMessage) error {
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
			err = list.decodeMoves(ctx, d)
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

func (list *moveList) decodeMoves(ctx context.Context, d *json.Decoder) error {
	if open, err := d.Token(); err != nil {
		return err
	} else if open != json.Delim('[') {
		return errors.New("moves is not a list")
	}
	for d.More() && ctx.Err() == nil {
		var deltas [][]*int
		err := d.Decode(&deltas)
		list.counts = append(list.counts, int32(len(deltas)))
		if err != nil {
			return err
		}
		for seat, delta := range deltas {
			m := gather.NumMoves
			if len(delta) == 2 && delta[0] != nil && delta[1] != nil {
				m = gather.MoveBy(*delta[0], *delta[1])
			}
			list.moves = append(list.moves, uint8(m))
			if !m.Legal() {
				return fmt.Errorf("player %d's move is not a step of -1, 0 or 1 on each axis", seat+1)
			}
		}
	}
	_, err := d.Token()
	return err
}

// jsonProblem describes an error of encoding/json without Go's types.
func jsonProblem(err error) string {
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Sprintf("%s has a JSON %s where none belongs", cmp.Or(e.Field, "a move"), e.Value)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return "the file is cut short here"
	}
	return err.Error()
}
