// Package trails draws one game of gather, as a picture or an animation: where each
// player started and went, where players met, and where the game finished.
package trails

import (
	"image"
	"image/color"
	"image/png"
	"io"
	"slices"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/chart"
)

// A Picture collects the turns of a game, and then draws them. Of a very long game it keeps only
// the last turns, and its caption says so.
type Picture struct {
	board  gather.Board
	names  []string
	layout layout
	font   *chart.Font

	starts, positions []gather.Point
	turn              int
	// moves is a ring buffer of the last turns, each with a move for every player, and
	// tails is where the players stood before the oldest of them.
	moves []uint8
	tails []gather.Point
	limit int // of turns in the ring

	counts   []int // of each player's units
	meetings []gather.Point
	met      map[gather.Point]bool
	finish   gather.Point
}

// New returns a picture of a game on a valid board. The names, for the legend, are by id.
func New(b gather.Board, names []string) *Picture {
	l := newLayout(b)
	return &Picture{
		board: b, names: names, layout: l, font: chart.DefaultFont(), limit: max(1, l.steps()/b.N),
		counts: make([]int, b.N), met: map[gather.Point]bool{},
	}
}

// Observe takes in the next turn, from turn 0. It serves as the Observer of a
// [gather.Setup], and never fails.
func (p *Picture) Observe(f *gather.Frame) error {
	p.turn = f.Turn
	p.positions = append(p.positions[:0], f.Positions...)
	if f.Turn == 0 {
		p.starts = append(p.starts, f.Positions...)
		p.tails = append(p.tails, f.Positions...)
	}
	for i, m := range f.Moves {
		if f.Turn <= p.limit {
			p.moves = append(p.moves, uint8(m))
			continue
		}
		oldest := &p.movesOf(f.Turn)[i]
		p.tails[i] = p.board.Step(p.tails[i], gather.Move(*oldest))
		*oldest = uint8(m)
	}
	for i, at := range f.Positions {
		count := f.Units[i].Len()
		// Only a meeting at which someone learns something is worth a mark.
		if count > max(p.counts[i], 1) && !p.met[at] {
			p.met[at] = true
			p.meetings = append(p.meetings, at)
		}
		p.counts[i] = count
		if count == p.board.N {
			p.finish = at
		}
	}
	return nil
}

// movesOf returns a turn's place in the ring.
func (p *Picture) movesOf(turn int) []uint8 {
	return p.moves[(turn-1)%p.limit*p.board.N:][:p.board.N]
}

// shown returns how many turns the trails cover.
func (p *Picture) shown() int { return min(p.turn, p.limit) }

// The colours that belong to no player.
const (
	white       = 0xffffff
	boardColor  = 0xfafaf7
	gridColor   = 0xebebe6
	borderColor = 0xb8b8b2
	mutedColor  = 0x66666b
	textColor   = 0x1c1c22
)

// WritePNG draws the game, which ended with this result.
func (p *Picture) WritePNG(w io.Writer, result gather.Result) error {
	colors, entries := p.playerColors()
	end := legendEntry{"end", func(c canvas, at vec) { c.disc(at, 5, rgb(mutedColor)) }}
	c := p.background(append(entries, symbolEntries(result, end)...))
	title, subtitle := p.captions(result)
	drawCaptions(c, title, subtitle)
	p.drawTrails(c.within(p.layout.area), colors)
	for i, at := range p.positions {
		c.within(p.layout.area).disc(p.layout.spot(at, i), p.trailWidth()+2, colors[i])
	}
	p.drawMeetings(c, result.Finished)
	p.drawStarts(c, colors)
	return png.Encode(w, c.RGBA)
}

// background returns the empty board, with the legend below it.
func (p *Picture) background(entries []legendEntry) canvas {
	l, area := p.layout, p.layout.area
	places := p.placeEntries(entries)
	c := canvas{image.NewRGBA(image.Rect(0, 0, l.width+2*margin, int(places[len(places)-1].y)+margin)), p.font}
	c.fill(c.Rect, rgb(white))
	for i, e := range entries {
		e.symbol(c, places[i].plus(vec{10, 0}))
		c.text(places[i].plus(vec{symbolWidth, 0}), bodySize, rgb(textColor), e.label)
	}
	c.fill(area.Inset(-1), rgb(borderColor))
	c.fill(area, rgb(boardColor))
	for x := 1; x < l.L && l.cell.x >= minGridCell; x++ {
		at := area.Min.X + x*int(l.cell.x)
		c.fill(image.Rect(at, area.Min.Y, at+1, area.Max.Y), rgb(gridColor))
	}
	for y := 1; y < l.W && l.cell.y >= minGridCell; y++ {
		at := area.Min.Y + y*int(l.cell.y)
		c.fill(image.Rect(area.Min.X, at, area.Max.X, at+1), rgb(gridColor))
	}
	return c
}

func drawCaptions(c canvas, title, subtitle string) {
	c.text(vec{margin, 38}, titleSize, rgb(textColor), title)
	c.text(vec{margin, 66}, bodySize, rgb(mutedColor), subtitle)
}

func (p *Picture) trailWidth() float64 {
	if p.crowded() {
		return p.layout.scale(0.22, 1.6, 2)
	}
	return p.layout.scale(0.22, 1.6, 4)
}

// drawTrails draws turn by turn, so that later steps lie on top. They are also
// darker and wider, which shows the way that each player went.
func (p *Picture) drawTrails(c canvas, colors []color.RGBA) {
	at, width := slices.Clone(p.tails), p.trailWidth()
	for k := range p.shown() {
		late := float64(k+1) / float64(p.shown())
		for i, m := range p.movesOf(p.turn - p.shown() + k + 1) {
			rgba := mix(rgb(boardColor), colors[i], 0.45+0.55*late)
			at[i] = p.drawStep(c, i, at[i], gather.Move(m), width*(0.6+0.4*late), rgba)
		}
	}
}

// drawStep returns where the step ends. One that crosses an edge is drawn on
// both sides of it.
func (p *Picture) drawStep(c canvas, i int, from gather.Point, m gather.Move, width float64, rgba color.RGBA) gather.Point {
	l, to := p.layout, p.board.Step(from, m)
	if to == from {
		return to
	}
	dx, dy := m.Delta()
	// Round a side of 1, a step goes nowhere.
	dx, dy = dx*min(l.L-1, 1), dy*min(l.W-1, 1)
	for _, x := range slices.Compact([]int{from.X, to.X - dx}) {
		for _, y := range slices.Compact([]int{from.Y, to.Y - dy}) {
			c.line(l.spot(gather.Point{X: x, Y: y}, i), l.spot(gather.Point{X: x + dx, Y: y + dy}, i), width, rgba)
		}
	}
	return to
}

// crowded reports whether symbols must be small, to leave room for each other.
func (p *Picture) crowded() bool { return p.board.N > 30 }

func (p *Picture) meetingRadius() float64 {
	if p.crowded() {
		return 4
	}
	return p.layout.scale(0.2, 6, 8)
}

func (p *Picture) drawMeetings(c canvas, finished bool) {
	l := p.layout
	for _, cell := range p.meetings {
		switch starter := slices.Index(p.starts, cell); {
		case finished && cell == p.finish:
		case starter >= 0 && !p.crowded(): // large enough to show behind the start
			drawMeeting(c, l.spot(cell, starter), 16)
		default:
			drawMeeting(c, l.center(cell), p.meetingRadius())
		}
	}
	if finished {
		drawFinish(c, l.center(p.finish), l.scale(0.5, 17, 24))
	}
}

func (p *Picture) drawStarts(c canvas, colors []color.RGBA) {
	for i, start := range p.starts {
		at := p.layout.spot(start, i)
		if p.crowded() {
			drawStart(c, at, p.layout.scale(0.1, 3, 5), colors[i])
			continue
		}
		drawStart(c, at, 9, colors[i])
		c.number(at, smallSize, rgb(textColor), i)
	}
}

func drawStart(c canvas, at vec, radius float64, rgba color.RGBA) {
	c.disc(at, radius, rgb(white))
	c.ring(at, radius, 1+radius/6, rgba)
}

func drawMeeting(c canvas, at vec, radius float64) {
	c.diamond(at, radius+2, rgb(white))
	c.diamond(at, radius, rgb(textColor))
}

func drawFinish(c canvas, at vec, radius float64) {
	c.ring(at, radius, 3+radius/6, rgb(white))
	c.ring(at, radius, 1+radius/10, rgb(textColor))
	drawMeeting(c, at, radius*0.45)
}
