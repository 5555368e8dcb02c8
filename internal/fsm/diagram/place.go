package diagram

import (
	"math"
	"slices"
	"strings"

	"github.com/rivo/uniseg"
)

// Sizes, in pixels.
const (
	fontSize    = 13
	lineHeight  = 17
	padding     = 8 // inside a state
	portSpacing = 14
	loopHeight  = 26
	startLength = 34
	minGap      = 22 // between columns
	margin      = 16
)

// textWidth errs on the wide side, since the reader's font is unknown.
func textWidth(lines ...string) (widest float64) {
	for _, line := range lines {
		hundredths := 0 // of the font's size
		for _, r := range line {
			switch {
			case strings.ContainsRune("ijltfr .,:;'/-", r):
				hundredths += 40
			case strings.ContainsRune("mwMW@%…", r):
				hundredths += 100
			case r >= 'a' && r <= 'z' || r >= '0' && r <= '9':
				hundredths += 63
			default:
				hundredths += 82 * uniseg.StringWidth(string(r))
			}
		}
		widest = max(widest, math.Ceil(float64(hundredths*fontSize)/100))
	}
	return widest
}

// boldWidth is the textWidth of a state's name or a title.
func boldWidth(text string) float64 { return math.Ceil(textWidth(abridge([]string{text})...) * 1.15) }

// measure sizes each slot, and spreads a state's arrows along its sides.
func (l *layout) measure() {
	for _, column := range l.columns {
		for _, s := range column {
			s.above, s.width = float64(len(s.label)*lineHeight), textWidth(s.label...)
			if s.state == nil {
				continue
			}
			play := abridge(s.state.Play)
			ports := max(len(s.links[left]), len(s.links[right]))
			s.below = float64(max((1+len(play))*lineHeight+2*padding, ports*portSpacing+padding) / 2)
			s.width = max(s.width, max(boldWidth(s.state.Name), textWidth(play...), 40)+3*padding)
			s.above += s.below
			if s.label != nil {
				s.above += loopHeight
			}
			for side, links := range s.links {
				slices.SortFunc(links, func(a, b *link) int { return a.ends[side].index - b.ends[side].index })
				spacing := min(lineHeight+trackGap, math.Floor((2*s.below-padding)/float64(len(links))))
				for i, k := range links {
					k.ports[right-side] = spacing * float64(2*i-len(links)+1) / 2
				}
			}
		}
	}
}

// The clear space between slots.
const (
	trackGap = 11
	stateGap = 20
)

// separation returns the least difference in y between neighbours in a column.
func separation(upper, lower *slot) float64 {
	if upper.state != nil || lower.state != nil {
		return upper.below + stateGap + lower.above
	}
	return trackGap + lower.above
}

// placeVertically lets the links pull the slots into line, and then makes
// each arrow as straight as its neighbours allow.
func (l *layout) placeVertically() {
	const pulls = 120
	for pull := range pulls {
		for i := range l.columns {
			if pull%2 == 1 {
				i = len(l.columns) - 1 - i
			}
			relax(l.columns[i])
		}
	}
	for range 6 {
		for _, r := range l.routes {
			l.straighten(r)
		}
		for _, s := range l.states {
			l.align(s)
		}
	}
	for _, s := range l.states {
		s.slidePorts()
	}
	top, bottom := math.Inf(1), math.Inf(-1)
	for _, s := range slices.Concat(l.columns...) {
		top, bottom = min(top, s.y-s.above), max(bottom, s.y+s.below)
	}
	for _, s := range slices.Concat(l.columns...) {
		s.y -= top
	}
	l.height = bottom - top
}

// levels returns, for each of a slot's links, the y at which the link would be level.
func (s *slot) levels() (ys []float64) {
	for side, links := range s.links {
		for _, k := range links {
			ys = append(ys, k.y(side)-k.ports[right-side])
		}
	}
	return ys
}

// relax moves a column's slots to where their links slope least, by least
// squares, keeping their order and separation: slots that would collide are
// pooled and move as one. Results are rounded so that every CPU draws alike.
func relax(column []*slot) {
	// A pool is a run of slots that move as one. Its best y is sum / weight.
	type pool struct {
		first       int
		sum, weight float64
	}
	var pools []pool
	offsets := make([]float64, len(column))
	for i, s := range column {
		if i > 0 {
			offsets[i] = offsets[i-1] + separation(column[i-1], s)
		}
		p, levels := pool{first: i}, s.levels()
		if levels == nil {
			levels = []float64{0}
		}
		for _, y := range levels {
			p.sum, p.weight = p.sum+y-offsets[i], p.weight+1
		}
		for len(pools) > 0 && pools[len(pools)-1].sum/pools[len(pools)-1].weight > p.sum/p.weight {
			last := pools[len(pools)-1]
			p = pool{last.first, last.sum + p.sum, last.weight + p.weight}
			pools = pools[:len(pools)-1]
		}
		pools = append(pools, p)
	}
	end := len(column)
	for _, p := range slices.Backward(pools) {
		for i := p.first; i < end; i++ {
			column[i].y = math.Round(p.sum/p.weight*16)/16 + offsets[i]
		}
		end = p.first
	}
}

// freeRange returns the range of y in which a slot disturbs no other.
func (l *layout) freeRange(s *slot) (top, bottom float64) {
	column := l.columns[s.column]
	top, bottom = math.Inf(-1), math.Inf(1)
	if s.index > 0 {
		top = column[s.index-1].y + separation(column[s.index-1], s)
	}
	if s.index+1 < len(column) {
		bottom = column[s.index+1].y - separation(s, column[s.index+1])
	}
	return top, bottom
}

// straighten gives runs of an arrow's tracks one y, level with a neighbour if it can.
func (l *layout) straighten(r route) {
	for links := r.links; len(links) > 1; {
		top, bottom, tracks := math.Inf(-1), math.Inf(1), 0
		for ; tracks+1 < len(links); tracks++ {
			above, below := l.freeRange(links[tracks].ends[right])
			if tracks > 0 && (above > bottom || below < top) {
				break
			}
			top, bottom = max(top, above), min(bottom, below)
		}
		before, after := links[0].y(left), links[tracks].y(right)
		y, other := min(max(before, top), bottom), min(max(after, top), bottom)
		if other == after && (y != before || r.backward) {
			y = other
		}
		for _, k := range links[:tracks] {
			k.ends[right].y = y
		}
		links = links[tracks:]
	}
}

// align moves a state to the median of its links' levels.
func (l *layout) align(s *slot) {
	if levels := s.levels(); levels != nil {
		slices.Sort(levels)
		top, bottom := l.freeRange(s)
		s.y = min(max(levels[len(levels)/2], top), bottom)
	}
}

// slidePorts takes the kinks out of links that can be level if they meet the state elsewhere.
func (s *slot) slidePorts() {
	const apart = 12
	for side, links := range s.links {
		for i, k := range links {
			top, bottom := padding-s.below, s.below-padding
			if i > 0 {
				top = links[i-1].ports[right-side] + apart
			}
			if i+1 < len(links) {
				bottom = links[i+1].ports[right-side] - apart
			}
			if level := k.y(side) - s.y; level >= top && level <= bottom {
				k.ports[right-side] = level
			}
		}
	}
}

// placeHorizontally leaves wider gaps where links are steep, to keep them apart.
func (l *layout) placeHorizontally() {
	x := float64(startLength)
	for _, column := range l.columns {
		width, rise := 0.0, 0.0
		for _, s := range column {
			width = max(width, s.width)
			for _, k := range s.links[right] {
				rise = max(rise, math.Abs(k.y(left)-k.y(right)))
			}
		}
		l.edges = append(l.edges, [2]float64{x, x + width})
		l.width = x + width
		x += width + minGap + math.Round(min(rise/3, 240))
	}
}
