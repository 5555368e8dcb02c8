package submission

import (
	"slices"

	"github.com/agon/agon/internal/input"
)

// Migrated returns stored files with [input.Migrate] applied to the files that agon
// reads as text. An agent's own data stays as it is.
func (b Files) Migrated() Files {
	b = slices.Clone(b)
	for i, f := range b {
		text := input.Migrate(f.Data)
		if isSource(f.Path) || isSetup(f.Path) || mayBeMachine(f.Path) && looksLikeMachine(text) {
			b[i].Data = text
		}
	}
	return b
}
