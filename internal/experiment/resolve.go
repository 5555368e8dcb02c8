package experiment

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/protocol"
)

const (
	// maxEntrants bounds an experiment whose tables grow with the square of it.
	maxEntrants = 1000
	// maxLargeField bounds any other tournament. It is the largest class with the largest house.
	maxLargeField = 5100
)

// find returns what an argument names: an entry of the list, or else a file.
func find[T any](what string, list *catalog.List[T], spec string, load func(path string) (T, error)) (T, error) {
	if list.Has(spec) {
		return list.Get(spec)
	}
	name, _, hasParams := strings.Cut(spec, ":")
	_, err := os.Lstat(spec)
	if looksLikePath := strings.ContainsAny(spec, `./\`) && (!hasParams || len(name) == 1); err == nil || looksLikePath {
		return load(spec)
	}
	var none T
	return none, input.Errorf("%s", input.Unknown(what, name, list.Names()))
}

// buildable returns the names of a list's entries, but for those that cannot be built, of which it warns.
func buildable[T any](m Monitor, list *catalog.List[T]) (names []string) {
	for _, name := range list.Names() {
		if _, err := list.Get(name); err != nil {
			m.Note(fmt.Sprintf("warning: %s is left out, since the catalogue cannot build it: %v", name, err))
			continue
		}
		names = append(names, name)
	}
	return names
}

// FindGame returns the game that an argument names.
func FindGame(c *catalog.Catalog, spec string) (*game.Game, error) {
	return find("game", &c.Games, spec, game.Load)
}

// An entrant is what an argument names: a strategy, or else an outside program.
type entrant[T any] struct {
	name     string
	strategy T
	program  *protocol.Program
}

// findEntrant names an entrant by the catalogue's spelling, with the parameters
// as given, or else as it names itself.
func findEntrant[T any](what string, list *catalog.List[T], spec string, load func(path string) (T, error)) (e entrant[T], err error) {
	if !list.Has(spec) && protocol.Claims(spec) {
		if e.program, err = protocol.Locate(spec); err == nil {
			e.name = e.program.Name
		}
		return e, err
	}
	if e.strategy, err = find(what, list, spec, load); err != nil {
		return e, err
	}
	if name, params, _ := strings.Cut(spec, ":"); list.Has(spec) {
		name, _ = input.Choose(what, name, list.Names())
		e.name = strings.TrimSuffix(name+":"+input.Line(params), ":")
	} else if named, ok := any(e.strategy).(interface{ Name() string }); ok {
		e.name = named.Name()
	}
	return e, nil
}

// distinguish numbers names that are taken. After the reserved, built-ins have first
// claim to theirs, and then files and folders that are called so themselves.
func distinguish(m Monitor, reserved, names, specs []string, builtin func(spec string) bool) []string {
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

// Expand expands the wildcards that a Windows shell leaves alone.
func Expand(specs []string) (all []string) {
	for _, spec := range specs {
		if _, err := os.Lstat(spec); err != nil && strings.Contains(spec, "*") {
			if paths, _ := filepath.Glob(spec); len(paths) > 0 {
				all = append(all, paths...)
				continue
			}
		}
		all = append(all, spec)
	}
	return all
}

// entrants expands wildcards, and checks the count.
func entrants(specs []string) ([]string, error) { return entrantsUpTo(maxEntrants, specs) }

func entrantsUpTo(limit int, specs []string) ([]string, error) {
	all := Expand(specs)
	if len(all) > limit {
		return nil, input.Errorf("%d entrants are past the limit of %d", len(all), limit)
	}
	return all, nil
}
