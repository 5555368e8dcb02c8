// Package resultspage serves the lab's Results page.
package resultspage

import (
	"fmt"
	"net/http"

	"github.com/agon/agon/internal/chart"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/input/jsonapi"
	"github.com/agon/agon/internal/web/guard"
)

// A Source is a database's name in the lab, and its file.
type Source struct{ Name, Path string }

// AddRoutes adds the page's routes. Those that compute go through limit.
func AddRoutes(mux *http.ServeMux, sources []Source, limit func(guard.API) guard.API) {
	names, databases := []string{}, map[string]*database{}
	for _, source := range sources {
		names = append(names, source.Name)
		databases[source.Name] = newDatabase(source.Path)
	}
	route := func(answer func(*database, *http.Request) (any, error)) guard.API {
		return func(r *http.Request) (any, error) {
			d := databases[r.PathValue("db")]
			if d == nil {
				return nil, &jsonapi.Problem{Status: http.StatusNotFound, Field: "db", Message: fmt.Sprintf(
					"the lab has no database %s; name its file after agon serve", input.Quote(r.PathValue("db")))}
			}
			select {
			case d.busy <- struct{}{}:
				defer func() { <-d.busy }()
				return answer(d, r)
			case <-r.Context().Done():
				return nil, r.Context().Err()
			}
		}
	}
	mux.Handle("GET /api/results", guard.API(func(*http.Request) (any, error) { return map[string]any{"databases": names}, nil }))
	mux.Handle("GET /api/results/{db}", route((*database).status))
	mux.Handle("GET /api/results/{db}/summary", limit(route((*database).summary)))
	mux.Handle("GET /api/results/{db}/report.html", limit(route((*database).report)))
	mux.Handle("GET /api/results/{db}/jobs", limit(route((*database).jobs)))
	mux.Handle("GET /api/results/{db}/kept", limit(route((*database).kept)))
	mux.Handle("GET /api/results/{db}/kept/{hash}", route((*database).keptFile))
	mux.Handle("GET /static/results/charts.css", guard.API(chartStyle))
}

// chartStyle recolours charts in the dark theme, whether the switch or the system chose it.
func chartStyle(*http.Request) (any, error) {
	const form = `:root[data-theme="dark"] .chart {%[1]s} @media (prefers-color-scheme: dark) { :root:not([data-theme="light"]) .chart {%[1]s} }`
	return jsonapi.File{Type: "text/css", Data: fmt.Appendf(nil, form, chart.DarkStyle())}, nil
}
