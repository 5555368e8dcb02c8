package classfile

import (
	"embed"
	"io/fs"
	"slices"
	"strings"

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
		// A preset is the file of its name, or else all the presets whose names start with it.
		if _, err := fs.Stat(presetFiles, "presets/"+name+".yaml"); err == nil {
			parts = append(parts, name)
		} else {
			parts = append(parts, slices.DeleteFunc(Presets(), func(other string) bool { return !strings.HasPrefix(other, name+"-") })...)
		}
	}
	var file []byte
	for i, part := range parts {
		if slices.Index(parts, part) < i {
			continue
		}
		text, _ := presetFiles.ReadFile("presets/" + part + ".yaml") // every part is built in
		if i > 1 {
			file = append(file, '\n')
		}
		file = append(file, text...)
	}
	return file, nil
}
