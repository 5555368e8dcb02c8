package tournament

import (
	"strings"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/protocol"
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
