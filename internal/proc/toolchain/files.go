package toolchain

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agon/agon/internal/input"
)

// Limits on what is searched and compiled.
const (
	maxFiles      = 20_000
	maxSourceSize = 64 << 20
)

// files lists the folder's files, apart from hidden ones, tests' own folders,
// virtual environments and copies of the Python kit.
func (s *Source) files() ([]string, error) {
	if !s.isFolder {
		return []string{s.entry}, nil
	}
	var files []string
	folder, visited := os.DirFS(s.dir), 0
	has := func(path string) bool { _, err := fs.Stat(folder, path); return err == nil }
	err := fs.WalkDir(folder, ".", func(path string, d fs.DirEntry, err error) error {
		visited++
		if visited > maxFiles {
			return s.place.Errorf("this folder is past the limit of %d files; name the agent's own folder", maxFiles)
		}
		switch {
		case err != nil:
			return input.FileError(filepath.Join(s.place.Source, path), "read", err)
		case path == ".":
		case !d.IsDir():
			if !strings.HasPrefix(d.Name(), ".") {
				files = append(files, filepath.FromSlash(path))
			}
		case strings.HasPrefix(d.Name(), "."), slices.Contains([]string{"__MACOSX", "__pycache__", "node_modules"}, d.Name()),
			path == "src/test", has(path + "/pyvenv.cfg"), d.Name() == "agon" && has(path+"/_launch.py"):
			return fs.SkipDir
		}
		return nil
	})
	return files, err
}

// readBytes reads one of the agent's files. No link can lead out of its folder,
// since a compiler's errors would then show what the agent may not see.
func (s *Source) readBytes(file string) ([]byte, error) {
	shown := s.place.Source
	if s.isFolder {
		shown = filepath.Join(shown, file)
	}
	root, err := os.OpenRoot(s.dir)
	if err != nil {
		return nil, input.FileError(shown, "read", err)
	}
	defer root.Close()
	switch info, err := root.Stat(file); {
	case err != nil:
		return nil, input.FileError(shown, "read", err)
	case !info.Mode().IsRegular():
		return nil, input.Place{Source: shown}.Errorf("this is not an ordinary file; remove it")
	case info.Size() > maxSourceSize:
		return nil, input.TooLarge(shown, maxSourceSize)
	}
	f, err := root.Open(file)
	if err != nil {
		return nil, input.FileError(shown, "read", err)
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, maxSourceSize))
}

// read returns a source file in UTF-8, however it was saved.
func (s *Source) read(file string) (string, error) {
	data, err := s.readBytes(file)
	if err != nil {
		return "", err
	}
	return input.Decode(file, data)
}

// A fileSet holds the text of files to compile, by their paths.
type fileSet map[string]string

// collect reads the files that keep accepts. Sources are decoded, and others are copied as they are.
func (s *Source) collect(keep func(file string) bool) (fileSet, error) {
	files, err := s.files()
	if err != nil {
		return nil, err
	}
	set, size := fileSet{}, 0
	for _, file := range slices.DeleteFunc(files, func(file string) bool { return !keep(file) }) {
		data, err := s.readBytes(file)
		set[file] = string(data)
		if err == nil && LanguageOf(file) != other {
			set[file], err = input.Decode(file, data)
		}
		if err != nil {
			return nil, err
		}
		size += len(data)
		if size > maxSourceSize {
			return nil, s.place.Errorf("the files to compile are past the limit of %d MiB", maxSourceSize>>20)
		}
	}
	return set, nil
}

// add copies all of a file system's files below a folder of the set.
func (set fileSet) add(folder string, files fs.FS) fileSet {
	fs.WalkDir(files, ".", func(path string, _ fs.DirEntry, _ error) error {
		if data, err := fs.ReadFile(files, path); err == nil {
			set[filepath.Join(folder, filepath.FromSlash(path))] = string(data)
		}
		return nil
	})
	return set
}

func (set fileSet) write(dir string) error {
	for file, text := range set {
		path := filepath.Join(dir, file)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			return err
		}
	}
	return nil
}
