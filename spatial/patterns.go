package spatial

import (
	"embed"
	"slices"
	"strings"
)

// Each file's first line is a comment that describes it.
//
//go:embed patterns/*.txt
var patternFiles embed.FS

// A Pattern is a start with a name.
type Pattern struct {
	Name        string
	Description string // one line
	Lattice     *Lattice
}

// Patterns returns the built-in patterns, in order of name.
func Patterns() []Pattern {
	all := []Pattern{{
		Name:        "kaleidoscope",
		Description: "one defector amid 99 x 99 cooperators; at b = 1.85 it unfolds into symmetric carpets",
		Lattice:     must(Center(99, 99)),
	}}
	for _, file := range must(patternFiles.ReadDir("patterns")) {
		data := must(patternFiles.ReadFile("patterns/" + file.Name()))
		comment, _, _ := strings.Cut(string(data), "\n")
		all = append(all, Pattern{strings.TrimSuffix(file.Name(), ".txt"), strings.Trim(comment, "# \r"), must(ParsePattern(file.Name(), data))})
	}
	slices.SortFunc(all, func(a, b Pattern) int { return strings.Compare(a.Name, b.Name) })
	return all
}

// must panics on an error. It is for files that are part of the program, and so cannot be bad input.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
