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
// A name that is taken gets a number.
func NameEntrants[T any](m experiment.Monitor, given []string, found []Entrant[T], specs []string, builtin func(spec string) bool) ([]string, error) {
	if len(given) > len(found) {
		return nil, setting.Errorf("names", "there are %d names for %s; give at most one for each", len(given), report.Count(len(found), "entrant"))
	}
	names, taken := make([]string, len(found)), map[string]bool{}
	var builtins, namesakes, others []int
	for i, e := range found {
		switch {
		case i < len(given):
			names[i] = given[i]
			taken[input.Fold(given[i])] = true
			if e.Program != nil {
				e.Program.Name = given[i]
			}
		case builtin(specs[i]):
			builtins = append(builtins, i)
		case input.Stem(specs[i]) == e.Name:
			namesakes = append(namesakes, i)
		default:
			others = append(others, i)
		}
	}
	// Built-ins have first claim to their names, and then files and folders that are called so themselves.
	for _, i := range slices.Concat(builtins, namesakes, others) {
		names[i] = found[i].Name
		for n := 2; taken[input.Fold(names[i])]; n++ {
			names[i] = fmt.Sprintf("%s#%d", found[i].Name, n)
		}
		taken[input.Fold(names[i])] = true
		if names[i] != found[i].Name && !builtin(specs[i]) {
			m.Note(fmt.Sprintf("%s enters as %s, since its name is taken", input.Line(specs[i]), names[i]))
		}
	}
	return names, nil
}
