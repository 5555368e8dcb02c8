package experiment

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/input"
)

// Find returns what an argument names: an entry of the list, or else a file.
func Find[T any](what string, list *catalog.List[T], spec string, load func(path string) (T, error)) (T, error) {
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

// Buildable returns the names of a list's entries, but for those that cannot be built, of which it warns.
func Buildable[T any](m Monitor, list *catalog.List[T]) (names []string) {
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
	return Find("game", &c.Games, spec, game.Load)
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
