package submission

import (
	"slices"

	"github.com/agon/agon/internal/input"
)

// Migrated returns stored files with [input.Migrate] applied to the files that agon
// reads as text. An agent's own data stays as it is.
func (files Files) Migrated() Files {
	files = slices.Clone(files)
	for i, f := range files {
		text := input.Migrate(f.Data)
		if isSource(f.Path) || isSetup(f.Path) || mayBeMachine(f.Path) && looksLikeMachine(text) {
			files[i].Data = text
		}
	}
	return files
}
