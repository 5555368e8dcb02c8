// Package web is the laboratory in the browser: a thin front end over package experiment.
//
//	guard/        what any server needs: checks on requests, limits, JSON and errors, shutdown
//	lab/          what the pages share: the library of names, and the one way to set an experiment
//	static/       the layout, the styles (style/), the shared modules (lib/), and a folder for each page
//	browsertest/  drives Chromium
//
// A page called NAME is a line in [New] and these files:
//
//	NAMEpage/               returns a [lab.Page], whose routes are below /api/NAME/
//	static/NAME/page.html   what goes inside <main>, with no inline script or style
//	static/NAME/main.js     its first module
//	static/NAME/page.css    what style/ lacks
//	NAME_test.go            its browser tests, which are here so that all share one browser
//
// Text from a request reaches an experiment only through a [lab.Form], since
// an experiment takes any name that it does not know for a file or a command.
package web

import (
	"net/http"

	"github.com/agon/agon/internal/web/gatherpage"
	"github.com/agon/agon/internal/web/lab"
	"github.com/agon/agon/internal/web/latticepage"
	"github.com/agon/agon/internal/web/repeatedpage"
	"github.com/agon/agon/internal/web/resultspage"
)

// New returns the whole lab, to be served behind a guard.
func New(l *lab.Lab) http.Handler {
	return l.Handler(
		latticepage.New(l),
		repeatedpage.New(l),
		gatherpage.New(l),
		resultspage.New(l),
	)
}
