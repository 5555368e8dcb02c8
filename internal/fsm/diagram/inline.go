package diagram

import (
	"math"

	"github.com/agon/agon/internal/input"
)

// Inline draws one graph for a web page, with no heading or background. Each state
// is a group with its index in data-state, and each arrow between two states one
// with data-from and data-to, so that a stylesheet can light them.
func Inline(g *Graph) (string, error) {
	if len(g.States) > MaxStates || len(g.Arrows) > MaxArrows {
		return "", input.Errorf("%d states and %d arrows are too many to draw; the limits are %d and %d", len(g.States), len(g.Arrows), MaxStates, MaxArrows)
	}
	const edge = margin / 2
	l := newLayout(g)
	var c canvas
	c.printf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="%[1]v %[1]v %[2]v %[3]v" font-size="%[4]v" text-anchor="middle">`,
		-edge, l.width+2*edge, math.Ceil(l.height)+2*edge, fontSize)
	c.start(l)
	for _, r := range l.routes {
		c.printf(`<g data-from="%v" data-to="%v">`, r.arrow.From, r.arrow.To)
		c.route(l, r)
		c.printf(`</g>`)
	}
	for i, s := range l.states {
		c.printf(`<g data-state="%v">`, i)
		c.state(s, l.edges[s.column][left], l.edges[s.column][right])
		c.printf(`</g>`)
	}
	c.printf(`</svg>`)
	return c.String(), nil
}
