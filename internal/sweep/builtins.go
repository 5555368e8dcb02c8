package sweep

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/sweep/store"
)

const builtinPath = "built-in.yaml"

// storeBuiltins stores the files of the named games, and of the machines that the named agents are in the sweep's games.
func (s *Definition) storeBuiltins(db *store.DB, c *catalog.Catalog, named map[string]bool) error {
	add := func(name, path string, data []byte) error {
		return db.AddInput(store.Input{Name: name, Path: path, Hash: store.Hash(data)}, func() ([]byte, error) { return data, nil })
	}
	names := slices.Sorted(maps.Keys(named))
	for _, name := range names {
		g, err := c.Games.Get(name)
		if err != nil {
			continue
		}
		if err := add(name, builtinPath, g.YAML()); err != nil {
			return err
		}
	}
	inDefaultGame := s.command().family.Builtins(c, "")
	for _, spec := range s.gameSpecs() {
		builtins := s.command().family.Builtins(c, spec)
		for _, name := range names {
			data := builtins.MachineFile(name)
			if data == nil {
				continue
			}
			version, err := builtins.Version(name)
			if err != nil {
				return err
			}
			// An agent's other machines get paths of their own, so that none hides another.
			path := builtinPath
			if version > 1 || !bytes.Equal(data, inDefaultGame.MachineFile(name)) {
				path = fmt.Sprintf("built-in-%.8s.yaml", store.Hash(data))
			}
			if err := add(name, path, data); err != nil {
				return err
			}
		}
	}
	return nil
}

// gameSpec returns a value of the setting game as this computer finds it.
func (s *Definition) gameSpec(v Value) string {
	spec := strings.Join(v, ",")
	if in := s.Inputs[spec]; in != nil {
		return in.location
	}
	return spec
}

// gameSpecs returns every game that the sweep names, or "" if it names none.
func (s *Definition) gameSpecs() (specs []string) {
	for _, a := range slices.Concat(s.Settings, s.Sweep) {
		if a.Name == "game" {
			for _, value := range a.Values {
				specs = append(specs, s.gameSpec(value))
			}
		}
	}
	if specs == nil {
		return []string{""}
	}
	return specs
}
