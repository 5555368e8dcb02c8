package toolchain

import (
	"maps"
	"path/filepath"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/protocol"
)

// An Outline is what [Locate] would make of a folder. Its paths have forward slashes.
type Outline struct {
	// Name and Role are the manifest's, or "".
	Name, Role string
	// Language is "java", "python" or "go", or "" for an entry in any other.
	Language string
	// Entry is a file and Class the agent's class. Either may be "".
	Entry, Class string
	Jars         []string
	JarsAt       input.Place
}

// LanguageOf returns the language of a source file, as in an [Outline].
func LanguageOf(file string) string { return languageOf(file).String() }

func (l language) String() string {
	return [...]string{java: "java", python: "python", golang: "go"}[l]
}

// OutlineOf reads a folder that someone handed in, whose paths are in NFC and have forward slashes.
// It looks at nothing on this machine, and refuses a manifest that chooses an interpreter.
// A folder in which it finds no agent gives its manifest's name, as well as an error.
func OutlineOf(files map[string][]byte) (Outline, error) {
	var s Source
	paths := slices.Sorted(maps.Keys(files))
	if i := slices.IndexFunc(paths, func(path string) bool { return protocol.IsManifest(path) && path == filepath.Base(path) }); i >= 0 {
		if err := s.parse(paths[i], files[paths[i]]); err != nil {
			return Outline{}, err
		}
	}
	if s.interpreterText != "" {
		return Outline{}, s.interpreterAt.Errorf("a submission cannot choose its interpreter; remove this line")
	}
	s.entry = norm.NFC.String(filepath.ToSlash(s.entry))
	read := func(file string) (string, error) { return input.Decode(file, files[file]) }
	if _, ok := files[s.entry]; ok {
		s.language = languageOf(s.entry)
	} else if err := s.inferEntry(paths, read); err != nil {
		return Outline{Name: s.Name}, err
	}
	o := Outline{Name: s.Name, Role: s.Role, Language: s.language.String(), Entry: s.entry, Class: s.class, JarsAt: s.jarsAt}
	for _, jar := range s.jars {
		o.Jars = append(o.Jars, filepath.ToSlash(jar))
	}
	return o, nil
}
