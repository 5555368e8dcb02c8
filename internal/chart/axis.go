package chart

import (
	"math"
	"slices"
	"strconv"
)

// An Axis shows the values from Min to Max, which must be greater.
type Axis struct {
	Label    string
	Min, Max float64
}

// fraction returns how far along the axis a value lies, clamped to the range from 0 to 1.
func (a Axis) fraction(value float64) float64 { return min(max((value-a.Min)/(a.Max-a.Min), 0), 1) }

// RoundUp returns the least number that is no less than a positive x, and is 1,
// 2 or 5 times a power of ten.
func RoundUp(x float64) float64 {
	for power := -300; power < 300; power++ {
		for _, digit := range [...]float64{1, 2, 5} {
			if round := digit * math.Pow10(power); round >= x*(1-1e-9) {
				return roundDecimal(round)
			}
		}
	}
	return x
}

// roundDecimal drops the rounding error from a short decimal.
func roundDecimal(x float64) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 12, 64), 64)
	return x
}

// ticks returns round values that cut the axis into at most so many parts.
func (a Axis) ticks(parts float64) (values []float64) {
	step := RoundUp((a.Max - a.Min) / parts)
	first := math.Ceil(a.Min/step - 1e-9)
	for i := 0.0; i <= parts && first+i <= a.Max/step+1e-9; i++ {
		values = append(values, roundDecimal((first+i)*step))
	}
	return values
}

func tickText(value float64) string {
	if size := math.Abs(value); size != 0 && (size < 1e-4 || size >= 1e7) {
		return strconv.FormatFloat(value, 'g', -1, 64)
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

// A Scale lists the values that a setting takes.
type Scale struct {
	Label string
	Names []string
	// Values ascend, and are nil for categories.
	Values []float64
}

// A tick is a name at a fraction of the way along an axis.
type tick struct {
	fraction float64
	name     string
}

// A scaleAxis is a scale whose values have positions on an axis. A position is the value, its logarithm or its index.
type scaleAxis struct {
	Scale
	axis        Axis
	positions   []float64
	logarithmic bool
}

// widestGap returns the widest gap between two neighbours, as a fraction of the whole range.
func widestGap(positions []float64) (gap float64) {
	for i := 1; i < len(positions); i++ {
		gap = max(gap, positions[i]-positions[i-1])
	}
	return gap / (positions[len(positions)-1] - positions[0])
}

// logarithms returns the logarithms of some values if those are spread much more evenly, and else nil.
// A first value of 0 stands a little apart.
func logarithms(values []float64) (positions []float64) {
	positive := values
	if values[0] == 0 {
		positive = values[1:]
	}
	if len(positive) < 3 || positive[0] <= 0 || positive[len(positive)-1] < 15*positive[0] {
		return nil
	}
	for _, x := range positive {
		positions = append(positions, math.Round(math.Log10(x)*1e9)/1e9) // the last bits differ between CPUs
	}
	if widestGap(positions) > 0.75*widestGap(positive) {
		return nil
	}
	if len(positive) < len(values) {
		apart := (positions[len(positions)-1] - positions[0]) / float64(min(len(positions)-1, 8))
		positions = slices.Insert(positions, 0, positions[0]-apart)
	}
	return positions
}

// place gives each value a position. It leaves room for a cell about each value if asked, and always for categories.
func (s Scale) place(cells bool) scaleAxis {
	r, n := scaleAxis{Scale: s, positions: s.Values}, len(s.Names)
	if s.Values == nil || !(s.Values[n-1]-s.Values[0] > 1e-9*math.Abs(s.Values[0])) {
		cells = true
		r.Values, r.positions = nil, make([]float64, n)
		for i := range n {
			r.positions[i] = float64(i)
		}
	} else if positions := logarithms(s.Values); positions != nil {
		r.positions, r.logarithmic = positions, true
		r.Label += " (logarithmic)"
	}
	first, last := r.positions[0], r.positions[n-1]
	switch {
	case n == 1:
		r.axis = Axis{Min: -1, Max: 1}
	case cells:
		r.axis = Axis{Min: interpolate(first, r.positions[1], -0.5), Max: interpolate(last, r.positions[n-2], -0.5)}
	default:
		r.axis = Axis{Min: interpolate(first, last, -0.02), Max: interpolate(first, last, 1.02)}
	}
	return r
}

func (r scaleAxis) fraction(i int) float64 { return r.axis.fraction(r.positions[i]) }

// edge returns where a value's cell begins, which is midway from the value before.
func (r scaleAxis) edge(i int) float64 {
	if i == 0 || i == len(r.positions) {
		return float64(min(i, 1))
	}
	return interpolate(r.fraction(i-1), r.fraction(i), 0.5)
}

// ticks returns the ticks that fit an axis of some length. room gives the length that a name needs.
func (r scaleAxis) ticks(length float64, room func(name string) float64) []tick {
	fits := func(ticks []tick) bool { return len(dropOverlaps(ticks, length, room)) == len(ticks) }
	every := func(step int) (ticks []tick) {
		for i := 0; i < len(r.Names); i += step {
			ticks = append(ticks, tick{r.fraction(i), r.Names[i]})
		}
		return ticks
	}
	n := len(r.Names)
	switch {
	case r.Values == nil:
		step := 1 + n/int(length)
		for !fits(every(step)) {
			step++
		}
		return every(step)
	case n <= 12 && fits(every(1)):
		return every(1)
	case r.logarithmic:
		if decades := r.decades(); len(decades) > 2 {
			return dropOverlaps(decades, length, room)
		}
		return dropOverlaps(every(1+n/int(length)), length, room)
	}
	return roundTicks(r.axis, length, room)
}

// decades returns a tick for each power of ten.
func (r scaleAxis) decades() (ticks []tick) {
	least := r.axis.Min
	if r.Values[0] == 0 {
		ticks, least = []tick{{r.fraction(0), "0"}}, r.positions[1]
	}
	for power := math.Ceil(least); power <= r.axis.Max; power++ {
		ticks = append(ticks, tick{r.axis.fraction(power), tickText(math.Pow10(int(power)))})
	}
	return ticks
}

// roundTicks returns as many round values as fit.
func roundTicks(a Axis, length float64, room func(string) float64) (ticks []tick) {
	padded := func(name string) float64 { return max(room(name), 32) }
	for parts := 10.0; ; parts-- {
		ticks = ticks[:0]
		for _, x := range a.ticks(parts) {
			ticks = append(ticks, tick{a.fraction(x), tickText(x + 0)}) // -0 + 0 is 0
		}
		if kept := dropOverlaps(ticks, length, padded); len(kept) == len(ticks) || len(ticks) <= 3 {
			return kept
		}
	}
}

// dropOverlaps drops each tick whose name would touch the last one kept.
func dropOverlaps(ticks []tick, length float64, room func(string) float64) (kept []tick) {
	free := math.Inf(-1)
	for _, t := range ticks {
		if at, half := float64(t.fraction*length), float64(room(t.name)/2); at-half >= free-1e-6 {
			kept = append(kept, t)
			free = at + half
		}
	}
	return kept
}

func tickHeight(string) float64 { return smallSize + 2 }

func (f *Figure) tickWidth(name string) float64 { return f.textWidth(name, smallSize) + 12 }

// overhang is the room that a panel leaves on its right, for half of the last name on its x axis.
const overhang = 16

// drawXAxis draws the axis from its left end, and returns the height that it takes.
// The names of categories are turned vertical if they do not fit side by side.
func (f *Figure) drawXAxis(r scaleAxis, start vec, length float64) float64 {
	if r.Values != nil {
		return f.drawXTicks(r.ticks(length, f.tickWidth), r.Label, start, length)
	}
	const longest = 130
	if each := length/float64(len(r.Names)) - 8; f.widest(r.Names, longest) <= each {
		var ticks []tick
		for i, name := range r.Names {
			ticks = append(ticks, tick{r.fraction(i), f.fit(name, smallSize, each)})
		}
		return f.drawXTicks(ticks, r.Label, start, length)
	}
	height := 0.0
	for _, t := range r.ticks(length, tickHeight) {
		at, name := start.plus(vec{length, 0}.times(t.fraction)), f.fit(t.name, smallSize, longest)
		f.line(at, at.plus(vec{0, 4}), axisColor)
		f.add(label{at.plus(vec{0.35 * smallSize, 9}), name, smallSize, rgb(mutedColor), rightEnd, true})
		height = max(height, math.Ceil(f.textWidth(name, smallSize)))
	}
	return height + 12 + f.axisTitle(r.Label, start.plus(vec{0, height + 12}), length)
}

func (f *Figure) drawXTicks(ticks []tick, title string, start vec, length float64) (height float64) {
	for _, t := range ticks {
		at, half := start.plus(vec{length, 0}.times(t.fraction)), float64(f.textWidth(t.name, smallSize)/2)
		f.line(at, at.plus(vec{0, 4}), axisColor)
		if at.x-half >= 0 && at.x+half <= min(f.width, start.x+length+overhang+gutter/2) {
			f.text(at.plus(vec{0, 15}), t.name, smallSize, mutedColor, middle)
		}
	}
	return 24 + f.axisTitle(title, start.plus(vec{0, 24}), length)
}

func (f *Figure) axisTitle(title string, corner vec, length float64) (height float64) {
	if title == "" {
		return 0
	}
	f.text(corner.plus(vec{length, 22}.times(0.5)), f.fit(title, bodySize, length), bodySize, textColor, middle)
	return 22
}

// A yAxis is the ticks and the title on the left of a panel, with the width that they take.
type yAxis struct {
	ticks []tick
	title string
	width float64
}

func (f *Figure) newYAxis(ticks []tick, title string, longest float64) yAxis {
	width := 0.0
	for i, t := range ticks {
		ticks[i].name = f.fit(t.name, smallSize, longest)
		width = max(width, f.textWidth(ticks[i].name, smallSize))
	}
	width += 9
	if title != "" {
		width += 22
	}
	return yAxis{ticks, title, math.Ceil(width)}
}

// draw goes up the left of a panel from its bottom left corner, or down from the top left if length is negative.
func (y yAxis) draw(f *Figure, start vec, length float64) {
	for _, t := range y.ticks {
		at := start.minus(vec{0, length}.times(t.fraction))
		f.line(at, at.minus(vec{4, 0}), axisColor)
		f.text(at.minus(vec{8, 0}), t.name, smallSize, mutedColor, rightEnd)
	}
	if y.title != "" {
		at := start.minus(vec{y.width - bodySize, float64(length / 2)})
		f.add(label{at, f.fit(y.title, bodySize, math.Abs(length)+16), bodySize, rgb(textColor), middle, true})
	}
}
