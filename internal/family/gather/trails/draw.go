package trails

import (
	"image"
	"image/color"
	"slices"
	"strconv"

	"github.com/agon/agon/gather"
)

// The colours that belong to no player.
const (
	paper     = 0xffffff
	fieldInk  = 0xfafaf7
	gridInk   = 0xebebe6
	borderInk = 0xb8b8b2
	quietInk  = 0x66666b
	strongInk = 0x1c1c22
)

func (p *Picture) draw(result gather.Result) (*image.RGBA, error) {
	faces, err := newFaces()
	if err != nil {
		return nil, err
	}
	inks, keys := p.colours()
	end := key{"end", func(c canvas, at vec) { c.disc(at, 5, rgb(quietInk)) }}
	c := p.sheet(append(keys, symbols(result, end)...), faces)
	title, subtitle := p.captions(result)
	drawCaptions(c, faces, title, subtitle)
	p.drawTrails(c.within(p.layout.field), inks)
	for i, at := range p.positions {
		c.within(p.layout.field).disc(p.layout.spot(at, i), p.trailWidth()+2, inks[i])
	}
	p.drawMeetings(c, result.Finished)
	p.drawStarts(c, inks, faces)
	return c.RGBA, nil
}

// sheet returns the empty board, over its legend.
func (p *Picture) sheet(keys []key, f faces) canvas {
	l := p.layout
	places := flow(keys, f.body, vec{margin, float64(l.field.Max.Y + margin)}, l.width)
	c := canvas{image.NewRGBA(image.Rect(0, 0, l.width+2*margin, int(places[len(places)-1].y)+margin))}
	c.fill(c.Rect, rgb(paper))
	for i, k := range keys {
		k.draw(c, places[i], f.body)
	}
	p.drawField(c)
	return c
}

func drawCaptions(c canvas, f faces, title, subtitle string) {
	c.text(vec{margin, 38}, f.title, rgb(strongInk), title)
	c.text(vec{margin, 66}, f.body, rgb(quietInk), subtitle)
}

func (p *Picture) drawField(c canvas) {
	l, field := p.layout, p.layout.field
	c.fill(field.Inset(-1), rgb(borderInk))
	c.fill(field, rgb(fieldInk))
	for x := 1; x < l.L && l.cell.x >= finest; x++ {
		at := field.Min.X + x*int(l.cell.x)
		c.fill(image.Rect(at, field.Min.Y, at+1, field.Max.Y), rgb(gridInk))
	}
	for y := 1; y < l.W && l.cell.y >= finest; y++ {
		at := field.Min.Y + y*int(l.cell.y)
		c.fill(image.Rect(field.Min.X, at, field.Max.X, at+1), rgb(gridInk))
	}
}

func (p *Picture) trailWidth() float64 {
	if p.crowded() {
		return p.layout.scale(0.22, 1.6, 2)
	}
	return p.layout.scale(0.22, 1.6, 4)
}

// drawTrails draws turn by turn, so that later steps lie on top. They are also
// darker and wider, which shows the way that each player went.
func (p *Picture) drawTrails(c canvas, inks []color.RGBA) {
	at, width := slices.Clone(p.tails), p.trailWidth()
	for k := range p.shown() {
		late := float64(k+1) / float64(p.shown())
		for i, m := range p.movesOf(p.turn - p.shown() + k + 1) {
			ink := mix(rgb(fieldInk), inks[i], 0.45+0.55*late)
			at[i] = p.drawStep(c, i, at[i], gather.Move(m), width*(0.6+0.4*late), ink)
		}
	}
}

// drawStep returns where the step ends. One that crosses an edge is drawn on
// both sides of it.
func (p *Picture) drawStep(c canvas, i int, from gather.Point, m gather.Move, width float64, ink color.RGBA) gather.Point {
	l, to := p.layout, p.board.Step(from, m)
	if to == from {
		return to
	}
	dx, dy := m.Delta()
	// Round a side of 1, a step goes nowhere.
	dx, dy = dx*min(l.L-1, 1), dy*min(l.W-1, 1)
	for _, x := range slices.Compact([]int{from.X, to.X - dx}) {
		for _, y := range slices.Compact([]int{from.Y, to.Y - dy}) {
			c.line(l.spot(gather.Point{X: x, Y: y}, i), l.spot(gather.Point{X: x + dx, Y: y + dy}, i), width, ink)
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
			drawMeeting(c, l.centre(cell), p.meetingRadius())
		}
	}
	if finished {
		drawFinish(c, l.centre(p.finish), l.scale(0.5, 17, 24))
	}
}

func (p *Picture) drawStarts(c canvas, inks []color.RGBA, f faces) {
	for i, start := range p.starts {
		at := p.layout.spot(start, i)
		if p.crowded() {
			drawStart(c, at, p.layout.scale(0.1, 3, 5), inks[i])
			continue
		}
		drawStart(c, at, 9, inks[i])
		id := strconv.Itoa(i + 1)
		c.text(at.minus(vec{textWidth(f.small, id) / 2, 0}), f.small, rgb(strongInk), id)
	}
}

func drawStart(c canvas, at vec, radius float64, ink color.RGBA) {
	c.disc(at, radius, rgb(paper))
	c.ring(at, radius, 1+radius/6, ink)
}

func drawMeeting(c canvas, at vec, radius float64) {
	c.diamond(at, radius+2, rgb(paper))
	c.diamond(at, radius, rgb(strongInk))
}

func drawFinish(c canvas, at vec, radius float64) {
	c.ring(at, radius, 3+radius/6, rgb(paper))
	c.ring(at, radius, 1+radius/10, rgb(strongInk))
	drawMeeting(c, at, radius*0.45)
}
