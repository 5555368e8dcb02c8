package trails

import (
	"fmt"
	"image/color"
	"slices"

	"golang.org/x/image/font"

	"github.com/agon/agon/gather"
)

// palette returns colours that stay distinct with the common kinds of colour
// blindness: Okabe and Ito's if they are enough, else Paul Tol's muted ones.
func palette(wanted int) []uint32 {
	if wanted <= 6 {
		return []uint32{0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9}
	}
	return []uint32{0x332288, 0xcc6677, 0x117733, 0x88ccee, 0x882255, 0xddcc77, 0x44aa99, 0xaa4499, 0x999933}
}

// A key is one entry of the legend.
type key struct {
	label  string
	symbol func(canvas, vec)
}

const symbolWidth = 28

func (k key) draw(c canvas, at vec, face font.Face) {
	k.symbol(c, at.plus(vec{10, 0}))
	c.text(at.plus(vec{symbolWidth, 0}), face, rgb(strongInk), k.label)
}

func trailKey(label string, inks ...color.RGBA) key {
	return key{label, func(c canvas, at vec) {
		piece := 16 / float64(len(inks))
		for i, ink := range inks {
			from := at.plus(vec{piece*float64(i) - 8, 0})
			c.line(from, from.plus(vec{piece, 0}), 4, ink)
		}
	}}
}

// colours returns each player's colour, and the keys to them. With more players
// than colours, those of one name share a colour, unless all have one name.
func (p *Picture) colours() (inks []color.RGBA, keys []key) {
	n := p.board.N
	var names []string
	groups, seats := make([]int, n), make([]int, n)
	for i := range n {
		if !slices.Contains(names, p.name(i)) {
			names = append(names, p.name(i))
		}
		groups[i] = slices.Index(names, p.name(i))
		seats[groups[i]]++
	}
	colours := palette(n)
	if n > len(colours) && len(names) > 1 && len(names) <= len(colours) {
		colours = palette(len(names))
		for _, group := range groups {
			inks = append(inks, rgb(colours[group]))
		}
		for group, name := range names {
			keys = append(keys, trailKey(fmt.Sprintf("%d × %s", seats[group], name), rgb(colours[group])))
		}
		return inks, keys
	}
	for i := range n {
		inks = append(inks, rgb(colours[i%len(colours)]))
	}
	switch {
	case n <= len(colours):
		for i, ink := range inks {
			keys = append(keys, trailKey(fmt.Sprintf("%d: %s", i+1, p.name(i)), ink))
		}
	case len(names) == 1:
		keys = append(keys, trailKey(fmt.Sprintf("%d × %s", n, names[0]), inks[:3]...))
	default:
		keys = append(keys, trailKey(fmt.Sprintf("%d players of %d kinds", n, len(names)), inks[:3]...))
	}
	return inks, keys
}

// name returns the name of the player of an index. A long one is cut at the
// front, since it is likely to be a path.
func (p *Picture) name(i int) string {
	const longest = 32
	if len(p.names) == 0 {
		return "player"
	}
	name := []rune(p.names[i%len(p.names)])
	if len(name) > longest {
		return "…" + string(name[len(name)-longest:])
	}
	return string(name)
}

// symbols returns the keys to a game's events, with one more after the start.
func symbols(result gather.Result, more key) []key {
	keys := []key{
		{"start", func(c canvas, at vec) { drawStart(c, at, 6, rgb(quietInk)) }},
		more,
		{"units exchanged", func(c canvas, at vec) { drawMeeting(c, at, 6) }},
	}
	if result.Finished {
		keys = append(keys, key{"finish", func(c canvas, at vec) { drawFinish(c, at, 9) }})
	}
	return keys
}

// flow places the keys in rows of a width, like words in a paragraph.
func flow(keys []key, face font.Face, corner vec, width int) (places []vec) {
	const gap = 20
	at := corner
	for _, k := range keys {
		size := symbolWidth + textWidth(face, k.label)
		if at.x > corner.x && at.x+size > corner.x+float64(width) {
			at = vec{corner.x, at.y + rowHeight}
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
		title = "Gathered in " + count(result.Turns, "turn")
	default:
		title = "Unfinished after " + count(p.turn, "turn")
	}
	switch subtitle = p.scene(); {
	case p.shown() < p.turn:
		subtitle += fmt.Sprintf(" Trails show the last %s.", count(p.shown(), "turn"))
	case p.turn > 1:
		subtitle += " Trails darken with time."
	}
	return title, subtitle
}

func (p *Picture) scene() string {
	return fmt.Sprintf("%s on a %d × %d torus.", count(p.board.N, "player"), p.board.L, p.board.W)
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
