package sweep

import (
	"slices"
	"strings"

	"github.com/agon/agon/internal/experiment"
)

// mostModels bounds a heading, since every point of a sweep may have a graph of its own.
const mostModels = 4

// Models lists the ways in which a sweep's points were played that its file need not show, such as with self-play.
type Models []string

// Add notes a point's model, if it has one.
func (m *Models) Add(p *PointResult) {
	described, ok := p.Tally.(experiment.ModelDescriber)
	if ok && len(*m) <= mostModels && !slices.Contains(*m, described.Model()) {
		*m = append(*m, described.Model())
	}
}

func (m Models) String() string {
	if len(m) > mostModels {
		return strings.Join(m[:mostModels], "; ") + "; and more, which JSON gives for each point"
	}
	return strings.Join(m, "; ")
}
