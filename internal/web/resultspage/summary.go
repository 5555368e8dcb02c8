package resultspage

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/agon/agon/internal/input/jsonapi"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/internal/sweep/html"
)

// setFrom sets settings from a query. Those of this page only pick among results, and none is a path.
func setFrom(query url.Values, settings ...*setting.Setting) error {
	for _, s := range settings {
		for _, text := range query[s.Name] {
			if text == "" {
				continue
			}
			if err := s.Set(text); err != nil {
				return err
			}
		}
	}
	return nil
}

// readPage sets d.page to the one that a request chooses. It tallies the jobs again only if they or the choice have changed.
func (d *database) readPage(r *http.Request) error {
	var choice html.Choice
	settings := setting.Pick(choice.Settings(), "measure", "x", "y", "at")
	if err := cmp.Or(setFrom(r.URL.Query(), settings...), d.refresh(r.Context())); err != nil {
		return err
	}
	key := fmt.Sprintf("%s %q", d.last.Version, settings)
	if key == d.pageKey && d.last.Unreadable == "" {
		return nil
	}
	return d.read(r.Context(), func(results *sweep.Results) error {
		p, err := html.Read(r.Context(), results, choice)
		if err == nil {
			d.page, d.pageKey = p, key
		}
		return err
	})
}

// These are parts of a summary. docs/contributors/api.md has their keys.
type (
	drawing struct {
		Title   string `json:"title"`
		Caption string `json:"caption"`
		SVG     string `json:"svg"`
	}
	table struct {
		Title   string     `json:"title"`
		Columns []column   `json:"columns"`
		Rows    [][]string `json:"rows"`
		Note    string     `json:"note,omitempty"`
	}
	column struct {
		Name    string `json:"name"`
		Numeric bool   `json:"numeric"`
	}
)

// orEmpty never returns nil, so that JSON has a list.
func orEmpty[T any](items []T) []T { return append([]T{}, items...) }

// mapSlice never returns nil, so that JSON has a list.
func mapSlice[From, To any](items []From, convert func(From) To) []To {
	all := make([]To, len(items))
	for i, item := range items {
		all[i] = convert(item)
	}
	return all
}

func columnsOf(columns []report.Column) []column {
	return mapSlice(columns, func(c report.Column) column { return column(c) })
}

func (d *database) summary(r *http.Request) (any, error) {
	width := 840
	if err := setFrom(r.URL.Query(), setting.Int(&width, "width", 300, 1600, "")); err != nil {
		return nil, err
	}
	if err := d.readPage(r); err != nil {
		return nil, err
	}
	tables := []table{}
	for _, t := range d.page.Tables {
		tables = append(tables, table{t.Title, columnsOf(t.Columns), orEmpty(t.Rows), t.Note})
	}
	charts := []drawing{}
	for _, c := range d.page.Charts() {
		var svg strings.Builder
		if err := cmp.Or(c.Inline(float64(width)).WriteSVG(&svg), r.Context().Err()); err != nil {
			return nil, err
		}
		charts = append(charts, drawing{c.Title, c.Caption, svg.String()})
	}
	return map[string]any{
		"measures": orEmpty(d.page.MeasureNames), "headlines": orEmpty(d.page.Headlines), "faults": orEmpty(d.page.Faults),
		"tables": tables, "charts": charts, "command": d.command(append(d.page.Flags(), "--out", "report.html")...),
	}, nil
}

func (d *database) report(r *http.Request) (any, error) {
	if err := d.readPage(r); err != nil {
		return nil, err
	}
	var file bytes.Buffer
	err := d.page.WriteHTML(r.Context(), &file)
	return jsonapi.File{Name: "report.html", Type: "text/html; charset=utf-8", Data: file.Bytes()}, err
}
