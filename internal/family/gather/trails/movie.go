package trails

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"io"
	"slices"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/chart/picture"
	"github.com/agon/agon/internal/family/gather/replay"
)

const (
	// maxFrames does not count the frame of the start.
	maxFrames = 200
	// byteBudget is shared out over the game. A frame is skipped while the file is past its share.
	byteBudget = 12 << 20
	// maxGlide is the most frames in which a short game's players make one step.
	maxGlide = 4
	// A tail has at most longestTail steps, and all together are at most tailPixels long.
	longestTail = 24
	tailPixels  = 12_000
)

// How long things show, in hundredths of a second.
const (
	firstDelay = 100
	lastDelay  = 300
	frameDelay = 6
	jumpDelay  = 10 // of a frame that is a whole turn or more
)

// A movie is an animation that is drawn while its game is replayed.
type movie struct {
	*Picture
	game   *replay.Replay
	colors []color.RGBA
	gif    *deltaWriter
	budget int
	// stride is the turns from one frame to the next, and glide the frames in one turn. One of them is 1.
	stride, glide int
	// base holds what never fades. Each frame starts as a copy of it.
	base, frame canvas
	marked      []bool // by cell
}

// WriteGIF draws a game as an animation, of bounded length and size.
func WriteGIF(ctx context.Context, w io.Writer, game *replay.Replay) error {
	return writeGIF(ctx, w, game, byteBudget)
}

func writeGIF(ctx context.Context, w io.Writer, game *replay.Replay, budget int) error {
	turns := max(game.Played(), 1)
	m := &movie{
		Picture: New(game.Board, game.Players), game: game, budget: budget, marked: make([]bool, game.Board.L*game.Board.W),
		stride: (turns-1)/maxFrames + 1, glide: min(max(maxFrames/turns, 1), maxGlide),
	}
	l := m.layout
	m.limit = min(max(int(tailPixels/max(l.cell.x, l.cell.y))/l.N, 1), longestTail*m.stride)
	var entries []legendEntry
	m.colors, entries = m.playerColors()
	marks := legendEntry{"marked", func(c canvas, at vec) {
		c.fill(image.Rect(-7, -7, 7, 7).Add(image.Pt(int(at.x), int(at.y))), tint(rgb(mutedColor)))
	}}
	m.base = m.background(append(entries, symbolEntries(game.Result, marks)...))
	m.frame = canvas{image.NewRGBA(m.base.Rect), m.font}
	m.gif = newDeltaWriter(w, m.base.Rect, gifPalette(m.colors))
	if err := game.Play(ctx, m.observe); err != nil {
		return err
	}
	return cmp.Or(m.gif.flush(), m.gif.Close())
}

func tint(rgba color.RGBA) color.RGBA { return mix(rgb(boardColor), rgba, 0.2) }

func (m *movie) observe(f *gather.Frame) error {
	delay := frameDelay
	if m.glide == 1 {
		delay = jumpDelay
	}
	for part := 1; part < m.glide && f.Turn > 0; part++ {
		if err := m.show(f.Moves, float64(part)/float64(m.glide), delay); err != nil {
			return err
		}
	}
	m.Observe(f)
	m.mark()
	switch {
	case f.Turn == m.game.Played():
		return m.show(nil, 0, lastDelay)
	case f.Turn == 0:
		return m.show(nil, 0, firstDelay)
	case f.Turn%m.stride == 0:
		return m.show(nil, 0, delay)
	}
	return nil
}

// mark tints each cell for the first player on it. To change it for later ones
// would make a long game flicker, and its file large.
func (m *movie) mark() {
	for i, p := range m.positions {
		if cell := p.Y*m.board.L + p.X; !m.marked[cell] {
			m.marked[cell] = true
			m.base.fill(m.layout.square(p), tint(m.colors[i]))
		}
	}
}

// show adds a frame in which the players have made a share of their next moves, if any.
func (m *movie) show(moves []gather.Move, share float64, delay int) error {
	turns := m.game.Played()
	over := m.turn == turns
	if !over && m.turn > 0 && m.gif.Written/(m.turn+1) > m.budget/turns {
		m.gif.delay += delay // the last frame shows for longer instead
		return nil
	}
	c, l := m.frame, m.layout
	copy(c.Pix, m.base.Pix)
	if over {
		title, _ := m.captions(m.game.Result)
		m.drawHeader(title, 1)
	} else {
		m.drawHeader(fmt.Sprintf("Turn %d", m.turn), (float64(m.turn)+share)/float64(turns))
	}
	for i, start := range m.starts {
		drawStart(c, l.spot(start, i), l.scale(0.1, 3, 6), m.colors[i])
	}
	m.drawTrails(c.within(l.area), m.colors)
	for _, cell := range m.meetings {
		drawMeeting(c, l.center(cell), m.meetingRadius())
	}
	if over && m.game.Result.Finished {
		drawFinish(c, l.center(m.finish), l.scale(0.7, 22, 34))
	}
	for i := range m.positions {
		move := gather.Stay
		if moves != nil {
			move = moves[i]
		}
		m.drawPlayer(i, move, share)
	}
	return m.gif.add(c.RGBA, delay)
}

func (m *movie) drawHeader(title string, progress float64) {
	drawCaptions(m.frame, title, fmt.Sprintf("%s Most units held: %d.", m.describeBoard(), slices.Max(m.counts)))
	bar := image.Rect(margin, headerHeight-16, margin+m.layout.width, headerHeight-13)
	m.frame.fill(bar, rgb(gridColor))
	bar.Max.X = margin + int(progress*float64(bar.Dx()))
	m.frame.fill(bar, rgb(mutedColor))
}

// drawPlayer draws a player that is crossing an edge on the side that it is nearer to.
func (m *movie) drawPlayer(i int, move gather.Move, share float64) {
	c, l, from := m.frame, m.layout, m.positions[i]
	to := l.Step(from, move)
	dx, dy := move.Delta()
	step := vec{float64(dx*min(l.L-1, 1)) * l.cell.x, float64(dy*min(l.W-1, 1)) * l.cell.y}
	at := l.spot(from, i).plus(step.times(share))
	c.within(l.area).line(l.spot(from, i), at, m.trailWidth(), m.colors[i])
	if share >= 0.5 {
		at = l.spot(to, i).minus(step.times(1 - share))
	}
	radius := l.scale(0.3, 10, 13)
	if m.crowded() {
		radius = l.scale(0.15, 4, 7)
	}
	c.disc(at, radius+1.5, rgb(white))
	c.disc(at, radius, m.colors[i])
	if !m.crowded() {
		c.number(at, bodySize, textColorOn(m.colors[i]), i)
	}
}

// textColorOn returns the colour for text on a background.
func textColorOn(rgba color.RGBA) color.RGBA {
	if color.GrayModel.Convert(rgba).(color.Gray).Y > 150 {
		return rgb(textColor)
	}
	return rgb(white)
}

// gifPalette returns every colour that covers an area, and then blends for smooth edges.
func gifPalette(colors []color.RGBA) color.Palette {
	var all color.Palette
	add := func(c color.RGBA) {
		if !slices.Contains(all, color.Color(c)) {
			all = append(all, c)
		}
	}
	for _, hex := range []uint32{white, boardColor, gridColor, borderColor, mutedColor} {
		add(rgb(hex))
	}
	// Nine colours and black, in 20 steps each, leave room in a GIF's 256.
	const steps = 20
	for _, rgba := range append([]color.RGBA{rgb(textColor)}, colors...) {
		for step := range steps {
			add(mix(rgb(boardColor), rgba, float64(step+1)/steps))
		}
	}
	add(tint(rgb(mutedColor)))
	return all
}

// A deltaWriter writes each frame of an animation as its difference from the one before.
type deltaWriter struct {
	*picture.Animation
	nearest  map[uint32]uint8 // the index in the palette for each colour seen
	previous []uint8          // the last frame's pixels, as drawn
	// delta is the last frame, transparent where it did not change. It is held back until its delay is known.
	delta   *image.Paletted
	changed image.Rectangle
	delay   int
}

func newDeltaWriter(w io.Writer, bounds image.Rectangle, palette color.Palette) *deltaWriter {
	delta := image.NewPaletted(bounds, append(palette, color.Transparent))
	return &deltaWriter{
		Animation: picture.NewAnimation(w, bounds.Size(), delta.Palette),
		nearest:   map[uint32]uint8{}, previous: make([]uint8, 4*len(delta.Pix)), delta: delta,
	}
}

func (d *deltaWriter) add(frame *image.RGBA, delay int) error {
	if err := d.flush(); err != nil {
		return err
	}
	width := frame.Rect.Dx()
	transparent := bytes.Repeat([]byte{uint8(len(d.delta.Palette) - 1)}, width)
	d.delay, d.changed = delay, image.Rectangle{}
	for y := range frame.Rect.Dy() {
		now, before := frame.Pix[4*y*width:][:4*width], d.previous[4*y*width:][:4*width]
		indices := d.delta.Pix[y*width:][:width]
		copy(indices, transparent)
		if bytes.Equal(now, before) {
			continue
		}
		first, last := width, 0
		for x := range indices {
			if pixel := binary.LittleEndian.Uint32(now[4*x:]); pixel != binary.LittleEndian.Uint32(before[4*x:]) {
				indices[x] = d.index(pixel)
				first, last = min(first, x), x
			}
		}
		d.changed = d.changed.Union(image.Rect(first, y, last+1, y+1))
		copy(before, now)
	}
	if d.changed.Empty() {
		d.changed = image.Rect(0, 0, 1, 1)
	}
	return nil
}

func (d *deltaWriter) index(pixel uint32) uint8 {
	i, known := d.nearest[pixel]
	if !known {
		opaque := d.delta.Palette[:len(d.delta.Palette)-1]
		i = uint8(opaque.Index(color.RGBA{uint8(pixel), uint8(pixel >> 8), uint8(pixel >> 16), 0xff}))
		d.nearest[pixel] = i
	}
	return i
}

// flush writes the frame that was held back, if there is one.
func (d *deltaWriter) flush() error {
	if d.changed.Empty() {
		return nil
	}
	return d.WriteFrame(d.delta.SubImage(d.changed).(*image.Paletted), d.delay)
}
