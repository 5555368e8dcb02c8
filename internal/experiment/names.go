package experiment

import (
	"slices"
	"strings"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
)

func namesSetting(v *[]string) *setting.Setting {
	return setting.New(v, "names", "NAME,...", "names for the first entrants, in order, in place of their own",
		parseNames, func(names []string) string { return strings.Join(names, ",") }).AsMinor()
}

func parseNames(text string) ([]string, error) {
	names, seen := strings.Split(text, ","), map[string]bool{}
	if len(names) > maxLargeField {
		return nil, input.Errorf("%d names are past the limit of %d entrants", len(names), maxLargeField)
	}
	for i := range names {
		names[i] = strings.TrimSpace(names[i])
		if err := input.CheckName(names[i]); err != nil {
			return nil, err
		}
		if seen[input.Fold(names[i])] {
			return nil, input.Errorf("%s is given twice; give each entrant a name of its own", input.Quote(names[i]))
		}
		seen[input.Fold(names[i])] = true
	}
	return names, nil
}

// nameEntrants returns the names under which entrants play: those given, and then
// their own. What an entrant calls itself is of no account once it is given a name.
func nameEntrants[T any](m Monitor, given []string, found []entrant[T], specs []string, builtin func(spec string) bool) ([]string, error) {
	if len(given) > len(found) {
		return nil, setting.Errorf("names", "there are %d names for %s; give at most one for each", len(given), report.Count(len(found), "entrant"))
	}
	var own []string
	for i, e := range found {
		if i >= len(given) {
			own = append(own, e.name)
		} else if e.program != nil {
			e.program.Name = given[i]
		}
	}
	return slices.Concat(given, distinguish(m, given, own, specs[len(given):], builtin)), nil
}
