// Package resultspage serves the lab's Results page.
package resultspage

import (
	"fmt"
	"net/http"

	"github.com/agon/agon/internal/chart"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/web/guard"
	"github.com/agon/agon/internal/web/lab"
)

// New returns the page.
func New(l *lab.Lab) lab.Page {
	names, databases := []string{}, map[string]*database{}
	for _, source := range l.Library.Databases {
		names, databases[source.Name] = append(names, source.Name), newDatabase(source.Path)
	}
	route := func(answer func(*database, *http.Request) (any, error)) guard.API {
		return func(r *http.Request) (any, error) {
			d := databases[r.PathValue("db")]
			if d == nil {
				return nil, &guard.Problem{Status: http.StatusNotFound, Field: "db", Message: fmt.Sprintf(
					"the lab has no database %s; name its file after agon serve", input.Quote(r.PathValue("db")))}
			}
			release, err := d.hold(r.Context())
			if err != nil {
				return nil, err
			}
			defer release()
			return answer(d, r)
		}
	}
	return lab.Page{
		Name: "results", Title: "Results",
		Summary: "Browse an experiment's charts, jobs and replays, also while it runs.",
		Routes: map[string]http.Handler{
			"GET /api/results":                  guard.API(func(*http.Request) (any, error) { return map[string]any{"databases": names}, nil }),
			"GET /api/results/{db}":             route((*database).status),
			"GET /api/results/{db}/summary":     l.Run(route((*database).summary)),
			"GET /api/results/{db}/report.html": l.Run(route((*database).report)),
			"GET /api/results/{db}/jobs":        l.Run(route((*database).jobs)),
			"GET /api/results/{db}/kept":        l.Run(route((*database).kept)),
			"GET /api/results/{db}/kept/{hash}": route((*database).keptFile),
			"GET /static/results/charts.css":    guard.API(chartStyle),
		},
	}
}

// chartStyle recolours charts in the dark theme, whether the switch or the system chose it.
func chartStyle(*http.Request) (any, error) {
	const form = `:root[data-theme="dark"] .chart {%[1]s} @media (prefers-color-scheme: dark) { :root:not([data-theme="light"]) .chart {%[1]s} }`
	return guard.File{Type: "text/css", Data: fmt.Appendf(nil, form, chart.DarkStyle())}, nil
}
