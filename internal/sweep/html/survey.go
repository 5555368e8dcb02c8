package html

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/agon/agon/internal/chart"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/sweep"
)

// mostHeld bounds the estimates in memory. It is enough for one measure of the largest sweep.
const mostHeld = sweep.MaxPoints

// An axis is a swept setting, with its values in the order in which they are plotted.
type axis struct {
	chart.Scale
	// rank gives the place on the scale of each value in the file, or -1 if it is left out.
	rank []int
}

// number reads a value that is one, in any of the ways that a file may write it.
func number(text string) (float64, bool) {
	r, err := num.Parse(text)
	if err != nil {
		return 0, false
	}
	return num.Float(r), true
}

func newAxis(swept sweep.SweptAxis, pins []pin) (axis, error) {
	n := len(swept.Values)
	a, names, values, order := axis{rank: make([]int, n)}, make([]string, n), make([]float64, n), []int{}
	pins = slices.DeleteFunc(slices.Clone(pins), func(p pin) bool { return !sameName(p.name, swept.Name) })
	numeric := swept.Name != "seed"
	for i, value := range swept.Values {
		names[i], a.rank[i] = fmt.Sprint(value), -1
		if numeric {
			values[i], numeric = number(names[i])
		}
		if len(pins) == 0 || slices.ContainsFunc(pins, func(p pin) bool { return p.holds(names[i]) }) {
			order = append(order, i)
		}
	}
	for _, p := range pins {
		if !slices.ContainsFunc(names, p.holds) {
			return a, setting.Errorf("at", "%s is never %s; choose among %s", swept.Name, input.Quote(p.value), some(names))
		}
	}
	a.Label = swept.Name
	if numeric {
		slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(values[i], values[j]) })
	}
	for place, i := range order {
		a.rank[i], a.Names = place, append(a.Names, short(names[i]))
		if numeric {
			a.Values = append(a.Values, values[i])
		}
	}
	return a, nil
}

// some lists a few names for an error.
func some(names []string) string {
	const most = 12
	if len(names) > most {
		names = append(slices.Clone(names[:most]), fmt.Sprint(len(names)-most, " more"))
	}
	return input.Line(input.List(names, "and"))
}

// A roll numbers names in the order in which they come.
type roll struct {
	names []string
	index map[string]int
}

func (r *roll) number(name string) int {
	i, known := r.index[name]
	if !known {
		if r.index == nil {
			r.index = map[string]int{}
		}
		i, r.index[name], r.names = len(r.names), len(r.names), append(r.names, name)
	}
	return i
}

// A measure is one figure over the whole sweep.
type measure struct {
	legend experiment.Legend
	name   string
	axes   []axis
	// A subject is an agent or a strategy, as key says. Any other labels make a board.
	key              string
	boards, subjects roll
	// estimates are by board, subject and place.
	estimates [][][]chart.Estimate
	// partial says that there was no room for some subjects.
	partial bool
}

// A survey collects the measures of a sweep's points.
type survey struct {
	legend experiment.Legend
	// pooled says that one job is many trials.
	pooled bool
	choice Choice
	axes   []axis
	// places counts the points that the pins let through.
	places int
	// labelPins are those that name no swept setting, and labels has the values that were seen for each.
	labelPins []pin
	labels    map[string]*roll
	names     roll
	measures  []*measure // by names
	held      int
}

func newSurvey(r *sweep.Results, choice Choice) (*survey, error) {
	s := &survey{legend: r.Legend(), pooled: r.PooledTrials(), choice: choice, places: 1, labelPins: slices.Clone(choice.at), labels: map[string]*roll{}}
	for _, swept := range r.Axes {
		a, err := newAxis(swept, choice.at)
		if err != nil {
			return nil, err
		}
		s.axes, s.places = append(s.axes, a), s.places*len(a.Names)
		s.labelPins = slices.DeleteFunc(s.labelPins, func(p pin) bool { return sameName(p.name, swept.Name) })
	}
	return s, nil
}

// place returns where a point's estimates go, unless it is left out.
func (s *survey) place(point int64) (place int, wanted bool) {
	stride := 1
	for _, a := range slices.Backward(s.axes) {
		rank := a.rank[point%int64(len(a.rank))]
		if rank < 0 {
			return 0, false
		}
		place, stride, point = place+rank*stride, stride*len(a.Names), point/int64(len(a.rank))
	}
	return place, true
}

func cellsOf(labels report.Object) (cells []report.Cell) {
	for _, f := range labels {
		cells = append(cells, report.Cell{Name: f.Key, Text: fmt.Sprint(f.Value)})
	}
	return cells
}

// admits reports whether each pinned label has one of the values that it is pinned to.
func (s *survey) admits(labels []report.Cell) bool {
	admitted := true
	for _, l := range labels {
		if s.labels[l.Name] == nil {
			s.labels[l.Name] = new(roll)
		}
		s.labels[l.Name].number(l.Text)
		pinned, held := false, false
		for _, p := range s.labelPins {
			if sameName(p.name, l.Name) {
				pinned, held = true, held || p.holds(l.Text)
			}
		}
		admitted = admitted && pinned == held
	}
	return admitted
}

// add returns the measures that the choice lets through.
func (s *survey) add(place int, measures []experiment.Measure) []experiment.Measure {
	return slices.DeleteFunc(measures, func(one experiment.Measure) bool {
		i, labels := s.names.number(one.Name), cellsOf(one.Labels)
		if i == len(s.measures) {
			s.measures = append(s.measures, &measure{legend: s.legend, name: one.Name, axes: s.axes})
		}
		if !s.admits(labels) || s.choice.measure != "" && !sameName(one.Name, s.choice.measure) {
			return true
		}
		e := chart.Estimate{Mean: one.Mean, Low: one.Low, High: one.High}
		if one.Jobs == 1 && e.Low < e.High && !s.pooled { // its interval is all that is possible, which would hide the curves
			e.Low, e.High = math.NaN(), math.NaN()
		}
		if e.Known() {
			if estimates := s.room(s.measures[i], labels); estimates != nil {
				estimates[place] = e
			}
		}
		return false
	})
}

// room returns a subject's estimates, or nil if they are new and too much is held.
func (s *survey) room(m *measure, labels []report.Cell) []chart.Estimate {
	var board, subject string
	if n := len(labels); n > 0 {
		board, m.key, subject = phrase(s.legend, labels[:n-1]), labels[n-1].Name, labels[n-1].Text
	}
	b, knownBoard := m.boards.index[board]
	if i, known := m.subjects.index[subject]; known && knownBoard && i < len(m.estimates[b]) && m.estimates[b][i] != nil {
		return m.estimates[b][i]
	}
	if s.held+s.places > mostHeld {
		m.partial = true
		return nil
	}
	b, i := m.boards.number(board), m.subjects.number(subject)
	s.held += s.places
	if !knownBoard {
		m.estimates = append(m.estimates, nil)
	}
	for len(m.estimates[b]) <= i {
		m.estimates[b] = append(m.estimates[b], nil)
	}
	m.estimates[b][i] = slices.Repeat([]chart.Estimate{chart.Unknown()}, s.places)
	return m.estimates[b][i]
}

// finish checks the names in the choice, and returns the measures that have estimates.
func (s *survey) finish() ([]*measure, error) {
	if len(s.measures) == 0 {
		return nil, nil
	}
	var settings []string
	for _, a := range s.axes {
		settings = append(settings, a.Label)
	}
	labels := slices.Sorted(maps.Keys(s.labels))
	measures := slices.DeleteFunc(s.measures, func(m *measure) bool { return m.estimates == nil })
	across := slices.Clone(settings)
	for _, m := range measures {
		if m.key != "" && !slices.Contains(across, m.key) {
			across = append(across, m.key)
		}
	}
	if err := checkName("measure", "measure", s.choice.measure, s.names.names); err != nil {
		return nil, err
	}
	for _, p := range s.labelPins {
		for _, name := range labels {
			if values := s.labels[name].names; sameName(name, p.name) && !slices.ContainsFunc(values, p.holds) {
				return nil, setting.Errorf("at", "%s is never %s; choose among %s", name, input.Quote(p.value), some(values))
			}
		}
	}
	return measures, s.choice.checkNames(across, slices.Concat(settings, labels))
}
