// Package repeatedpage serves the lab's Repeated games page.
package repeatedpage

import "github.com/agon/agon/internal/web/lab"

// New returns the page.
func New(l *lab.Lab) lab.Page {
	return lab.Page{
		Name: "repeated", Title: "Repeated games",
		Summary: "Two agents play the same game many times. Who does best, and why?",
	}
}
