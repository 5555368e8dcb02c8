package html

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agon/agon/internal/chart"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/sweep"
)

// The kinds of chart.
const (
	standings  = chart.StandingsKind
	headToHead = chart.HeadToHeadKind
	curves     = "curves"
	phases     = "phases"
	series     = "series"
)

// A Choice holds the flags that say what to plot. Its zero value leaves that to the page.
type Choice struct {
	plot, measure, x, y string
	at                  []filter
}

// A filter is one --at flag. It limits a swept setting or a label to one value.
type filter struct{ name, value string }

// Settings returns the flags, bound to the choice's fields.
func (c *Choice) Settings() []*setting.Setting {
	return []*setting.Setting{
		setting.Choice(&c.plot, "plot", []string{standings, headToHead, curves, phases, series}, "the chart for a picture file (default: the report's first)"),
		setting.Text(&c.measure, "measure", "NAME", "the figure to plot, by its name in JSON and CSV"),
		setting.Text(&c.x, "x", "SETTING", "the swept setting to plot across"),
		setting.Text(&c.y, "y", "SETTING", "the swept setting to plot up a phase diagram, or with a curve for each value"),
		setting.New(&c.at, "at", "SETTING=VALUE", "plot only this value of a swept setting, or only this agent; may be repeated", func(text string) ([]filter, error) {
			name, value, ok := strings.Cut(text, "=")
			if !ok || strings.TrimSpace(name) == "" {
				return nil, input.Errorf("%s is not a setting and a value; write both, as in noise=0.01", input.Quote(text))
			}
			return append(c.at, filter{strings.TrimSpace(name), strings.TrimSpace(value)}), nil
		}, describeFilters),
	}
}

// Given returns the name of a setting that has a value, or "".
func (c *Choice) Given() string {
	for _, s := range c.Settings() {
		if s.String() != "" {
			return s.Name
		}
	}
	return ""
}

// Check finds, before any job is played, a name or a swept value that a sweep's results cannot have.
// Measures, and the values of labels, are known only from the results.
func (c *Choice) Check(s *sweep.Definition) error {
	var across []string
	for _, a := range s.Sweep {
		across = append(across, a.Name)
		var values []string
		for _, value := range a.Values {
			values = append(values, strings.Join(value, ","))
		}
		if err := checkFilters(c.at, a.Name, values); err != nil {
			return err
		}
	}
	legend := s.Legend()
	across = append(across, legend.Subject)
	return c.checkNames(across, slices.Concat(across, legend.Labels))
}

// checkNames refuses an axis that is not in across, and a filter on a name that is not in filterable.
func (c *Choice) checkNames(across, filterable []string) error {
	for _, f := range c.at {
		if err := checkName("at", "swept setting", f.name, filterable); err != nil {
			return err
		}
	}
	if c.x != "" && sameName(c.x, c.y) {
		return setting.Errorf("y", "%s is plotted across already; name another setting", input.Quote(c.y))
	}
	return cmp.Or(checkName("x", "swept setting", c.x, across), checkName("y", "swept setting", c.y, across))
}

// flags returns the flags that make the same page.
func (c Choice) flags() (words []string) {
	for _, flag := range [][2]string{{"--measure", c.measure}, {"--x", c.x}, {"--y", c.y}} {
		if flag[1] != "" {
			words = append(words, flag[:]...)
		}
	}
	for _, f := range c.at {
		words = append(words, "--at", f.name+"="+f.value)
	}
	return words
}

func describeFilters(filters []filter) string {
	var parts []string
	for _, f := range filters {
		parts = append(parts, f.name+" = "+f.value)
	}
	return strings.Join(parts, ", ")
}

// matches compares values as text, in any letter case, or as numbers.
func (f filter) matches(value string) bool {
	if input.Fold(value) == input.Fold(f.value) {
		return true
	}
	wanted, isNumber := parseNumber(f.value)
	x, ok := parseNumber(value)
	return isNumber && ok && x == wanted
}

// allows reports whether a value matches one of the filters on its name, or there are none.
func allows(filters []filter, name, value string) bool {
	applies := func(f filter) bool { return sameName(f.name, name) }
	matches := func(f filter) bool { return applies(f) && f.matches(value) }
	return !slices.ContainsFunc(filters, applies) || slices.ContainsFunc(filters, matches)
}

func sameName(a, b string) bool {
	return strings.ReplaceAll(input.Fold(a), "_", "-") == strings.ReplaceAll(input.Fold(b), "_", "-")
}

func checkName(flag, what, name string, known []string) error {
	switch {
	case name == "" || slices.ContainsFunc(known, func(k string) bool { return sameName(k, name) }):
		return nil
	case len(known) == 0:
		return setting.Errorf(flag, "this experiment sweeps nothing; leave the flag out")
	}
	return setting.Errorf(flag, "%s", input.Unknown(what, name, known))
}

// checkFilters refuses a filter on a name that matches none of its values.
func checkFilters(filters []filter, name string, values []string) error {
	for _, f := range filters {
		if sameName(f.name, name) && !slices.ContainsFunc(values, f.matches) {
			return setting.Errorf("at", "%s is never %s; choose among %s", name, input.Quote(f.value), input.Line(input.List(values, "and")))
		}
	}
	return nil
}
