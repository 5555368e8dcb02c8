// Package gatherpage serves the lab's Gather page.
package gatherpage

import "github.com/agon/agon/internal/web/lab"

// New returns the page.
func New(l *lab.Lab) lab.Page {
	return lab.Page{
		Name: "gather", Title: "Gather",
		Summary: "Players on a torus must meet and pool what they know. How soon can they?",
	}
}
