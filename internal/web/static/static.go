// Package static embeds the front end, and lays out its pages. Each page has a folder;
// all share style/ and lib/, and the class server's three also share class/.
package static

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"html/template"
	"net/http"
	"path"
	"strings"
	"time"
)

//go:embed layout.html icon.svg */*
var files embed.FS

// A Site is some pages with one header.
type Site struct {
	Name  string
	Links []Link
}

// A Link leads to the page at /Name, whose files are in the folder Name.
type Link struct{ Name, Title, Summary string }

// Page serves a folder's page.html inside the layout. It panics if that is not a good template.
func (s Site) Page(page Link) http.Handler {
	var b bytes.Buffer
	layout := template.Must(template.ParseFS(files, "layout.html", page.Name+"/page.html"))
	if err := layout.Execute(&b, map[string]any{"Site": s, "Page": page}); err != nil {
		panic(err)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { serve(w, r, "text/html", b.Bytes()) })
}

// Files serves the modules, styles and pictures, below /static/.
func Files() http.Handler {
	// The system's own table is not to be trusted: on Windows it may call a script plain text.
	types := map[string]string{".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := strings.TrimPrefix(r.URL.Path, "/static/")
		data, err := files.ReadFile(name)
		if kind := types[path.Ext(name)]; err == nil && kind != "" {
			serve(w, r, kind, data)
		} else {
			http.NotFound(w, r)
		}
	})
}

func serve(w http.ResponseWriter, r *http.Request, kind string, data []byte) {
	sum := sha256.Sum256(data)
	w.Header().Set("Content-Type", kind+"; charset=utf-8")
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("ETag", fmt.Sprintf(`"%x"`, sum[:8]))
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
}
