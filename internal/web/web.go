// Package web serves the laboratory to a browser. What its pages compute is in package lab.
//
//	guard/        what any server needs: checks on requests, limits, JSON over HTTP, shutdown
//	resultspage/  the Results page, which is not in package lab because it reads databases
//	classweb/     the class server
//	static/       the layout, the styles (style/), the shared modules (lib/), and a folder for each page
//	browsertest/  drives Chromium
//
// A page called NAME is a link and its routes in [Lab.Handler], and these files:
//
//	internal/lab/NAMEpage/  its routes, which are below /api/NAME/
//	static/NAME/page.html   what goes inside <main>, with no inline script or style
//	static/NAME/main.js     its first module
//	static/NAME/page.css    what style/ lacks
//	e2e/lab/NAME_test.go    its browser tests
package web

import (
	"context"
	"net/http"
	"runtime"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/lab"
	"github.com/agon/agon/internal/lab/gatherpage"
	"github.com/agon/agon/internal/lab/latticepage"
	"github.com/agon/agon/internal/lab/repeatedpage"
	"github.com/agon/agon/internal/proc"
	"github.com/agon/agon/internal/web/guard"
	"github.com/agon/agon/internal/web/resultspage"
	"github.com/agon/agon/internal/web/static"
)

// A Lab is one server's library, databases and limits.
type Lab struct {
	// Private says that the lab holds some of the user's programs or databases.
	Private   bool
	library   *lab.Library
	databases []resultspage.Source

	runs, sockets *guard.Slots
}

// New returns a lab with a catalogue, and the files that a command line names. Never pass it a request's text.
func New(c *catalog.Catalog, paths ...string) (*Lab, error) {
	l := &Lab{
		library: lab.NewLibrary(c),
		runs:    guard.NewSlots(max(4, runtime.GOMAXPROCS(0)), "runs"),
		sockets: guard.NewSlots(maxSockets, "live views"),
	}
	l.library.System = proc.System{}
	for _, path := range paths {
		if err := l.load(path); err != nil {
			return nil, err
		}
	}
	return l, nil
}

// Handler returns the pages and all that they load, to be served behind a guard.
func (l *Lab) Handler() http.Handler {
	site := static.Site{Name: "agon", Links: []static.Link{
		{Name: "lattice", Title: "Lattice", Summary: "Cells imitate their most successful neighbour. Does cooperation survive?"},
		{Name: "repeated", Title: "Repeated games", Summary: "Two agents play the same game many times. Who does best, and why?"},
		{Name: "gather", Title: "Gather", Summary: "Players on a torus must meet and pool what they know. How soon can they?"},
		{Name: "results", Title: "Results", Summary: "Browse an experiment's charts, jobs and replays, also while it runs."},
	}}
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", site.Page(static.Link{Name: "home", Title: "A game-theory laboratory"}))
	for _, link := range site.Links {
		mux.Handle("GET /"+link.Name, site.Page(link))
	}
	mux.Handle("GET /static/", static.Files())

	mux.Handle("GET /api/library", guard.API(func(*http.Request) (any, error) { return l.library.Describe(), nil }))
	mux.Handle("GET /api/lattice/menus", guard.API(func(*http.Request) (any, error) { return latticepage.MenusOf(l.library), nil }))
	mux.HandleFunc("GET /api/lattice/live", l.serveLattice)
	l.addRoutes(mux, repeatedpage.Routes())
	l.addRoutes(mux, gatherpage.Routes())
	resultspage.AddRoutes(mux, l.databases, l.limit)
	mux.Handle("/api/", guard.API(guard.NoRoute))
	return mux
}

func (l *Lab) addRoutes(mux *http.ServeMux, routes map[string]lab.Route) {
	for path, route := range routes {
		mux.Handle("POST "+path, l.limit(func(r *http.Request) (any, error) {
			return route(r.Context(), l.library, lab.Request{Query: r.URL.Query(), Body: r.Body})
		}))
	}
}

// limit is for a route that computes. It takes one of a few slots, and its
// request's context ends with the time limit or when the client leaves.
func (l *Lab) limit(api guard.API) guard.API {
	return func(r *http.Request) (any, error) {
		release, err := l.runs.Take(r.Context())
		if err != nil {
			return nil, err
		}
		defer release()
		return lab.WithTimeLimit(r.Context(), func(ctx context.Context) (any, error) { return api(r.WithContext(ctx)) })
	}
}
