package trails

import (
	"fmt"
	"image/color"
	"slices"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/chart/picture"
	"github.com/agon/agon/internal/report"
)

// palette returns colours that stay distinct with the common kinds of colour
// blindness: Okabe and Ito's if they are enough, else Paul Tol's muted ones.
func palette(wanted int) []uint32 {
	if wanted <= 6 {
		return []uint32{0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9}
	}
	return []uint32{0x332288, 0xcc6677, 0x117733, 0x88ccee, 0x882255, 0xddcc77, 0x44aa99, 0xaa4499, 0x999933}
}

// A legendEntry is a symbol with its meaning.
type legendEntry struct {
	label  string
	symbol func(canvas, vec)
}

const symbolWidth = 28

func trailEntry(label string, colors ...color.RGBA) legendEntry {
	return legendEntry{label, func(c canvas, at vec) {
		piece := 16 / float64(len(colors))
		for i, rgba := range colors {
			from := at.plus(vec{piece*float64(i) - 8, 0})
			c.line(from, from.plus(vec{piece, 0}), 4, rgba)
		}
	}}
}

// playerColors returns each player's colour, and their legend. With more players
// than colours, those of one name share a colour, unless all have one name.
func (p *Picture) playerColors() (colors []color.RGBA, entries []legendEntry) {
	n := p.board.N
	var names []string
	groups, seats := make([]int, n), make([]int, n)
	for i, name := range p.names {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
		groups[i] = slices.Index(names, name)
		seats[groups[i]]++
	}
	for group, name := range names {
		names[group] = picture.LegendName(p.font, name, bodySize, maxNameWidth)
	}
	choices := palette(n)
	if n > len(choices) && len(names) > 1 && len(names) <= len(choices) {
		choices = palette(len(names))
		for _, group := range groups {
			colors = append(colors, rgb(choices[group]))
		}
		for group, name := range names {
			entries = append(entries, trailEntry(fmt.Sprintf("%d × %s", seats[group], name), rgb(choices[group])))
		}
		return colors, entries
	}
	for i := range n {
		colors = append(colors, rgb(choices[i%len(choices)]))
	}
	switch {
	case n <= len(choices):
		for i, rgba := range colors {
			entries = append(entries, trailEntry(fmt.Sprintf("%d: %s", i+1, names[groups[i]]), rgba))
		}
	case len(names) == 1:
		entries = append(entries, trailEntry(fmt.Sprintf("%d × %s", n, names[0]), colors[:3]...))
	default:
		entries = append(entries, trailEntry(fmt.Sprintf("%d players of %d kinds", n, len(names)), colors[:3]...))
	}
	return colors, entries
}

// symbolEntries returns the legend of a game's events. The entry more comes second.
func symbolEntries(result gather.Result, more legendEntry) []legendEntry {
	entries := []legendEntry{
		{"start", func(c canvas, at vec) { drawStart(c, at, 6, rgb(mutedColor)) }},
		more,
		{"units exchanged", func(c canvas, at vec) { drawMeeting(c, at, 6) }},
	}
	if result.Finished {
		entries = append(entries, legendEntry{"finish", func(c canvas, at vec) { drawFinish(c, at, 9) }})
	}
	return entries
}

// placeEntries puts the legend's entries in rows below the board, like words in a paragraph.
func (p *Picture) placeEntries(entries []legendEntry) (places []vec) {
	const gap = 20
	at := vec{margin, float64(p.layout.area.Max.Y + margin)}
	for _, e := range entries {
		size := symbolWidth + p.font.Width(e.label, bodySize)
		if at.x > margin && at.x+size > margin+float64(p.layout.width) {
			at = vec{margin, at.y + rowHeight}
		}
		places = append(places, at)
		at.x += size + gap
	}
	return places
}

func (p *Picture) captions(result gather.Result) (title, subtitle string) {
	switch {
	case result.Fault.Forfeits():
		title = fmt.Sprintf("Player %d faulted in turn %d (%s)", result.Culprit, result.Fault.Turn, result.Fault.Kind)
	case result.Finished:
		title = "Gathered in " + report.Count(result.Turns, "turn")
	default:
		title = "Unfinished after " + report.Count(p.turn, "turn")
	}
	subtitle = p.describeBoard()
	switch {
	case p.shown() < p.turn:
		subtitle += fmt.Sprintf(" Trails show the last %s.", report.Count(p.shown(), "turn"))
	case p.turn > 1:
		subtitle += " Trails darken with time."
	}
	return title, subtitle
}

func (p *Picture) describeBoard() string {
	return fmt.Sprintf("%s on a %d × %d torus.", report.Count(p.board.N, "player"), p.board.L, p.board.W)
}
