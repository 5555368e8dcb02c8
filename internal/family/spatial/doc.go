// Package spatial has the commands that let cells imitate their neighbours: a [Lattice] run, the
// [Fixation] of a mutant, and the [Explanation] of a step. The simulation itself is in the public package spatial.
package spatial

import "github.com/agon/agon/internal/experiment"

// Legend says how to show the family's measures.
func Legend() experiment.Legend {
	return experiment.Legend{
		Subject: "strategy",
		Titles:  map[string]string{"cooperators": "Cooperators at the end", "count": "Cells at the end", "relative_fixation": "N × fixation probability"},
	}
}
