package resultspage

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/input/jsonapi"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/internal/sweep/store"
)

const (
	jobsInPage  = 50
	filesInPage = 60 // a multiple of 1 to 6, so that one job's files stay on one page
)

// A selection is one page of what some points hold.
type selection struct {
	page int
	at   map[string]string
}

// browse opens the database for the selection that a request makes.
func (d *database) browse(r *http.Request, f func(*sweep.Results, selection) error) error {
	s := selection{page: 1, at: map[string]string{}}
	if err := setFrom(r.URL.Query(), setting.Int(&s.page, "page", 1, 10_000_000, "")); err != nil {
		return err
	}
	return d.read(r.Context(), func(results *sweep.Results) error {
		swept := mapSlice(results.Axes, func(a sweep.SweptAxis) string { return a.Name })
		for _, filter := range r.URL.Query()["at"] {
			name, value, _ := strings.Cut(filter, "=")
			if !slices.Contains(swept, name) {
				return setting.Errorf("at", "%s", input.Unknown("swept setting", name, swept))
			}
			s.at[name] = value
		}
		return f(results, s)
	})
}

func (s selection) wants(sweep string) bool {
	return len(s.at) == 0 || !slices.ContainsFunc(report.Flatten([]byte(sweep)), func(c report.Cell) bool {
		value, filtered := s.at[c.Name]
		return filtered && value != c.Text
	})
}

func (d *database) jobs(r *http.Request) (any, error) {
	var answer struct {
		table
		More    bool   `json:"more"`
		Command string `json:"command"`
	}
	err := d.browse(r, func(results *sweep.Results, s selection) error {
		t, err := results.Browse(r.Context(), s.wants, (s.page-1)*jobsInPage, jobsInPage+1)
		var rows [][]string
		for row := range t.Rows {
			rows = append(rows, slices.Clone(row))
		}
		answer.table = table{Columns: columnsOf(t.Columns), Rows: orEmpty(rows[:min(len(rows), jobsInPage)])}
		answer.More = len(rows) > jobsInPage
		return err
	})
	answer.Command = d.command("--raw")
	return answer, err
}

// A keptFile is one that a job kept, such as a picture or a replay.
type keptFile struct {
	Name    string `json:"name"`
	Hash    string `json:"hash"`
	Caption string `json:"caption"`
}

var errEnough = errors.New("enough")

func (d *database) kept(r *http.Request) (any, error) {
	files, more := []keptFile{}, false
	err := d.browse(r, func(results *sweep.Results, s selection) error {
		skip := (s.page - 1) * filesInPage
		return results.Kept(r.Context(), func(k sweep.KeptFile) error {
			if !s.wants(k.Sweep) {
				return nil
			}
			skip--
			if skip >= 0 {
				return nil
			}
			if len(files) == filesInPage {
				more = true
				return errEnough
			}
			cells := slices.Concat(report.Flatten([]byte(k.Sweep)), report.Flatten([]byte(k.Labels)))
			words := mapSlice(cells, func(c report.Cell) string { return c.Name + " = " + c.Text })
			files = append(files, keptFile{k.Name, k.Hash, strings.Join(append(words, "repeat "+report.Int(k.Repeat)), ", ")})
			return nil
		})
	})
	if errors.Is(err, errEnough) {
		err = nil
	}
	return map[string]any{"files": files, "more": more, "command": d.command("--extract", "kept")}, err
}

// keptFile opens the store without counting its jobs, since a page asks for many files.
// It lets a browser show only pictures, because any other file could hold an agent's markup.
func (d *database) keptFile(r *http.Request) (any, error) {
	db, err := store.Read(r.Context(), d.path)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	data, err := db.Blob(r.Context(), r.PathValue("hash"))
	if err != nil {
		return nil, &jsonapi.Problem{Status: http.StatusNotFound, Field: "kept", Message: "the database has no such kept file; choose one on the Results page"}
	}
	kind := http.DetectContentType(data)
	if kind != "image/png" && kind != "image/gif" {
		kind = "application/octet-stream"
	}
	return jsonapi.File{Type: kind, Data: data}, nil
}
