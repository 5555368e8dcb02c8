// Package latticepage serves the lab's Lattice page.
package latticepage

import "github.com/agon/agon/internal/web/lab"

// New returns the page.
func New(l *lab.Lab) lab.Page {
	return lab.Page{
		Name: "lattice", Title: "Lattice",
		Summary: "Cells imitate their most successful neighbour. Does cooperation survive?",
	}
}
