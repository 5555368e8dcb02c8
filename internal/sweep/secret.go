package sweep

import (
	"path/filepath"
	"slices"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/proc/toolchain"
)

// CheckHidden refuses a database that a sandboxed agent could read, since it holds the seed.
func (s *Definition) CheckHidden(database string) error {
	confines := func(a Axis) bool { return a.Name == "sandbox" }
	if !s.Sandbox && !slices.ContainsFunc(s.Settings, confines) {
		return nil
	}
	for spec, in := range s.Inputs {
		if !in.Program || !in.Folder {
			continue
		}
		root, _, err := toolchain.Contents(in.location)
		if err != nil {
			return err
		}
		within, err := filepath.Rel(resolved(root), resolved(filepath.Dir(database)))
		if err == nil && filepath.IsLocal(within) {
			return input.Place{Source: database}.Errorf("the agent %s could read the seed in this database, which is in its folder; name another with --db", input.Quote(spec))
		}
	}
	return nil
}

// resolved returns a folder's absolute path, without links if it exists.
func resolved(folder string) string {
	absolute, _ := filepath.Abs(folder)
	if real, err := filepath.EvalSymlinks(absolute); err == nil {
		return real
	}
	return absolute
}
