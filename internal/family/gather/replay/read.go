package replay

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/random"
)

// Load reads a replay file, or the JSON of gather play, and verifies it against the rules.
func Load(ctx context.Context, path string) (*Replay, error) {
	data, err := input.ReadFile(path, maxBytes)
	if err != nil {
		return nil, err
	}
	return Parse(ctx, path, data)
}

// Parse is [Load] for a file that has been read. Its errors name the source.
func Parse(ctx context.Context, source string, data []byte) (*Replay, error) {
	text, err := input.Text(source, data)
	if err != nil {
		return nil, err
	}
	parse := parseLines
	if strings.HasPrefix(strings.TrimSpace(text), "{") {
		parse = parseJSON
	}
	r, err := parse(ctx, text)
	if err == nil {
		err = r.Play(ctx, nil)
	}
	if bad, ok := errors.AsType[*input.Error](err); ok {
		bad.Place.Source = source
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

// A lineReader returns the lines of a text that are not blank. Its Place is that of the last one.
type lineReader struct {
	rest string
	input.Place
}

// next returns "" at the end.
func (l *lineReader) next() (line string) {
	for line == "" && l.rest != "" {
		line, l.rest, _ = strings.Cut(l.rest, "\n")
		line = strings.TrimSpace(line)
		l.Line++
	}
	return line
}

// checked returns the next line, apart from the checksum that ends it.
func (l *lineReader) checked() (content, sum string) {
	line := l.next()
	if i := strings.LastIndexAny(line, " \t"); i >= 0 {
		return strings.TrimSpace(line[:i]), line[i+1:]
	}
	return line, ""
}

func parseLines(ctx context.Context, text string) (*Replay, error) {
	l := &lineReader{rest: text}
	number, signed := strings.CutPrefix(strings.Join(strings.Fields(l.next()), " "), signature)
	switch v, err := strconv.Atoi(number); {
	case !signed || err != nil || v < 1:
		return nil, l.Errorf("this is no replay; name a %s or .json file that agon gather play --out wrote", Extension)
	case v > version:
		return nil, l.Errorf("this replay has format %d, and this agon reads up to format %d; use a newer agon", v, version)
	}
	var sum checksum
	var h header
	content, check := l.checked()
	sum.add([]byte(content))
	if check != sum.String() {
		return nil, l.Errorf("turn 0: the settings, starts and result do not match their checksum, so they were changed or cut short; %s", remedy)
	}
	if err := json.Unmarshal([]byte(content), &h); err != nil {
		return nil, l.Errorf("turn 0: %v; %s", jsonProblem(err), remedy)
	}
	r, err := h.replay()
	if err != nil {
		return nil, l.Errorf("%v", err)
	}
	var scratch []byte
	for turn := 1; ctx.Err() == nil; turn++ {
		content, check := l.checked()
		switch last := strings.TrimSpace(l.rest) == ""; {
		case content == "end" && !last:
			return nil, l.Errorf("turn %d: the file goes on after its end; keep one game in a file", turn-1)
		case content == "end" && check != sum.String():
			return nil, l.Errorf("turn %d: the last checksum does not match, so turns were changed or removed; %s", turn-1, remedy)
		case content == "end":
			return r, nil
		case last:
			return nil, l.Errorf("turn %d: the file is cut short here, with no end line; copy it again", r.Played()+min(len(content), 1))
		case len(content) != r.Board.N:
			return nil, l.Errorf("turn %d: the number of moves is %d, but n is %d; %s", turn, len(content), r.Board.N, remedy)
		}
		for seat := range len(content) {
			m := content[seat] - '0'
			r.moves = append(r.moves, m)
			if !gather.Move(m).Legal() {
				return nil, l.Errorf("turn %d: player %d's move is %q, and not a digit from 0 to 8; %s", turn, seat+1, content[seat], remedy)
			}
		}
		scratch = append(scratch[:0], content...)
		sum.add(scratch)
		if check != string(sum.appendShort(scratch[:0])) {
			return nil, l.Errorf("turn %d: the moves do not match their checksum, so they were changed; %s", turn, remedy)
		}
	}
	return nil, ctx.Err()
}

// replay returns a game that has no moves yet.
func (h *header) replay() (*Replay, error) {
	if h.Turns == nil || h.Finished == nil || h.Start == nil || h.Players == nil {
		return nil, input.Errorf("this is no game of gather, which has players, start, turns and finished; name a file that agon gather play --out wrote")
	}
	r := &Replay{
		Board: gather.Board{N: h.N, L: h.L, W: h.W}, MaxTurns: h.MaxTurns,
		Result: gather.Result{Turns: *h.Turns, Finished: *h.Finished, Fault: h.Fault, Culprit: h.Culprit},
	}
	if err := h.fillIn(r); err != nil {
		return nil, input.Errorf("turn 0: %v", err)
	}
	return r, nil
}

// fillIn checks the settings, and gives the replay its players, starts and seed.
func (h *header) fillIn(r *Replay) (err error) {
	switch err := r.Board.Check(); {
	case err != nil:
		return err
	case h.MaxTurns < 1 || h.MaxTurns > math.MaxInt32:
		return input.Errorf("max_turns is %d; use from 1 to %d", h.MaxTurns, math.MaxInt32)
	case len(h.Players) != h.N:
		return input.Errorf("n is %d but the number of players is %d; give one name for each", h.N, len(h.Players))
	}
	for _, name := range h.Players {
		r.Players = append(r.Players, input.Line(name))
	}
	if f := h.Fault; f != nil {
		f.Kind = fault.Kind(input.Line(string(f.Kind)))
	}
	for i, cell := range h.Start {
		if len(cell) != 2 {
			return input.Errorf("the start of player %d is not a cell; write [x, y]", i+1)
		}
		r.Starts = append(r.Starts, gather.Point{X: cell[0], Y: cell[1]})
	}
	if r.Seed, err = random.ParseSeed(h.Seed); err != nil {
		return err
	}
	return r.Board.CheckStarts(r.Starts)
}
