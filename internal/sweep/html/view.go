package html

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agon/agon/internal/chart"
)

// A dimension is a way in which a measure varies: with a swept setting, the board or the subject.
type dimension struct {
	chart.Scale
	// slot is its place in an index, and indices holds what goes there for each of its values.
	slot    int
	indices []int
	swept   bool
}

// only returns the dimension with some of its values.
func (d dimension) only(chosen []int) dimension {
	part := dimension{Scale: chart.Scale{Label: d.Label}, slot: d.slot, swept: d.swept}
	for _, i := range chosen {
		part.Names, part.indices = append(part.Names, d.Names[i]), append(part.indices, d.indices[i])
		if d.Values != nil {
			part.Values = append(part.Values, d.Values[i])
		}
	}
	return part
}

func (d dimension) size() int { return len(d.Names) }

// The slots of an index. The swept settings follow, and the unused one is for a chart that needs more dimensions than there are.
const (
	unusedSlot = iota
	boardSlot
	subjectSlot
	firstAxisSlot
)

// noDimension returns a placeholder with one value.
func noDimension() dimension {
	return dimension{Scale: chart.Scale{Names: []string{""}}, indices: []int{0}}
}

func (m *measure) at(index []int) chart.Estimate {
	estimates := m.estimates[[2]int{index[boardSlot], index[subjectSlot]}]
	if estimates == nil {
		return chart.Unknown()
	}
	position := 0
	for i := range m.axes {
		position = position*len(m.axes[i].Names) + index[firstAxisSlot+i]
	}
	return estimates[position]
}

// order returns the subjects: agents by their average with the best first, and strategies as they came.
func (m *measure) order() []int {
	order, means := chart.Spread(len(m.subjects.names), len(m.subjects.names)), make([]float64, len(m.subjects.names))
	for subject := range means {
		known := 0.0
		for board := range m.boards.names {
			for _, e := range m.estimates[[2]int{board, subject}] {
				if e.Known() {
					means[subject] += e.Mean
					known++
				}
			}
		}
		means[subject] /= known
	}
	if m.ranked() {
		slices.SortStableFunc(order, func(a, b int) int { return m.compare(means[a], means[b]) })
	}
	return order
}

func (m *measure) ranked() bool { return m.subjectLabel == "agent" }

// compare orders two means, the better first.
func (m *measure) compare(a, b float64) int {
	if m.legend.LowerIsBetter {
		return cmp.Compare(a, b)
	}
	return cmp.Compare(b, a)
}

// A view is a measure whose dimensions have been assigned to the axes of a chart.
type view struct {
	*measure
	title string
	// all holds the dimensions that have several values, or that the choice names.
	all []dimension
	// x goes across. y is the next swept setting, or what the choice names. Any of these may be [noDimension].
	x, y, subject    dimension
	chosenX, chosenY bool
}

func (m *measure) view(c Choice) view {
	v := view{measure: m, title: m.title(), x: noDimension(), y: noDimension(), subject: noDimension()}
	include := func(s chart.Scale, slot int) {
		d := dimension{s, slot, chart.Spread(len(s.Names), len(s.Names)), slot >= firstAxisSlot}
		if slot == subjectSlot && m.subjectLabel != "" {
			d = d.only(m.order())
			v.subject = d
		}
		isX, isY := c.x != "" && sameName(s.Label, c.x), c.y != "" && sameName(s.Label, c.y)
		if isX {
			v.x, v.chosenX = d, true
		} else if isY {
			v.y, v.chosenY = d, true
		}
		if isX || isY || d.size() > 1 {
			v.all = append(v.all, d)
		}
	}
	for i, a := range m.axes {
		include(a.Scale, firstAxisSlot+i)
	}
	include(chart.Scale{Names: m.boards.names}, boardSlot)
	include(chart.Scale{Label: m.subjectLabel, Names: m.subjects.names}, subjectSlot)

	// Numbers make a better axis than categories, and many values a better one than few.
	suitability := func(d dimension) int {
		if d.Values != nil && d.size() > 2 {
			return d.size() + maxEstimates
		}
		return d.size()
	}
	for _, part := range []*dimension{&v.x, &v.y} {
		if part.slot == unusedSlot {
			for _, d := range v.without(v.x, v.y) {
				if d.swept && suitability(d) > suitability(*part) {
					*part = d
				}
			}
		}
	}
	return v
}

// single reports whether the measure has just one estimate.
func (v view) single() bool { return len(v.all) == 0 }

func (v view) without(a, b dimension) []dimension {
	return slices.DeleteFunc(slices.Clone(v.all), func(d dimension) bool { return d.slot == a.slot || d.slot == b.slot })
}

// grids returns a grid for each of at most so many combinations of the other dimensions, and how many combinations have results.
func (v view) grids(x, y dimension, most int) (grids []chart.Grid, total int) {
	rest, combinations := v.without(x, y), 1
	for _, d := range rest {
		combinations *= d.size()
	}
	// grid returns the grid of one combination, and the value that each of the rest has in it.
	grid := func(combination int) (chart.Grid, []int) {
		index, values := make([]int, firstAxisSlot+len(v.axes)), make([]int, len(rest))
		for i, d := range slices.Backward(rest) {
			values[i] = combination % d.size()
			index[d.slot] = d.indices[values[i]]
			combination /= d.size()
		}
		at := func(i, j int) chart.Estimate {
			index[x.slot], index[y.slot] = x.indices[i], y.indices[j]
			return v.at(index)
		}
		return chart.Grid{X: x.Scale, Y: y.Scale, At: at}, values
	}
	var filled []int
	for combination := range combinations {
		g, _ := grid(combination)
		known := false
		g.Each(func(e chart.Estimate) { known = known || e.Known() })
		if known {
			filled = append(filled, combination)
		}
	}
	for _, chosen := range chart.Spread(len(filled), most) {
		g, values := grid(filled[chosen])
		parts := make([]string, len(rest))
		for i, d := range rest {
			parts[i] = d.Names[values[i]]
			if d.swept {
				parts[i] = d.Label + " = " + parts[i]
			}
		}
		g.Title = strings.Join(parts, ", ")
		grids = append(grids, g)
	}
	return grids, len(filled)
}
