// Package repeatedpage serves the lab's Repeated games page.
//
// It keeps nothing between requests. Each brings any game or machine that was
// typed in the browser, and its answer has the command and files that repeat it.
package repeatedpage

import (
	"context"
	"net/http"

	"github.com/agon/agon/internal/web/guard"
	"github.com/agon/agon/internal/web/lab"
)

// The limits, which keep an answer quick and small enough to look at.
const (
	maxText = 256 << 10
	// maxMoves is for one player's actions times its types.
	maxMoves       = 20
	maxEquilibria  = 5000
	maxMatchRounds = 10_000
	// maxSlowRounds is for play by hand and for best replies, whose machines count the rounds.
	maxSlowRounds       = 1000
	maxEntrants         = 64
	maxTournamentRounds = 50_000_000
)

// New returns the page.
func New(l *lab.Lab) lab.Page {
	return lab.Page{
		Name: "repeated", Title: "Repeated games",
		Summary: "Two agents play the same game many times. Who does best, and why?",
		Routes: map[string]http.Handler{
			"POST /api/repeated/game":       route(l, describe),
			"POST /api/repeated/solve":      route(l, solveGame),
			"POST /api/repeated/machine":    route(l, draw),
			"POST /api/repeated/play":       route(l, play),
			"POST /api/repeated/hand":       route(l, playByHand),
			"POST /api/repeated/beat":       route(l, beat),
			"POST /api/repeated/tournament": route(l, tournament),
		},
	}
}

func route[R interface{ common() request }](l *lab.Lab, serve func(context.Context, *desk, R) (any, error)) http.Handler {
	return l.Run(func(r *http.Request) (any, error) {
		var q R
		if err := guard.Decode(r, &q); err != nil {
			return nil, err
		}
		d, err := newDesk(l.Form(), q.common())
		if err != nil {
			return nil, err
		}
		return serve(r.Context(), d, q)
	})
}
