package tournament

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
)

const (
	// MaxEntrants bounds an experiment whose tables grow with the square of it.
	MaxEntrants = 1000
	// MaxLargeField bounds any other tournament. It is the largest class with the largest house.
	MaxLargeField = 5100
)

// An Entrant is what an argument names: a strategy of its family, or else an outside program.
type Entrant[T any] struct {
	Name     string
	Strategy T
	Program  *protocol.Program
}

// FindEntrant looks in the list, then for a program, and then for a file that load can read. It names
// the entrant by the catalogue's spelling, with the parameters as given, or else as it names itself.
func FindEntrant[T any](system protocol.System, what string, list *catalog.List[T], spec string, load func(path string) (T, error)) (e Entrant[T], err error) {
	if !list.Has(spec) && protocol.IsProgram(spec) {
		if e.Program, err = protocol.Locate(system, spec); err == nil {
			e.Name = e.Program.Name
		}
		return e, err
	}
	if e.Strategy, err = experiment.Find(what, list, spec, load); err != nil {
		return e, err
	}
	if name, params, _ := strings.Cut(spec, ":"); list.Has(spec) {
		name, _ = input.Choose(what, name, list.Names())
		e.Name = strings.TrimSuffix(name+":"+input.Line(params), ":")
	} else if named, ok := any(e.Strategy).(interface{ Name() string }); ok {
		e.Name = named.Name()
	}
	return e, nil
}

// ExpandEntrants expands wildcards, and refuses more entrants than the limit.
func ExpandEntrants(limit int, specs []string) ([]string, error) {
	all := experiment.Expand(specs)
	if len(all) > limit {
		return nil, input.Errorf("%d entrants are past the limit of %d", len(all), limit)
	}
	return all, nil
}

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
