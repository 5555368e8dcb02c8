// Package lab holds what the lab's pages share.
package lab

import (
	"context"
	"errors"
	"net/http"
	"runtime"
	"time"

	"github.com/coder/websocket"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/web/guard"
	"github.com/agon/agon/internal/web/static"
)

const (
	maxRunTime = 30 * time.Second
	maxSockets = 16
)

// A Lab is one server's library and limits.
type Lab struct {
	Library *Library

	runs, sockets *guard.Slots
}

// New returns a lab for a library, which must not change afterwards.
func New(library *Library) *Lab {
	return &Lab{library, guard.NewSlots(max(4, runtime.GOMAXPROCS(0)), "runs"), guard.NewSlots(maxSockets, "live views")}
}

// A Page is served at /Name, from the folder static/Name.
type Page struct {
	Name, Title, Summary string
	// Routes are by the patterns of [http.ServeMux], as in "POST /api/gather/play".
	// Each is a [Lab.Run], a [Lab.Socket] or, if it takes no time, a [guard.API].
	Routes map[string]http.Handler
}

// Run is for a route that computes. It takes one of a few slots, and its
// request's context ends with the time limit or when the client leaves.
func (l *Lab) Run(api guard.API) http.Handler {
	return guard.API(func(r *http.Request) (any, error) {
		release, err := l.runs.Take(r.Context())
		if err != nil {
			return nil, err
		}
		defer release()
		ctx, cancel := context.WithTimeout(r.Context(), maxRunTime)
		defer cancel()
		answer, err := api(r.WithContext(ctx))
		if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
			err = guard.Refuse(http.StatusServiceUnavailable, "the run is past the lab's limit of %v; ask for less, or use the command line", maxRunTime)
		}
		return answer, err
	})
}

// Socket is for a live view. Its context ends when the server stops. A closed
// tab shows as an error in reading, so serve must always be reading.
func (l *Lab) Socket(serve func(context.Context, *websocket.Conn) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		conn, err := websocket.Accept(w, r, nil)
		if err != nil {
			return // Accept has answered
		}
		defer conn.CloseNow()
		// A browser hides the status of a refused handshake from its page, but not the reason for a close.
		release, err := l.sockets.Take(r.Context())
		if err != nil {
			conn.Close(websocket.StatusTryAgainLater, err.Error())
			return
		}
		defer release()
		conn.SetReadLimit(guard.MaxJSON)
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		if serve(ctx, conn) == nil {
			conn.Close(websocket.StatusNormalClosure, "")
		}
	})
}

// Handler serves the pages, a home page that lists them, and all that they load.
func (l *Lab) Handler(pages ...Page) http.Handler {
	mux, site := http.NewServeMux(), static.Site{Name: "agon"}
	for _, p := range pages {
		site.Links = append(site.Links, static.Link{Name: p.Name, Title: p.Title, Summary: p.Summary})
	}
	for i, p := range pages {
		mux.Handle("GET /"+p.Name, site.Page(site.Links[i]))
		for pattern, handler := range p.Routes {
			mux.Handle(pattern, handler)
		}
	}
	mux.Handle("GET /{$}", site.Page(static.Link{Name: "home", Title: "A game-theory laboratory"}))
	mux.Handle("GET /static/", static.Files())
	mux.Handle("GET /api/library", guard.API(func(*http.Request) (any, error) { return l.Library.describe(), nil }))
	mux.Handle("/api/", guard.API(func(r *http.Request) (any, error) {
		return nil, guard.Refuse(http.StatusNotFound, "there is no route %s %s", r.Method, input.Quote(r.URL.Path))
	}))
	return mux
}
