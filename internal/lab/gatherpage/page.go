// Package gatherpage answers the lab's Gather page.
package gatherpage

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/experiment"
	gatherfamily "github.com/agon/agon/internal/family/gather"
	"github.com/agon/agon/internal/family/gather/replay"
	"github.com/agon/agon/internal/family/gather/trails"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/input/jsonapi"
	"github.com/agon/agon/internal/lab"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/random"
)

// The limits are what a browser can show and scrub through.
const (
	maxPlayers = 200
	maxSide    = 500
	maxMoves   = 2_000_000
	maxFile    = 32 << 20
)

// Routes returns the page's routes, by their paths.
func Routes() map[string]lab.Route {
	return map[string]lab.Route{
		"/api/gather/play":       play,
		"/api/gather/replay":     openReplay,
		"/api/gather/trails.png": pictureRoute("trails.png", "image/png", drawTrails),
		"/api/gather/game.gif":   pictureRoute("game.gif", "image/gif", trails.WriteGIF),
	}
}

func play(ctx context.Context, library *lab.Library, r lab.Request) (_ any, err error) {
	var request struct {
		Players  []string   `json:"players"`
		Settings lab.Values `json:"settings"`
	}
	if err := jsonapi.Decode(r.Body, &request); err != nil {
		return nil, err
	}
	if len(request.Players) == 0 {
		return nil, jsonapi.InField("players", input.Errorf("the team is empty; name at least one player"))
	}
	form, g := library.Form(), gatherfamily.NewGame()
	if g.Players, err = form.Players("players", request.Players...); err != nil {
		return nil, err
	}
	form.Limit("n", maxPlayers)
	form.Limit("l", maxSide)
	form.Limit("w", maxSide)
	if err := form.Set(g.Settings(), request.Settings, "n", "l", "w", "max-turns", "start", "seed"); err != nil {
		return nil, err
	}
	if n := cmp.Or(g.Board.N, len(g.Starts), len(g.Players)); n > maxPlayers {
		return nil, jsonapi.TooMuch("n", "%d players are past the lab's limit of %d; name fewer, or use the command line", n, maxPlayers)
	}

	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var file bytes.Buffer
	rt := form.Runtime()
	rt.Monitor = &moveLimiter{Monitor: rt.Monitor, board: &g.Board, stop: stop}
	rt.Exports = []experiment.Export{{Extension: replay.Extension, Writer: &file}}
	if _, err := g.Run(ctx, rt); err != nil || ctx.Err() != nil {
		return nil, jsonapi.InField("players", cmp.Or(context.Cause(ctx), err))
	}
	saved, err := replay.Parse(ctx, "", file.Bytes())
	if err != nil {
		return nil, err
	}
	return describe(ctx, saved, form.Command("agon gather play", g.Arguments()...), form.Notes())
}

// A moveLimiter stops a game that does become too long. Most end far short of their cap, so a high cap is no reason to refuse one.
type moveLimiter struct {
	experiment.Monitor
	board *gather.Board
	turns int64
	stop  context.CancelCauseFunc
}

func (m *moveLimiter) Advance(turns int64) {
	m.turns += turns
	if m.turns*int64(m.board.N) > maxMoves {
		m.stop(jsonapi.TooMuch("max-turns", "the game goes on past the lab's limit of %d moves; set this to at most %d", maxMoves, maxMoves/m.board.N))
	}
}

// readReplay reads and verifies the replay that is a request's body.
func readReplay(ctx context.Context, r lab.Request) (*replay.Replay, error) {
	data, err := jsonapi.ReadBody(r.Body, maxFile)
	if err != nil {
		return nil, jsonapi.InField("replay", err)
	}
	saved, err := replay.Parse(ctx, "", data)
	if err != nil {
		return nil, jsonapi.InField("replay", err)
	}
	if b := saved.Board; b.N > maxPlayers || max(b.L, b.W) > maxSide || saved.Played()*b.N > maxMoves {
		return nil, jsonapi.TooMuch("replay", "the game is past the lab's limits of %d players, sides of %d and %d moves; draw it with agon gather replay", maxPlayers, maxSide, maxMoves)
	}
	return saved, nil
}

func openReplay(ctx context.Context, _ *lab.Library, r lab.Request) (any, error) {
	saved, err := readReplay(ctx, r)
	if err != nil {
		return nil, err
	}
	name := cmp.Or(input.Line(r.Query.Get("name")), "game"+replay.Extension) // only ever shown
	return describe(ctx, saved, setting.CommandLine("agon gather replay", []string{name}, nil), []string{})
}

// pictureRoute answers a replay with the file that draw makes of it.
func pictureRoute(name, mediaType string, draw func(context.Context, io.Writer, *replay.Replay) error) lab.Route {
	return func(ctx context.Context, _ *lab.Library, r lab.Request) (any, error) {
		saved, err := readReplay(ctx, r)
		if err != nil {
			return nil, err
		}
		var file bytes.Buffer
		err = draw(ctx, &file, saved)
		return jsonapi.File{Name: name, Type: mediaType, Data: file.Bytes()}, err
	}
}

func drawTrails(ctx context.Context, w io.Writer, saved *replay.Replay) error {
	picture := trails.New(saved.Board, saved.Players)
	if err := saved.Play(ctx, picture.Observe); err != nil {
		return err
	}
	return picture.WritePNG(w, saved.Result)
}

// A game is all that the page needs to show any turn. docs/contributors/api.md has its keys.
type game struct {
	N        int          `json:"n"`
	L        int          `json:"l"`
	W        int          `json:"w"`
	MaxTurns int          `json:"max_turns"`
	Seed     random.Seed  `json:"seed"`
	Players  []string     `json:"players"`
	Turns    int          `json:"turns"`
	Finished bool         `json:"finished"`
	Bound    int          `json:"bound"`
	Fault    *fault.Error `json:"fault,omitempty"`
	Culprit  int          `json:"culprit,omitempty"`
	Start    [][2]int     `json:"start"`
	Steps    string       `json:"steps"`
	Meetings []meeting    `json:"meetings"`
	Replay   string       `json:"replay"`
	Command  string       `json:"command"`
	Notes    []string     `json:"notes"`
}

// A meeting is a turn and a cell at which someone gained a unit. All who were there then hold Units.
type meeting struct {
	Turn    int    `json:"turn"`
	Cell    [2]int `json:"cell"`
	Players []int  `json:"players"`
	Units   []int  `json:"units"`
}

func describe(ctx context.Context, r *replay.Replay, command string, notes []string) (*game, error) {
	g := &game{
		N: r.Board.N, L: r.Board.L, W: r.Board.W, MaxTurns: r.MaxTurns, Seed: r.Seed, Players: r.Players,
		Turns: r.Result.Turns, Finished: r.Result.Finished, Bound: r.Board.Bound(r.Starts), Fault: r.Result.Fault, Culprit: r.Result.Culprit,
		Meetings: []meeting{}, Command: command, Notes: notes,
	}
	held := make([]gather.Set, g.N)
	for seat, p := range r.Starts {
		g.Start = append(g.Start, [2]int{p.X, p.Y})
		held[seat] = gather.SetOf(seat + 1)
	}
	var steps, file strings.Builder
	err := r.Play(ctx, func(f *gather.Frame) error {
		for _, m := range f.Moves {
			steps.WriteByte('0' + byte(m))
		}
		for seat, cell := range f.Positions {
			if held[seat] == f.Units[seat] {
				continue
			}
			m := meeting{Turn: f.Turn, Cell: [2]int{cell.X, cell.Y}, Units: slices.Collect(f.Units[seat].All())}
			for other, p := range f.Positions {
				if p == cell {
					m.Players = append(m.Players, other+1)
					held[other] = f.Units[other]
				}
			}
			g.Meetings = append(g.Meetings, m)
		}
		return nil
	})
	if err == nil {
		err = r.Write(&file)
	}
	g.Steps, g.Replay = steps.String(), file.String()
	return g, err
}
