// Package gatherpage serves the lab's Gather page.
package gatherpage

import (
	"bytes"
	"cmp"
	"context"
	"net/http"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/family/gather/replay"
	"github.com/agon/agon/internal/family/gather/trails"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/web/guard"
	"github.com/agon/agon/internal/web/lab"

	gatherfamily "github.com/agon/agon/internal/family/gather"
)

// The limits are what a browser can show and scrub through.
const (
	maxPlayers = 200
	maxSide    = 500
	maxMoves   = 2_000_000
	maxFile    = 32 << 20
)

// New returns the page.
func New(l *lab.Lab) lab.Page {
	return lab.Page{
		Name: "gather", Title: "Gather",
		Summary: "Players on a torus must meet and pool what they know. How soon can they?",
		Routes: map[string]http.Handler{
			"POST /api/gather/play":       l.Run(func(r *http.Request) (any, error) { return play(r, l.Form()) }),
			"POST /api/gather/replay":     l.Run(replayFile),
			"POST /api/gather/trails.png": l.Run(drawTrails),
			"POST /api/gather/game.gif":   l.Run(animate),
		},
	}
}

func play(r *http.Request, form *lab.Form) (_ any, err error) {
	var request struct {
		Players  []string   `json:"players"`
		Settings lab.Values `json:"settings"`
	}
	if err := guard.Decode(r, &request); err != nil {
		return nil, err
	}
	if len(request.Players) == 0 {
		return nil, guard.InField("players", input.Errorf("the team is empty; name at least one player"))
	}
	g := gatherfamily.NewGame()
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
		return nil, guard.TooMuch("n", "%d players are past the lab's limit of %d; name fewer, or use the command line", n, maxPlayers)
	}

	ctx, stop := context.WithCancelCause(r.Context())
	defer stop(nil)
	var file bytes.Buffer
	rt := form.Runtime()
	rt.Monitor = &meter{Monitor: rt.Monitor, board: &g.Board, stop: stop}
	rt.Exports = []experiment.Export{{Extension: replay.Extension, Writer: &file}}
	if _, err := g.Run(ctx, rt); err != nil || ctx.Err() != nil {
		return nil, guard.InField("players", cmp.Or(context.Cause(ctx), err))
	}
	saved, err := replay.Parse(ctx, "", file.Bytes())
	if err != nil {
		return nil, err
	}
	return describe(ctx, saved, form.Command("agon gather play", g.Arguments()...), form.Notes())
}

// A meter stops a game that does become too long. Most end far short of their cap, so a high cap is no reason to refuse one.
type meter struct {
	experiment.Monitor
	board *gather.Board
	turns int64
	stop  context.CancelCauseFunc
}

func (m *meter) Advance(turns int64) {
	m.turns += turns
	if m.turns*int64(m.board.N) > maxMoves {
		m.stop(guard.TooMuch("max-turns", "the game goes on past the lab's limit of %d moves; set this to at most %d", maxMoves, maxMoves/m.board.N))
	}
}

// upload reads and verifies the replay that is a request's body.
func upload(r *http.Request) (*replay.Replay, error) {
	data, err := guard.Body(r, maxFile)
	if err != nil {
		return nil, guard.InField("replay", err)
	}
	saved, err := replay.Parse(r.Context(), "", data)
	if err != nil {
		return nil, guard.InField("replay", err)
	}
	if b := saved.Board; b.N > maxPlayers || max(b.L, b.W) > maxSide || saved.Played()*b.N > maxMoves {
		return nil, guard.TooMuch("replay", "the game is past the lab's limits of %d players, sides of %d and %d moves; draw it with agon gather replay", maxPlayers, maxSide, maxMoves)
	}
	return saved, nil
}

func replayFile(r *http.Request) (any, error) {
	saved, err := upload(r)
	if err != nil {
		return nil, err
	}
	name := cmp.Or(input.Line(r.URL.Query().Get("name")), "game"+replay.Extension) // only ever shown
	return describe(r.Context(), saved, setting.CommandLine("agon gather replay", []string{name}, nil), []string{})
}

func drawTrails(r *http.Request) (any, error) {
	saved, err := upload(r)
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	picture := trails.New(saved.Board, saved.Players)
	if err = saved.Play(r.Context(), picture.Observe); err == nil {
		err = picture.WritePNG(&file, saved.Result)
	}
	return guard.File{Name: "trails.png", Type: "image/png", Data: file.Bytes()}, err
}

func animate(r *http.Request) (any, error) {
	saved, err := upload(r)
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	err = trails.WriteGIF(r.Context(), &file, saved)
	return guard.File{Name: "game.gif", Type: "image/gif", Data: file.Bytes()}, err
}
