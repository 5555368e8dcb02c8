package classfile

import (
	"embed"
	"slices"

	"github.com/agon/agon/internal/input"
)

//go:embed presets/*.yaml
var presetFiles embed.FS

// Presets lists the competitions that [Template] knows. The last stands for the two before it.
func Presets() []string {
	return []string{"bos", "bos-moods", "gather-single", "gather-mixed", "gather"}
}

// Template returns a commented class file with a competition for each preset, or for bos if none is named.
func Template(presets ...string) ([]byte, error) {
	if len(presets) == 0 {
		presets = []string{"bos"}
	}
	parts := []string{"head"}
	for _, preset := range presets {
		name, err := input.Choose("preset", preset, Presets())
		if err != nil {
			return nil, err
		}
		if name == "gather" {
			parts = append(parts, "gather-single", "gather-mixed")
		} else {
			parts = append(parts, name)
		}
	}
	var file []byte
	for i, part := range parts {
		if slices.Index(parts, part) < i {
			continue
		}
		text, err := presetFiles.ReadFile("presets/" + part + ".yaml")
		if err != nil {
			return nil, err
		}
		if i > 1 {
			file = append(file, '\n')
		}
		file = append(file, text...)
	}
	return file, nil
}
