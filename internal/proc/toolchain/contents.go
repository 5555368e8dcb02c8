package toolchain

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/protocol"
)

// Contents returns what an agent is made of: a file or folder, and for a folder
// the files that count. A command has only files: those that it names. It refuses
// an agent that plainly has code elsewhere.
func Contents(spec string) (root string, files []string, err error) {
	s, err := Locate(spec)
	switch {
	case s == nil:
		return "", nil, err
	case s.IsCommand():
		if _, err := lookPath(s.words[0]); err != nil {
			return "", nil, s.place.Errorf("cannot find or run the program %s", input.Quote(s.words[0]))
		}
		return "", slices.DeleteFunc(slices.Clone(s.words), func(word string) bool { return !isRegularFile(word) }), nil
	case s.isFolder:
		files, err = s.ownFiles()
		return s.dir, files, err
	}
	return spec, nil, s.checkSelfContained()
}

func isRegularFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func (s *Source) ownFiles() ([]string, error) {
	files, err := s.files()
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(s.dir)
	if err != nil {
		return nil, input.FileError(s.place.Source, "read", err)
	}
	defer root.Close()
	for _, file := range files {
		_, inside := root.Stat(file)
		if _, anywhere := os.Stat(filepath.Join(s.dir, file)); inside != nil && anywhere == nil {
			return nil, s.place.Errorf("%s is a link that leads out of the agent's folder; put a copy in its place", input.Quote(file))
		}
	}
	return slices.DeleteFunc(files, func(file string) bool { return !isRegularFile(filepath.Join(s.dir, file)) }), nil
}

// checkSelfContained refuses a Python file that imports one beside it.
func (s *Source) checkSelfContained() error {
	if s.language != python {
		return nil
	}
	text, _ := s.read(s.entry)
	for _, match := range regexp.MustCompile(`(?m)^\s*(?:from\s+(\w+)|import\s+([^#\n]+))`).FindAllStringSubmatch(text, -1) {
		for item := range strings.SplitSeq(match[1]+match[2], ",") {
			module, _, _ := strings.Cut(strings.TrimSpace(item), " ")
			module, _, _ = strings.Cut(module, ".")
			beside := filepath.Join(s.dir, module)
			if module != "agon" && module+".py" != s.entry && (isRegularFile(beside+".py") || isRegularFile(filepath.Join(beside, "__init__.py"))) {
				return s.place.Errorf("this imports %s from beside it; put the two in a folder of their own, and name that", input.Quote(module))
			}
		}
	}
	return nil
}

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
		s.language = LanguageOf(s.entry)
	} else if err := s.inferEntry(paths, read); err != nil {
		return Outline{Name: s.Name}, err
	}
	o := Outline{Name: s.Name, Role: s.Role, Language: s.language, Entry: s.entry, Class: s.class, JarsAt: s.jarsAt}
	for _, jar := range s.jars {
		o.Jars = append(o.Jars, filepath.ToSlash(jar))
	}
	return o, nil
}
