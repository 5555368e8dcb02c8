// Package repeatedpage answers the lab's Repeated games page.
//
// No answer depends on an earlier request. Each request brings any game or machine that was
// typed in the browser, and its answer has the command and files that repeat it.
package repeatedpage

import (
	"context"

	"github.com/agon/agon/internal/input/jsonapi"
	"github.com/agon/agon/internal/lab"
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

// Routes returns the page's routes, by their paths.
func Routes() map[string]lab.Route {
	return map[string]lab.Route{
		"/api/repeated/game":       route(describe),
		"/api/repeated/solve":      route(solveGame),
		"/api/repeated/machine":    route(draw),
		"/api/repeated/play":       route(play),
		"/api/repeated/hand":       route(new(handMatches).playByHand),
		"/api/repeated/beat":       route(beat),
		"/api/repeated/tournament": route(tournament),
	}
}

// route decodes a request of type R, and reads its game, before it calls serve.
func route[R interface{ common() request }](serve func(context.Context, *workspace, R) (any, error)) lab.Route {
	return func(ctx context.Context, library *lab.Library, r lab.Request) (any, error) {
		var q R
		if err := jsonapi.Decode(r.Body, &q); err != nil {
			return nil, err
		}
		w, err := newWorkspace(library.Form(), q.common())
		if err != nil {
			return nil, err
		}
		return serve(ctx, w, q)
	}
}
