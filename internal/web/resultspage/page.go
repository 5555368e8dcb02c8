// Package resultspage serves the lab's Results page.
package resultspage

import "github.com/agon/agon/internal/web/lab"

// New returns the page.
func New(l *lab.Lab) lab.Page {
	return lab.Page{
		Name: "results", Title: "Results",
		Summary: "Browse an experiment's database, also while it runs.",
	}
}
