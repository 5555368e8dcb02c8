package diagram

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/agon/agon/internal/input"
)

// Limits on each graph in an SVG, past which nobody could follow it.
const (
	MaxStates = 200
	MaxArrows = 600
)

const (
	lineColor    = "#333333"
	headerHeight = 2*lineHeight + margin
	headLength   = 9 // of an arrow
)

// SVG draws the graphs, one below another.
func SVG(graphs ...*Graph) ([]byte, error) {
	var body canvas
	width, top := 0.0, float64(margin)
	var titles []string
	for _, g := range graphs {
		if len(g.States) > MaxStates || len(g.Arrows) > MaxArrows {
			return nil, input.Errorf("%d states and %d arrows are too many for SVG, whose limits are %d and %d; minimize the machine, or write DOT with --out FILE.dot",
				len(g.States), len(g.Arrows), MaxStates, MaxArrows)
		}
		l := newLayout(g)
		body.text(margin, top, `text-anchor="start" font-weight="bold"`, abridge([]string{g.Title})...)
		body.text(margin, top+lineHeight, `text-anchor="start" fill="#555555"`, g.Key)
		body.printf(`<g transform="translate(%v %v)">`, float64(margin), top+headerHeight)
		body.start(l)
		for _, r := range l.routes {
			body.route(l, r)
		}
		for _, s := range l.states {
			body.state(l, s)
		}
		body.printf(`</g>`)
		width = max(width, l.width, boldWidth(g.Title), textWidth(g.Key))
		top += headerHeight + math.Ceil(l.height) + 2*margin
		titles = append(titles, g.Title)
	}
	var c canvas
	c.printf(`<svg xmlns="http://www.w3.org/2000/svg" width="%[1]v" height="%[2]v" viewBox="0 0 %[1]v %[2]v" font-family="Helvetica, Arial, sans-serif" font-size="%[3]v" text-anchor="middle">`,
		width+2*margin, top-margin, fontSize)
	c.printf(`<title>%v</title>`, escape(strings.Join(titles, "; ")))
	c.printf(`<rect width="100%%" height="100%%" fill="white"/>`)
	c.Write(body.Bytes())
	c.printf(`</svg>`)
	return c.Bytes(), nil
}

// A canvas is SVG text that is being written.
type canvas struct{ bytes.Buffer }

// sprintf writes coordinates to a tenth of a pixel.
func sprintf(format string, args ...any) string {
	for i, arg := range args {
		if f, ok := arg.(float64); ok {
			args[i] = strconv.FormatFloat(math.Round(f*10)/10, 'f', -1, 64)
		}
	}
	return fmt.Sprintf(format, args...)
}

func (c *canvas) printf(format string, args ...any) { c.WriteString(sprintf(format, args...) + "\n") }

func escape(text string) string {
	var b strings.Builder
	xml.EscapeText(&b, []byte(text))
	return b.String()
}

// text writes lines downward from top.
func (c *canvas) text(x, top float64, attributes string, lines ...string) {
	for i, line := range lines {
		c.printf(`<text %v>%v</text>`, strings.TrimSpace(sprintf(`x="%v" y="%v" %v`, x, top+float64(i*lineHeight+fontSize), attributes)), escape(line))
	}
}

// arrow draws a path with a head whose tip is at (x, y) and that points along
// the unit vector (dx, dy). Markers would be shorter, but some editors drop them.
func (c *canvas) arrow(path string, x, y, dx, dy float64) {
	c.printf(`<path d="%v" fill="none" stroke="%v" stroke-width="1.2"/>`, path, lineColor)
	c.printf(`<path d="M%v %vl%v %vl%v %vz" fill="%v"/>`, x, y, -headLength*dx-4*dy, -headLength*dy+4*dx, 8*dy, -8*dx, lineColor)
}

func (c *canvas) start(l *layout) {
	x, y := l.edges[0][left], l.states[l.graph.Start].y
	c.printf(`<circle cx="4" cy="%v" r="4" fill="%v"/>`, y, lineColor)
	c.arrow(sprintf("M4 %vH%v", y, x-headLength), x, y, 1, 0)
}

func (c *canvas) route(l *layout, r route) {
	states := l.graph.States
	c.printf(`<g><title>%v</title>`, escape(states[r.arrow.From].Name+" → "+states[r.arrow.To].Name+"\n"+strings.Join(r.arrow.When, "\n")))
	first, last := r.links[0], r.links[len(r.links)-1]
	path := ""
	for _, k := range r.links {
		from, to := l.edges[k.ends[left].column][right], l.edges[k.ends[right].column][left]
		switch {
		case k == first && r.backward:
			from += headLength
		case k == last && !r.backward:
			to -= headLength
		}
		if k == first {
			path = sprintf("M%v %v", from, k.y(left))
		}
		if k.y(left) != k.y(right) {
			path += sprintf("H%vC%v %v %v %v %v %v", from, (from+to)/2, k.y(left), (from+to)/2, k.y(right), to, k.y(right))
		} else if k == last {
			path += sprintf("H%v", to)
		}
		if track := k.ends[right]; k != last {
			c.text((to+l.edges[track.column][right])/2, track.y-track.above-1, "", track.label...)
		}
	}
	if r.backward {
		c.arrow(path, l.edges[first.ends[left].column][right], first.y(left), -1, 0)
	} else {
		c.arrow(path, l.edges[last.ends[right].column][left], last.y(right), 1, 0)
	}
	c.printf(`</g>`)
}

func (c *canvas) state(l *layout, s *slot) {
	from, to := l.edges[s.column][left], l.edges[s.column][right]
	play, fill, dashes := abridge(s.state.Play), s.state.fills[0], ""
	if len(play) > 1 {
		fill = "white"
	}
	if !s.state.Reachable {
		dashes = ` stroke-dasharray="5 4"`
	}
	middle, top := (from+to)/2, s.y-s.below
	c.printf(`<g><title>%v</title>`, escape(s.state.Name+"\n"+strings.Join(s.state.Play, "\n")))
	c.printf(`<rect x="%v" y="%v" width="%v" height="%v" rx="9" fill="%v" stroke="%v" stroke-width="1.4"%v/>`, from, top, to-from, 2*s.below, fill, lineColor, dashes)
	y := s.y - float64((1+len(play))*lineHeight)/2
	c.text(middle, y, `font-weight="bold"`, abridge([]string{s.state.Name})...)
	for i, line := range play {
		y += lineHeight
		if isSummary := i == len(play)-1 && len(play) < len(s.state.Play); len(play) > 1 && !isSummary {
			c.printf(`<rect x="%v" y="%v" width="%v" height="%v" rx="4" fill="%v"/>`, from+padding, y+1, to-from-2*padding, lineHeight-1, s.state.fills[i])
		}
		c.text(middle, y, "", line)
	}
	if s.label != nil {
		c.text(middle, s.y-s.above, "", s.label...)
		c.arrow(sprintf("M%v %vv-12a12 12 0 0 1 24 0v%v", middle-12, top, 12-headLength), middle+12, top, 0, 1)
	}
	c.printf(`</g>`)
}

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
		c.state(l, s)
		c.printf(`</g>`)
	}
	c.printf(`</svg>`)
	return c.String(), nil
}
