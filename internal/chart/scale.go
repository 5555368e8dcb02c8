package chart

import (
	"math"
	"slices"
)

// A Scale is the values that a setting takes.
type Scale struct {
	Label string
	Names []string
	// Values ascend, and are nil for categories.
	Values []float64
}

// A tick is a name at a share of the way along an axis.
type tick struct {
	share float64
	name  string
}

// A ruler places a scale's values, on an axis of its own units.
type ruler struct {
	Scale
	axis        Axis
	places      []float64
	logarithmic bool
}

// widestGap returns the greatest share of their range that lies between two neighbours.
func widestGap(places []float64) (gap float64) {
	for i := 1; i < len(places); i++ {
		gap = max(gap, places[i]-places[i-1])
	}
	return gap / (places[len(places)-1] - places[0])
}

// logarithms returns them if they spread the values much more evenly. A first value of 0 stands a little apart.
func logarithms(values []float64) (places []float64) {
	positive := values
	if values[0] == 0 {
		positive = values[1:]
	}
	if len(positive) < 3 || positive[0] <= 0 || positive[len(positive)-1] < 15*positive[0] {
		return nil
	}
	for _, x := range positive {
		places = append(places, math.Round(math.Log10(x)*1e9)/1e9) // the last bits differ between CPUs
	}
	if widestGap(places) > 0.75*widestGap(positive) {
		return nil
	}
	if len(positive) < len(values) {
		apart := (places[len(places)-1] - places[0]) / float64(min(len(places)-1, 8))
		places = slices.Insert(places, 0, places[0]-apart)
	}
	return places
}

// ruler leaves room for a cell about each value if asked, and always for categories.
func (s Scale) ruler(cells bool) ruler {
	r, n := ruler{Scale: s, places: s.Values}, len(s.Names)
	if s.Values == nil || !(s.Values[n-1]-s.Values[0] > 1e-9*math.Abs(s.Values[0])) {
		r.Values, r.places, cells = nil, make([]float64, n), true
		for i := range n {
			r.places[i] = float64(i)
		}
	} else if places := logarithms(s.Values); places != nil {
		r.places, r.logarithmic = places, true
		r.Label += " (logarithmic)"
	}
	first, last := r.places[0], r.places[n-1]
	switch {
	case n == 1:
		r.axis = Axis{Min: -1, Max: 1}
	case cells:
		r.axis = Axis{Min: between(first, r.places[1], -0.5), Max: between(last, r.places[n-2], -0.5)}
	default:
		r.axis = Axis{Min: between(first, last, -0.02), Max: between(first, last, 1.02)}
	}
	return r
}

func (r ruler) share(i int) float64 { return r.axis.share(r.places[i]) }

// edge returns where a value's cell begins, which is midway from the value before.
func (r ruler) edge(i int) float64 {
	if i == 0 || i == len(r.places) {
		return float64(min(i, 1))
	}
	return between(r.share(i-1), r.share(i), 0.5)
}

// ticks returns those that fit an axis of some length, if each name needs so much room.
func (r ruler) ticks(length float64, room func(name string) float64) []tick {
	fits := func(ticks []tick) bool { return len(spaced(ticks, length, room)) == len(ticks) }
	every := func(step int) (ticks []tick) {
		for i := 0; i < len(r.Names); i += step {
			ticks = append(ticks, tick{r.share(i), r.Names[i]})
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
			return spaced(decades, length, room)
		}
		return spaced(every(1+n/int(length)), length, room)
	}
	return roundTicks(r.axis, length, room)
}

func (r ruler) decades() (ticks []tick) {
	least := r.axis.Min
	if r.Values[0] == 0 {
		ticks, least = []tick{{r.share(0), "0"}}, r.places[1]
	}
	for power := math.Ceil(least); power <= r.axis.Max; power++ {
		ticks = append(ticks, tick{r.axis.share(power), tickText(math.Pow10(int(power)))})
	}
	return ticks
}

// roundTicks returns as many round values as fit.
func roundTicks(a Axis, length float64, room func(string) float64) (ticks []tick) {
	airy := func(name string) float64 { return max(room(name), 32) }
	for parts := 10.0; ; parts-- {
		ticks = ticks[:0]
		for _, x := range a.ticks(parts) {
			ticks = append(ticks, tick{a.share(x), tickText(x + 0)}) // -0 + 0 is 0
		}
		if kept := spaced(ticks, length, airy); len(kept) == len(ticks) || len(ticks) <= 3 {
			return kept
		}
	}
}

// spaced drops each tick whose name would touch the last one kept.
func spaced(ticks []tick, length float64, room func(string) float64) (kept []tick) {
	free := math.Inf(-1)
	for _, t := range ticks {
		if at, half := float64(t.share*length), float64(room(t.name)/2); at-half >= free-1e-6 {
			kept, free = append(kept, t), at+half
		}
	}
	return kept
}

func lineRoom(string) float64 { return smallSize + 2 }

func (f *Figure) levelRoom(name string) float64 { return f.textWidth(name, smallSize) + 12 }

// overhang is the room that a panel leaves on its right, for half of the last name along its foot.
const overhang = 16

// foot draws a level axis from its left end, and returns the height that it takes.
// The names of categories stand upright if they do not fit side by side.
func (f *Figure) foot(r ruler, start vec, length float64) float64 {
	const longest = 130
	each := length/float64(len(r.Names)) - 8
	if r.Values != nil || f.widest(r.Names, longest) <= each {
		var ticks []tick
		if r.Values != nil {
			ticks = r.ticks(length, f.levelRoom)
		} else {
			for i, name := range r.Names {
				ticks = append(ticks, tick{r.share(i), f.fit(name, smallSize, each)})
			}
		}
		return f.levelAxis(ticks, r.Label, start, length)
	}
	height := 0.0
	for _, t := range r.ticks(length, lineRoom) {
		at, name := start.plus(vec{length, 0}.times(t.share)), f.fit(t.name, smallSize, longest)
		f.rule(at, at.plus(vec{0, 4}), axisInk)
		f.add(label{at.plus(vec{0.35 * smallSize, 9}), name, smallSize, rgb(quietInk), rightEnd, true})
		height = max(height, math.Ceil(f.textWidth(name, smallSize)))
	}
	return height + 12 + f.axisTitle(r.Label, start.plus(vec{0, height + 12}), length)
}

func (f *Figure) levelAxis(ticks []tick, title string, start vec, length float64) (height float64) {
	for _, t := range ticks {
		at, half := start.plus(vec{length, 0}.times(t.share)), float64(f.textWidth(t.name, smallSize)/2)
		f.rule(at, at.plus(vec{0, 4}), axisInk)
		if at.x-half >= 0 && at.x+half <= min(f.width, start.x+length+overhang+gutter/2) {
			f.text(at.plus(vec{0, 15}), t.name, smallSize, quietInk, middle)
		}
	}
	return 24 + f.axisTitle(title, start.plus(vec{0, 24}), length)
}

func (f *Figure) axisTitle(title string, corner vec, length float64) (height float64) {
	if title == "" {
		return 0
	}
	f.text(corner.plus(vec{length, 22}.times(0.5)), f.fit(title, bodySize, length), bodySize, strongInk, middle)
	return 22
}

// A flank is an upright axis, with its title.
type flank struct {
	ticks []tick
	title string
	width float64
}

func (f *Figure) newFlank(ticks []tick, title string, longest float64) flank {
	width := 0.0
	for i, t := range ticks {
		ticks[i].name = f.fit(t.name, smallSize, longest)
		width = max(width, f.textWidth(ticks[i].name, smallSize))
	}
	width += 9
	if title != "" {
		width += 22
	}
	return flank{ticks, title, math.Ceil(width)}
}

// draw goes up the left of a panel from its bottom left corner, or down from the top left if length is negative.
func (k flank) draw(f *Figure, start vec, length float64) {
	for _, t := range k.ticks {
		at := start.minus(vec{0, length}.times(t.share))
		f.rule(at, at.minus(vec{4, 0}), axisInk)
		f.text(at.minus(vec{8, 0}), t.name, smallSize, quietInk, rightEnd)
	}
	if k.title != "" {
		at := start.minus(vec{k.width - bodySize, float64(length / 2)})
		f.add(label{at, f.fit(k.title, bodySize, math.Abs(length)+16), bodySize, rgb(strongInk), middle, true})
	}
}
