package chart

import (
	"image"
	"image/color"
	"math"
	"sort"
)

// A HeatMap colours a cell for each estimate. It has a panel for each grid, and one colour bar.
type HeatMap struct {
	Measure string
	// Grids share their scales.
	Grids []Grid
}

const (
	// Past these numbers of cells, the panels of a page and of a file are bitmaps.
	mostInlineTiles, mostTiles = 1700, 42_000
	// The shades of a bitmap's palette run up to noShade, which is clear.
	noShade = 0xff
)

// shades runs through ten of the colours of viridis, by van der Walt and Smith. Its
// lightness rises evenly, so it reads alike in grey and with colour blindness.
func shades() (p color.Palette) {
	stops := [...]uint32{0x440154, 0x482878, 0x3e4989, 0x31688e, 0x26828e, 0x1f9e89, 0x35b779, 0x6ece58, 0xb5de2b, 0xfde725}
	const steps = noShade - 1
	for shade := range noShade {
		stop, part := shade*(len(stops)-1)/steps, shade*(len(stops)-1)%steps
		a, b := rgb(stops[stop]), rgb(stops[min(stop+1, len(stops)-1)])
		mix := func(a, b uint8) uint8 { return uint8((int(a)*(steps-part) + int(b)*part + steps/2) / steps) }
		p = append(p, color.NRGBA{mix(a.R, b.R), mix(a.G, b.G), mix(a.B, b.B), 0xff})
	}
	return append(p, color.NRGBA{})
}

// A heat is a heat map being laid out.
type heat struct {
	*Figure
	x, y    ruler
	values  Axis
	palette color.Palette
	// size is a panel's. Its height is negative if the rows run upward, as numbers do.
	size vec
}

func (h *heat) shade(value float64) uint8 {
	return uint8(math.Round(h.values.share(value) * (noShade - 1)))
}

func (h *heat) ink(shade uint8) color.NRGBA { return h.palette[shade].(color.NRGBA) }

// Figure lays the chart out.
func (m HeatMap) Figure(l Layout) *Figure {
	f, left, right := l.begin()
	h := &heat{Figure: f, x: m.Grids[0].X.ruler(true), y: m.Grids[0].Y.ruler(true), palette: shades()}
	values, gaps := span{}, false
	for _, g := range m.Grids {
		g.Each(func(e Estimate) {
			values.include(e.Mean)
			gaps = gaps || !e.Known()
		})
	}
	h.values = values.axis(10)
	h.colorBar(m.Measure, left, right, gaps)

	nx, ny := len(h.x.Names), len(h.y.Names)
	narrowest := 250.0
	if h.y.Values == nil {
		narrowest += f.widest(h.y.Names, 130)
	}
	columns, width := arrange(len(m.Grids), right-left, narrowest)
	height := math.Round(max(190, 0.62*width))
	if h.y.Values == nil {
		height = min(float64(ny*max(smallSize+3, min(34, int(height)/ny))), max(height, width))
	}
	title := h.y.Label
	if height < f.textWidth(title, bodySize) {
		title = ""
	}
	side := f.newFlank(h.y.ticks(height, lineRoom), title, min(200, 0.3*width))
	h.size = vec{min(width-side.width-overhang/2, float64(150*nx)), height}
	tiled := len(m.Grids)*nx*ny <= mostInlineTiles || !l.Inline && len(m.Grids)*nx*ny <= mostTiles
	hinted := len(m.Grids)*nx*ny <= mostInlineTiles && l.Width > 500 // a phone has no pointer
	f.panels(titles(m.Grids), columns, left, width, func(i int, corner vec) float64 {
		top := corner.plus(vec{side.width, 8})
		bottom, origin := top.plus(vec{0, height}), top
		h.size.y = height
		if h.y.Values != nil {
			origin, h.size.y = bottom, -height
		}
		if gaps {
			f.add(tile{top, bottom.plus(vec{h.size.x, 0}), rgb(gridInk), ""})
		}
		if tiled {
			h.tiles(m.Grids[i], origin, values.size(), hinted)
		} else {
			f.add(bitmap{top, bottom.plus(vec{h.size.x, 0}), h.sample(m.Grids[i], l.Inline)})
		}
		side.draw(f, origin, -h.size.y)
		return 8 + height + f.foot(h.x, bottom, h.size.x)
	})
	return l.end(f)
}

func (h *heat) colorBar(title string, left, right float64, gaps bool) {
	const steps, stepWidth = 64, 3
	h.height += h.paragraph(vec{left, h.height}, title, bodySize, right-left, strongInk) + 4
	start := vec{left + overhang, h.height}
	for i := range steps {
		from := start.plus(vec{float64(i * stepWidth), 0})
		h.add(tile{from, from.plus(vec{stepWidth, 12}), h.ink(uint8(i * (noShade - 1) / (steps - 1))), ""})
	}
	if at := start.plus(vec{steps*stepWidth + 28, 0}); gaps {
		h.add(tile{at, at.plus(vec{12, 12}), rgb(gridInk), ""})
		h.text(at.plus(vec{18, 6}), "no result", smallSize, quietInk, leftEnd)
	}
	h.height += 20 + h.levelAxis(roundTicks(h.values, steps*stepWidth, h.levelRoom), "", start.plus(vec{0, 12}), steps*stepWidth)
}

// tiles writes each cell's mean in it, if all have the room.
func (h *heat) tiles(g Grid, origin vec, size float64, hinted bool) {
	const textSize = smallSize - 1
	corner := func(x, y int) vec {
		return origin.plus(vec{float64(h.x.edge(x) * h.size.x), float64(h.y.edge(y) * h.size.y)})
	}
	var labels []mark
	roomy := true
	for x := range g.X.Names {
		for y := range g.Y.Names {
			e := g.At(x, y)
			if !e.Known() {
				continue
			}
			a, b, shade := corner(x, y), corner(x+1, y+1), h.shade(e.Mean)
			t := tile{vec{a.x, min(a.y, b.y)}, vec{b.x, max(a.y, b.y)}, h.ink(shade), ""}
			if mean, interval := e.Text(size); hinted {
				t.hint = h.fit(g.Y.Names[y], smallSize, 400) + ", " + h.fit(g.X.Names[x], smallSize, 400) + ": " + mean
				if e.Bounded() {
					t.hint += " (" + interval + ")"
				}
			}
			h.add(t)
			text, ink := figures(e.Mean, size, 3), rgb(white)
			if shade >= 120 {
				ink = rgb(0)
			}
			if roomy = roomy && b.x-a.x >= h.textWidth(text, textSize)+7 && t.to.y-t.from.y >= textSize+4; roomy {
				labels = append(labels, label{a.plus(b).times(0.5).plus(vec{0, 0.35 * textSize}), text, textSize, ink, middle, false})
			}
		}
	}
	if roomy {
		h.add(labels...)
	}
}

// cover returns, for each of so many pixels, the first value that it shows and the one after the last.
func (r ruler) cover(pixels int) [][2]int {
	all, n := make([][2]int, pixels), len(r.places)
	for p := range all {
		from := func(p int) int {
			return sort.Search(n, func(i int) bool { return r.share(i)*float64(pixels) >= float64(p) })
		}
		if all[p] = [2]int{from(p), from(p + 1)}; all[p][0] == all[p][1] {
			within := sort.Search(n-1, func(i int) bool { return r.edge(i+1)*float64(pixels) > float64(p)+0.5 })
			all[p] = [2]int{within, within + 1}
		}
	}
	return all
}

// sample gives each pixel the average of the cells in it. A page takes fewer pixels for a fine grid, which compresses less.
func (h *heat) sample(g Grid, inline bool) *image.Paletted {
	pixels := func(length float64, cells int) int {
		if length = math.Abs(length); inline && float64(2*cells) > length {
			return int(length)
		}
		return int(density * length)
	}
	xs, ys := h.x.cover(pixels(h.size.x, len(g.X.Names))), h.y.cover(pixels(h.size.y, len(g.Y.Names)))
	picture := image.NewPaletted(image.Rect(0, 0, len(xs), len(ys)), h.palette)
	for row, ySpan := range ys {
		if h.size.y < 0 {
			row = len(ys) - 1 - row
		}
		for column, xSpan := range xs {
			sum, known, shade := 0.0, 0.0, uint8(noShade)
			for x := xSpan[0]; x < xSpan[1]; x++ {
				for y := ySpan[0]; y < ySpan[1]; y++ {
					if e := g.At(x, y); e.Known() {
						sum, known = sum+e.Mean, known+1
					}
				}
			}
			if known > 0 {
				shade = h.shade(sum / known)
			}
			picture.SetColorIndex(column, row, shade)
		}
	}
	return picture
}
