package chart

import (
	"image"
	"image/color"
	"math"
	"sort"
)

// A HeatMap is a chart with a coloured cell for each estimate. It has a panel for each grid, and one colour bar.
type HeatMap struct {
	Measure string
	// Grids share their scales.
	Grids []Grid
}

const (
	// Past these numbers of cells, the panels of a page and of a file are bitmaps.
	maxInlineTiles, maxTiles = 1700, 42_000
	// clearIndex is the last colour of the palette, which is transparent.
	clearIndex = 0xff
)

// viridis returns a palette that runs through ten colours of the map by van der Walt and Smith. Its
// lightness rises evenly, so it reads alike in grey and with colour blindness.
func viridis() (p color.Palette) {
	stops := [...]uint32{0x440154, 0x482878, 0x3e4989, 0x31688e, 0x26828e, 0x1f9e89, 0x35b779, 0x6ece58, 0xb5de2b, 0xfde725}
	const steps = clearIndex - 1
	for index := range clearIndex {
		stop, part := index*(len(stops)-1)/steps, index*(len(stops)-1)%steps
		a, b := rgb(stops[stop]), rgb(stops[min(stop+1, len(stops)-1)])
		mix := func(a, b uint8) uint8 { return uint8((int(a)*(steps-part) + int(b)*part + steps/2) / steps) }
		p = append(p, color.NRGBA{mix(a.R, b.R), mix(a.G, b.G), mix(a.B, b.B), 0xff})
	}
	return append(p, color.NRGBA{})
}

// A heatLayout is a heat map that is being laid out.
type heatLayout struct {
	*Figure
	x, y    scaleAxis
	values  Axis
	palette color.Palette
	// size is that of one panel. Its height is negative if the rows run upward, as numbers do.
	size vec
}

func (h *heatLayout) colorIndex(value float64) uint8 {
	return uint8(math.Round(h.values.fraction(value) * (clearIndex - 1)))
}

func (h *heatLayout) colorAt(index uint8) color.NRGBA { return h.palette[index].(color.NRGBA) }

// Figure lays the chart out.
func (m HeatMap) Figure(l Layout) *Figure {
	f, left, right := l.begin()
	h := &heatLayout{Figure: f, x: m.Grids[0].X.place(true), y: m.Grids[0].Y.place(true), palette: viridis()}
	values, gaps := dataRange{}, false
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
	yAxis := f.newYAxis(h.y.ticks(height, tickHeight), title, min(200, 0.3*width))
	h.size = vec{min(width-yAxis.width-overhang/2, float64(150*nx)), height}
	tiled := len(m.Grids)*nx*ny <= maxInlineTiles || !l.Inline && len(m.Grids)*nx*ny <= maxTiles
	tooltips := len(m.Grids)*nx*ny <= maxInlineTiles && l.Width > 500 // a phone has no pointer
	f.panels(titles(m.Grids), columns, left, width, func(i int, corner vec) float64 {
		top := corner.plus(vec{yAxis.width, 8})
		bottom, origin := top.plus(vec{0, height}), top
		h.size.y = height
		if h.y.Values != nil {
			origin, h.size.y = bottom, -height
		}
		if gaps {
			f.add(tile{top, bottom.plus(vec{h.size.x, 0}), rgb(gridColor), ""})
		}
		if tiled {
			h.tiles(m.Grids[i], origin, values.magnitude(), tooltips)
		} else {
			f.add(bitmap{top, bottom.plus(vec{h.size.x, 0}), h.rasterize(m.Grids[i], l.Inline)})
		}
		yAxis.draw(f, origin, -h.size.y)
		return 8 + height + f.drawXAxis(h.x, bottom, h.size.x)
	})
	return l.end(f)
}

func (h *heatLayout) colorBar(title string, left, right float64, gaps bool) {
	const steps, stepWidth = 64, 3
	h.height += h.paragraph(vec{left, h.height}, title, bodySize, right-left, textColor) + 4
	start := vec{left + overhang, h.height}
	for i := range steps {
		from := start.plus(vec{float64(i * stepWidth), 0})
		h.add(tile{from, from.plus(vec{stepWidth, 12}), h.colorAt(uint8(i * (clearIndex - 1) / (steps - 1))), ""})
	}
	if gaps {
		at := start.plus(vec{steps*stepWidth + 28, 0})
		h.add(tile{at, at.plus(vec{12, 12}), rgb(gridColor), ""})
		h.text(at.plus(vec{18, 6}), "no result", smallSize, mutedColor, leftEnd)
	}
	h.height += 20 + h.drawXTicks(roundTicks(h.values, steps*stepWidth, h.tickWidth), "", start.plus(vec{0, 12}), steps*stepWidth)
}

// tiles draws a tile for each cell, and writes its mean in it if all the means fit.
func (h *heatLayout) tiles(g Grid, origin vec, size float64, tooltips bool) {
	const textSize = smallSize - 1
	corner := func(x, y int) vec {
		return origin.plus(vec{float64(h.x.edge(x) * h.size.x), float64(h.y.edge(y) * h.size.y)})
	}
	var labels []mark
	allFit := true
	for x := range g.X.Names {
		for y := range g.Y.Names {
			e := g.At(x, y)
			if !e.Known() {
				continue
			}
			a, b, index := corner(x, y), corner(x+1, y+1), h.colorIndex(e.Mean)
			t := tile{vec{a.x, min(a.y, b.y)}, vec{b.x, max(a.y, b.y)}, h.colorAt(index), ""}
			if tooltips {
				mean, interval := e.Text(size)
				t.tooltip = h.fit(g.Y.Names[y], smallSize, 400) + ", " + h.fit(g.X.Names[x], smallSize, 400) + ": " + mean
				if e.Bounded() {
					t.tooltip += " (" + interval + ")"
				}
			}
			h.add(t)
			text, contrast := formatDigits(e.Mean, size, 3), rgb(white)
			if index >= 120 {
				contrast = rgb(0)
			}
			allFit = allFit && b.x-a.x >= h.textWidth(text, textSize)+7 && t.to.y-t.from.y >= textSize+4
			if allFit {
				labels = append(labels, label{a.plus(b).times(0.5).plus(vec{0, 0.35 * textSize}), text, textSize, contrast, middle, false})
			}
		}
	}
	if allFit {
		h.add(labels...)
	}
}

// cellsByPixel returns, for each of so many pixels, the first value that it shows and the one after the last.
func (r scaleAxis) cellsByPixel(pixels int) [][2]int {
	all, n := make([][2]int, pixels), len(r.positions)
	for p := range all {
		from := func(p int) int {
			return sort.Search(n, func(i int) bool { return r.fraction(i)*float64(pixels) >= float64(p) })
		}
		all[p] = [2]int{from(p), from(p + 1)}
		if all[p][0] == all[p][1] {
			within := sort.Search(n-1, func(i int) bool { return r.edge(i+1)*float64(pixels) > float64(p)+0.5 })
			all[p] = [2]int{within, within + 1}
		}
	}
	return all
}

// rasterize gives each pixel the average of the cells in it. A page takes fewer pixels for a fine grid, which compresses less.
func (h *heatLayout) rasterize(g Grid, inline bool) *image.Paletted {
	pixels := func(length float64, cells int) int {
		length = math.Abs(length)
		if inline && float64(2*cells) > length {
			return int(length)
		}
		return int(density * length)
	}
	xs, ys := h.x.cellsByPixel(pixels(h.size.x, len(g.X.Names))), h.y.cellsByPixel(pixels(h.size.y, len(g.Y.Names)))
	picture := image.NewPaletted(image.Rect(0, 0, len(xs), len(ys)), h.palette)
	for row, ySpan := range ys {
		if h.size.y < 0 {
			row = len(ys) - 1 - row
		}
		for column, xSpan := range xs {
			sum, known, index := 0.0, 0.0, uint8(clearIndex)
			for x := xSpan[0]; x < xSpan[1]; x++ {
				for y := ySpan[0]; y < ySpan[1]; y++ {
					if e := g.At(x, y); e.Known() {
						sum += e.Mean
						known++
					}
				}
			}
			if known > 0 {
				index = h.colorIndex(sum / known)
			}
			picture.SetColorIndex(column, row, index)
		}
	}
	return picture
}
