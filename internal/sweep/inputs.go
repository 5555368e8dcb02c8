package sweep

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/fsutil"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/proc/sandbox"
	"github.com/agon/agon/internal/proc/toolchain"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/sweep/store"
)

// An Input is a file, folder or command that a setting names.
type Input struct {
	// Base is its name without its folder, which agents may take for their own.
	Base string
	// Program says that it runs as another process, and Command that it is an exec: line.
	Folder, Program, Command bool
	Files                    []File
	// Name adds a hash of its content to Base. It stands for the input in a lane's key.
	Name string

	// location is what the experiment is given on this computer.
	location string
}

// A File is one file of an input.
type File struct {
	// Path is within the input's folder, with forward slashes.
	Path, Hash string
	Executable bool

	location string
	size     int64
	modified time.Time
}

// namesFiles reports whether a setting's values may be paths.
func (c command) namesFiles(name string) bool {
	return c.listsEntrants(name) || name == "game" && c.TakesGame || slices.Contains(c.family.FileSettings, name)
}

func (c command) listsEntrants(name string) bool {
	return name == c.Entrants || slices.Contains(c.family.EntrantSettings, name)
}

// findInputs expands wildcards, and takes the fingerprint of every file that the settings name.
func (s *Definition) findInputs(c *catalog.Catalog) error {
	s.Inputs = map[string]*Input{}
	cmd := s.command()
	for _, a := range slices.Concat(s.Settings, s.Sweep) {
		if !cmd.namesFiles(a.Name) {
			continue
		}
		for i, value := range a.Values {
			if cmd.listsEntrants(a.Name) {
				a.Values[i] = s.expand(s.splitList(value))
			}
			for _, spec := range a.Values[i] {
				if s.Inputs[spec] != nil || c.Games.Has(spec) || c.Agents.Has(spec) || c.Players.Has(spec) || c.Patterns.Has(spec) {
					continue
				}
				in, err := s.findInput(spec)
				if err != nil {
					return a.place.Errorf("%v", err)
				}
				if in != nil {
					s.Inputs[spec] = in
				}
			}
		}
	}
	return nil
}

// HasPrograms reports whether any input runs as another process.
func (s *Definition) HasPrograms() bool {
	for _, in := range s.Inputs {
		if in.Program {
			return true
		}
	}
	return false
}

// HasFile reports whether any input has a file with this hash.
func (s *Definition) HasFile(hash string) bool {
	for _, in := range s.Inputs {
		for i := range in.Files { // to copy a File would race with checkUnchanged
			if in.Files[i].Hash == hash {
				return true
			}
		}
	}
	return false
}

// splitList takes a list of agents in YAML's form, or as one line with commas.
func (s *Definition) splitList(v Value) Value {
	if len(v) == 1 && !strings.HasPrefix(v[0], "exec:") {
		if _, err := os.Lstat(s.resolvePath(v[0])); err != nil { // or the commas are in a file's name
			return setting.Split(v[0])
		}
	}
	return setting.Rejoin(v)
}

// resolvePath returns where a path in the file leads.
func (s *Definition) resolvePath(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	if _, err := os.Lstat(filepath.Join(filepath.Dir(s.path), path)); err != nil {
		path = strings.ReplaceAll(path, `\`, "/") // the file may come from Windows
	}
	return filepath.Join(filepath.Dir(s.path), path)
}

func (s *Definition) expand(specs Value) (all Value) {
	for _, spec := range specs {
		var matches []string
		if _, err := os.Lstat(s.resolvePath(spec)); err != nil && strings.Contains(spec, "*") {
			matches, _ = filepath.Glob(s.resolvePath(spec))
		}
		if matches == nil {
			all = append(all, spec)
		}
		for _, path := range matches {
			if relative, err := filepath.Rel(filepath.Dir(s.path), path); err == nil && !filepath.IsAbs(spec) {
				path = relative
			}
			if !strings.HasPrefix(filepath.Base(path), ".") { // as in a shell
				all = append(all, filepath.ToSlash(path))
			}
		}
	}
	return all
}

// findInput returns nil for a name that is no file's.
func (s *Definition) findInput(spec string) (*Input, error) {
	if protocol.IsLive(spec) {
		return nil, nil
	}
	if protocol.IsParent(spec) {
		return nil, input.Errorf("%s cannot play in an experiment; name the agent's file or folder", input.Quote(spec))
	}
	in := &Input{Base: spec, Command: strings.HasPrefix(spec, "exec:"), location: spec}
	if !in.Command {
		in.location = s.resolvePath(spec)
		info, err := os.Stat(in.location)
		if name, _, hasParameters := strings.Cut(spec, ":"); err != nil && strings.ContainsAny(spec, `./\`) && (!hasParameters || len(name) == 1) {
			return nil, input.FileError(in.location, "read", err)
		} else if err != nil {
			if _, err := os.Lstat(spec); err == nil { // which the experiment would read, with nobody to note its content
				return nil, input.Errorf("%s is in the current folder, but paths start from the experiment file's; write its path from there", input.Quote(spec))
			}
			return nil, nil
		}
		if !strings.ContainsAny(in.location, `./\`) { // or it could be taken for a name
			in.location = "." + string(filepath.Separator) + in.location
		}
		in.Folder = info.IsDir()
	}
	root, files := in.location, []string(nil)
	in.Program = protocol.IsProgram(in.location)
	if in.Program {
		var err error
		if root, files, err = toolchain.Contents(in.location); err != nil {
			return nil, err
		}
		in.Folder = !in.Command && (in.Folder || root != in.location)
	}
	if own, _ := filepath.Abs(s.path); in.Folder && strings.HasPrefix(own, root+string(filepath.Separator)) {
		return nil, input.Errorf("the agent %s holds this experiment, whose results would count as changes to it; give the agent a folder of its own", input.Quote(spec))
	}
	if !in.Command {
		in.Base = filepath.Base(root)
	}
	if !in.Command && !in.Folder {
		root, files = filepath.Dir(root), []string{in.Base}
	}
	sum := sha256.New()
	for _, path := range files {
		f := File{Path: filepath.ToSlash(path), location: filepath.Join(root, path)}
		if err := f.fingerprint(); err != nil {
			return nil, err
		}
		in.Files = append(in.Files, f)
		fmt.Fprintf(sum, "%q %s\n", f.Path, f.Hash)
	}
	in.Name = fmt.Sprintf("%s@%x", in.Base, sum.Sum(nil)[:12])
	return in, nil
}

func (f *File) fingerprint() error {
	info, err := os.Stat(f.location)
	if err == nil && !info.Mode().IsRegular() {
		return input.Place{Source: f.location}.Errorf("this is not an ordinary file; an experiment must be able to read it again")
	}
	if f.Hash, err = fsutil.Digest(f.location); err != nil {
		return input.FileError(f.location, "read", err)
	}
	f.Executable = info.Mode()&0o100 != 0
	f.size, f.modified = info.Size(), info.ModTime()
	return nil
}

func (f *File) changed() error {
	return fmt.Errorf("%s changed during the run. No job that may have seen the change was stored; run the same command again to play the new version", f.location)
}

// checkUnchanged fails if any input's content is no longer what its lanes' keys say. Only one goroutine may call it.
func (s *Definition) checkUnchanged() error {
	for _, in := range s.Inputs {
		for i := range in.Files {
			f := &in.Files[i]
			if info, err := os.Stat(f.location); err == nil && info.Size() == f.size && info.ModTime().Equal(f.modified) {
				continue
			}
			now := File{location: f.location}
			if now.fingerprint() != nil || now.Hash != f.Hash {
				return f.changed()
			}
			f.size, f.modified = now.size, now.modified
		}
	}
	return nil
}

// storeInputs stores the content of the files, and of the built-in games and machines that the sweep may use.
func (s *Definition) storeInputs(db *store.DB, c *catalog.Catalog, named map[string]bool) error {
	for _, spec := range slices.Sorted(maps.Keys(s.Inputs)) {
		for _, f := range s.Inputs[spec].Files {
			err := db.AddInput(store.Input{Name: s.Inputs[spec].Name, Path: f.Path, Hash: f.Hash, Executable: f.Executable}, func() ([]byte, error) {
				data, err := os.ReadFile(f.location)
				if err != nil || store.Hash(data) != f.Hash {
					return nil, f.changed()
				}
				return data, nil
			})
			if err != nil {
				return err
			}
		}
	}
	return s.storeBuiltins(db, c, named)
}

// Paths returns the inputs as this computer finds them.
func (s *Definition) Paths() (paths []string) {
	for _, in := range s.Inputs {
		paths = append(paths, in.location)
	}
	return paths
}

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
		if sandbox.Within(filepath.Dir(database), []string{root}) != "" {
			return input.Place{Source: database}.Errorf("the agent %s could read the seed in this database, which is in its folder; name another with --db", input.Quote(spec))
		}
	}
	return nil
}
