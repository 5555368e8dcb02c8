package html

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/agon/agon/internal/chart"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/sweep"
)

// maxEstimates bounds the estimates in memory. It is enough for one measure of the largest sweep.
const maxEstimates = sweep.MaxPoints

// An axis is a swept setting, with its values in the order in which they are plotted.
type axis struct {
	chart.Scale
	// rank gives the position on the scale of each value in the file, or -1 if it is left out.
	rank []int
}

func newAxis(swept sweep.SweptAxis, filters []filter) (axis, error) {
	n := len(swept.Values)
	a := axis{Scale: chart.Scale{Label: swept.Name}, rank: make([]int, n)}
	names, values := make([]string, n), make([]float64, n)
	var order []int
	numeric := swept.Name != "seed"
	for i, value := range swept.Values {
		names[i], a.rank[i] = fmt.Sprint(value), -1
		if numeric {
			values[i], numeric = parseNumber(names[i])
		}
		if allows(filters, swept.Name, names[i]) {
			order = append(order, i)
		}
	}
	if err := checkFilters(filters, swept.Name, names); err != nil {
		return a, err
	}
	if numeric {
		slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(values[i], values[j]) })
	}
	for position, i := range order {
		a.rank[i] = position
		a.Names = append(a.Names, asFraction(names[i]))
		if numeric {
			a.Values = append(a.Values, values[i])
		}
	}
	return a, nil
}

// A nameIndex numbers names in the order in which they are added.
type nameIndex struct {
	names []string
	index map[string]int
}

// add returns a name's number, adding the name if it is new.
func (n *nameIndex) add(name string) int {
	i, known := n.index[name]
	if !known {
		if n.index == nil {
			n.index = map[string]int{}
		}
		i = len(n.names)
		n.index[name] = i
		n.names = append(n.names, name)
	}
	return i
}

// A measure holds the estimates of one quantity, such as the mean payoff, over the whole sweep.
type measure struct {
	legend experiment.Legend
	name   string
	axes   []axis
	// A subject is an agent or a strategy, as subjectLabel says. Any other labels make a board.
	subjectLabel     string
	boards, subjects nameIndex
	// estimates are by board and subject, and then by position.
	estimates map[[2]int][]chart.Estimate
	// partial says that there was no room for some subjects.
	partial bool
}

// A collector gathers the measures of a sweep's points, one point at a time.
type collector struct {
	legend experiment.Legend
	// pooled says that one job is many trials.
	pooled bool
	choice Choice
	axes   []axis
	// points counts the points that the filters let through.
	points int
	// labelFilters are the filters that name no swept setting. labels has the values that were seen for each label.
	labelFilters []filter
	labels       map[string]*nameIndex
	names        nameIndex
	measures     []*measure // by names
	stored       int
}

func newCollector(r *sweep.Results, choice Choice) (*collector, error) {
	c := &collector{legend: r.Legend(), pooled: r.PooledTrials(), choice: choice, points: 1, labelFilters: slices.Clone(choice.at), labels: map[string]*nameIndex{}}
	for _, swept := range r.Axes {
		a, err := newAxis(swept, choice.at)
		if err != nil {
			return nil, err
		}
		c.axes = append(c.axes, a)
		c.points *= len(a.Names)
		c.labelFilters = slices.DeleteFunc(c.labelFilters, func(f filter) bool { return sameName(f.name, swept.Name) })
	}
	return c, nil
}

// position returns where a point's estimates go, unless it is left out.
func (c *collector) position(point int64) (position int, wanted bool) {
	stride := 1
	for _, a := range slices.Backward(c.axes) {
		rank := a.rank[point%int64(len(a.rank))]
		if rank < 0 {
			return 0, false
		}
		position += rank * stride
		stride *= len(a.Names)
		point /= int64(len(a.rank))
	}
	return position, true
}

func cellsOf(labels report.Object) (cells []report.Cell) {
	for _, f := range labels {
		cells = append(cells, report.Cell{Name: f.Key, Text: fmt.Sprint(f.Value)})
	}
	return cells
}

// passesFilters reports whether each label that has filters matches one of them. It also records the values.
func (c *collector) passesFilters(labels []report.Cell) bool {
	passes := true
	for _, l := range labels {
		if c.labels[l.Name] == nil {
			c.labels[l.Name] = new(nameIndex)
		}
		c.labels[l.Name].add(l.Text)
		passes = passes && allows(c.labelFilters, l.Name, l.Text)
	}
	return passes
}

// add stores the measures of one point, and returns those that the choice lets through.
func (c *collector) add(position int, measures []experiment.Measure) []experiment.Measure {
	return slices.DeleteFunc(measures, func(one experiment.Measure) bool {
		i, labels := c.names.add(one.Name), cellsOf(one.Labels)
		if i == len(c.measures) {
			c.measures = append(c.measures, &measure{legend: c.legend, name: one.Name, axes: c.axes, estimates: map[[2]int][]chart.Estimate{}})
		}
		if !c.passesFilters(labels) || c.choice.measure != "" && !sameName(one.Name, c.choice.measure) {
			return true
		}
		e := chart.Estimate{Mean: one.Mean, Low: one.Low, High: one.High}
		if one.Jobs == 1 && e.Low < e.High && !c.pooled { // its interval is all that is possible, which would hide the curves
			e.Low, e.High = math.NaN(), math.NaN()
		}
		if e.Known() {
			if estimates := c.estimatesFor(c.measures[i], labels); estimates != nil {
				estimates[position] = e
			}
		}
		return false
	})
}

// estimatesFor returns a subject's estimates, or nil if they are new and too many are stored.
func (c *collector) estimatesFor(m *measure, labels []report.Cell) []chart.Estimate {
	var board, subject string
	if n := len(labels); n > 0 {
		board = describeCells(c.legend, labels[:n-1])
		m.subjectLabel, subject = labels[n-1].Name, labels[n-1].Text
	}
	b, knownBoard := m.boards.index[board]
	i, knownSubject := m.subjects.index[subject]
	if found := m.estimates[[2]int{b, i}]; knownBoard && knownSubject && found != nil {
		return found
	}
	if c.stored+c.points > maxEstimates {
		m.partial = true
		return nil
	}
	c.stored += c.points
	key := [2]int{m.boards.add(board), m.subjects.add(subject)}
	m.estimates[key] = slices.Repeat([]chart.Estimate{chart.Unknown()}, c.points)
	return m.estimates[key]
}

// finish checks the names in the choice, and returns the measures that have estimates.
func (c *collector) finish() ([]*measure, error) {
	if len(c.measures) == 0 {
		return nil, nil
	}
	var settings []string
	for _, a := range c.axes {
		settings = append(settings, a.Label)
	}
	labels := slices.Sorted(maps.Keys(c.labels))
	measures := slices.DeleteFunc(c.measures, func(m *measure) bool { return len(m.estimates) == 0 })
	across := slices.Clone(settings)
	for _, m := range measures {
		if m.subjectLabel != "" && !slices.Contains(across, m.subjectLabel) {
			across = append(across, m.subjectLabel)
		}
	}
	if err := checkName("measure", "measure", c.choice.measure, c.names.names); err != nil {
		return nil, err
	}
	for _, name := range labels {
		if err := checkFilters(c.labelFilters, name, c.labels[name].names); err != nil {
			return nil, err
		}
	}
	return measures, c.choice.checkNames(across, slices.Concat(settings, labels))
}
