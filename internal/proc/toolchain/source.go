// Package toolchain turns a source file, a folder or a command into a command
// line that speaks the agent protocol. It finds the language's tools, compiles
// once, and keeps the result in a cache.
package toolchain

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/internal/protocol"
)

// A Source is an outside agent that has been found but not yet built.
type Source struct {
	Manifest
	language string
	// dir is the absolute folder in which it runs. If isFolder is false, only the entry is the agent's own.
	dir      string
	isFolder bool
	// words is the command of an exec: agent.
	words []string
	// place names it in errors.
	place input.Place

	// layout is that of its working folders, and is made for the first.
	layout parallel.Lazy[*layout]
}

// The languages that have a kit, and any other.
const (
	java   = "java"
	python = "python"
	golang = "go"
	other  = ""
)

// LanguageOf returns the language of a source file: "java", "python", "go", or "" for any other.
func LanguageOf(file string) string {
	return map[string]string{".java": java, ".py": python, ".go": golang}[strings.ToLower(filepath.Ext(file))]
}

// Locate finds the agent that an argument names. It runs nothing. A folder that
// exists but is not in order gives a source, for its name, as well as an error.
func Locate(spec string) (*Source, error) {
	if command, ok := strings.CutPrefix(spec, protocol.ExecPrefix); ok {
		return locateCommand(command)
	}
	info, err := os.Stat(spec)
	if err != nil {
		return nil, input.FileError(spec, "read", err)
	}
	if !info.IsDir() && protocol.IsManifest(spec) {
		return Locate(filepath.Dir(spec))
	}
	path, err := filepath.Abs(spec)
	if err != nil {
		return nil, err
	}
	s := &Source{place: input.Place{Source: spec}}
	if info.IsDir() {
		s.dir = path
		s.isFolder = true
		s.Name = input.Line(filepath.Base(path))
		return s, s.readFolder(spec)
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return nil, input.FileError(spec, "read", err)
	}
	s.dir, s.entry = filepath.Dir(path), filepath.Base(path)
	s.language = LanguageOf(spec)
	s.Name = input.Stem(spec)
	return s, nil
}

func locateCommand(command string) (*Source, error) {
	words, err := splitWords(command)
	if err != nil {
		return nil, input.Errorf("%s: %v", input.Quote(protocol.ExecPrefix+command), err)
	}
	dir, err := os.Getwd()
	name := []rune(input.Line(command))
	return &Source{
		Manifest: Manifest{Manifest: protocol.Manifest{Name: string(name[:min(len(name), input.MaxName)])}},
		dir:      dir, words: words, place: input.Place{Source: protocol.ExecPrefix + input.Line(command)},
	}, err
}

// readFolder finds the language and the entry, from the manifest or else from the files.
func (s *Source) readFolder(spec string) error {
	if err := s.readManifest(spec); err != nil {
		return err
	}
	if s.entry != "" {
		if _, err := os.Stat(filepath.Join(s.dir, s.entry)); err == nil {
			s.language = LanguageOf(s.entry)
			return nil
		}
	}
	files, err := s.files()
	if err != nil {
		return err
	}
	return s.inferEntry(files, s.read)
}

// inferEntry finds the language and the entry when the manifest names no file that exists.
func (s *Source) inferEntry(files []string, read func(file string) (string, error)) error {
	found := map[string][]string{}
	for _, file := range files {
		found[LanguageOf(file)] = append(found[LanguageOf(file)], file)
	}
	if s.entry != "" {
		if len(found[java]) == 0 || LanguageOf(s.entry) != other || strings.ContainsAny(s.entry, `/\`) {
			return s.entryAt.Errorf("%s", input.Unknown("file", s.entry, files))
		}
		s.language = java
		s.class, s.entry = s.entry, "" // The entry names a class, and no file.
		return nil
	}
	delete(found, other)
	switch {
	case len(found) == 0:
		return s.place.Errorf("this folder has no .java, .py or .go file; name the agent's own file, or give entry: and interpreter: in %s", manifestName)
	case len(found) > 1:
		return s.place.Errorf("this folder has sources in several languages; name the agent's file with entry: in %s", manifestName)
	case found[java] != nil:
		s.language = java
	case found[golang] != nil:
		s.language = golang
	default:
		s.language = python
		return s.choosePythonEntry(found[python], read)
	}
	return nil
}

// choosePythonEntry takes the only file, or else the only one that uses the kit.
func (s *Source) choosePythonEntry(files []string, read func(file string) (string, error)) error {
	candidates := files
	if len(files) > 1 {
		candidates = slices.DeleteFunc(slices.Clone(files), func(file string) bool {
			text, _ := read(file)
			return strings.HasPrefix(filepath.Base(file), "test_") || !strings.Contains(text, "import agon") && !strings.Contains(text, "from agon")
		})
	}
	if len(candidates) != 1 {
		return s.place.Errorf("cannot tell which of %s is the agent; name it with entry: in %s", input.List(files, "and"), manifestName)
	}
	s.entry = candidates[0]
	return nil
}

// Dir returns the folder in which the agent runs if it has no [Workdir].
func (s *Source) Dir() string { return s.dir }

// IsCommand reports whether the agent is a command that the user typed, and not files that someone handed in.
func (s *Source) IsCommand() bool { return s.words != nil }
