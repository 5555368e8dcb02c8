package tournament

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
)

// NamesSetting is for the names that [NameEntrants] is given.
func NamesSetting(v *[]string) *setting.Setting {
	return setting.New(v, "names", "NAME,...", "names for the first entrants, in order, in place of their own",
		parseNames, func(names []string) string { return strings.Join(names, ",") }).AsMinor()
}

func parseNames(text string) ([]string, error) {
	names, seen := strings.Split(text, ","), map[string]bool{}
	if len(names) > MaxLargeField {
		return nil, input.Errorf("%d names are past the limit of %d entrants", len(names), MaxLargeField)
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

// NameEntrants returns the names under which entrants play: those given, and then
// their own. What an entrant calls itself is of no account once it is given a name.
func NameEntrants[T any](m experiment.Monitor, given []string, found []Entrant[T], specs []string, builtin func(spec string) bool) ([]string, error) {
	if len(given) > len(found) {
		return nil, setting.Errorf("names", "there are %d names for %s; give at most one for each", len(given), report.Count(len(found), "entrant"))
	}
	var own []string
	for i, e := range found {
		if i >= len(given) {
			own = append(own, e.Name)
		} else if e.Program != nil {
			e.Program.Name = given[i]
		}
	}
	return slices.Concat(given, distinguish(m, given, own, specs[len(given):], builtin)), nil
}

// distinguish numbers names that are taken. After the reserved, built-ins have first
// claim to theirs, and then files and folders that are called so themselves.
func distinguish(m experiment.Monitor, reserved, names, specs []string, builtin func(spec string) bool) []string {
	distinct, taken, claims := slices.Clone(names), map[string]bool{}, make([]int, len(names))
	for _, name := range reserved {
		taken[input.Fold(name)] = true
	}
	for i, spec := range specs {
		if !builtin(spec) {
			claims[i] = 2
			if input.Stem(spec) == names[i] {
				claims[i] = 1
			}
		}
	}
	for claim := range 3 {
		for i, name := range names {
			if claims[i] != claim {
				continue
			}
			for n := 2; taken[input.Fold(distinct[i])]; n++ {
				distinct[i] = fmt.Sprintf("%s#%d", name, n)
			}
			taken[input.Fold(distinct[i])] = true
			if distinct[i] != name && claim > 0 {
				m.Note(fmt.Sprintf("%s enters as %s, since its name is taken", input.Line(specs[i]), distinct[i]))
			}
		}
	}
	return distinct
}
