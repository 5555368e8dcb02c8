package runner

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/fsutil"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/proc/toolchain"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/tournament"
	"github.com/agon/agon/random"
)

const rulesVersion = 1

// frozenRules are a round's rules and seed, as its folder keeps them. Paths start from the folder, with forward slashes.
type frozenRules struct {
	Version int             `json:"version"`
	Seed    random.Seed     `json:"seed"`
	Rules   classfile.Rules `json:"rules"`
}

// Freeze makes a round's folder, with its rules, its seed and copies of the files that the rules name.
// It replaces any that the folder had, and keeps the games.
func (r *Runner) Freeze(folder string, rules classfile.Rules, seed random.Seed) (err error) {
	specs := append([]string{rules.Game}, rules.House...)
	for i, spec := range specs {
		if filepath.IsAbs(spec) {
			if specs[i], err = copyInto(folder, spec); err != nil {
				return err
			}
		}
	}
	rules.Game, rules.House = specs[0], specs[1:]
	data, _ := json.MarshalIndent(frozenRules{rulesVersion, seed, rules}, "", "  ") // it holds only text and whole numbers
	if err := writePrivate(filepath.Join(folder, rulesFile), append(data, '\n'), 0o600); err != nil {
		return err
	}
	// Only now that no rules name them. Any that stay are harmless.
	copies, _ := os.ReadDir(filepath.Join(folder, copiesFolder))
	for _, c := range copies {
		if !slices.ContainsFunc(specs, func(spec string) bool { return strings.HasPrefix(spec, copiesFolder+"/"+c.Name()+"/") }) {
			os.RemoveAll(filepath.Join(folder, copiesFolder, c.Name()))
		}
	}
	return nil
}

// copyInto copies a file or an agent's folder, and returns its path from the round's. It keeps its name,
// which may be the agent's, and goes under a hash of its content, so that the rules before stay whole until they are replaced.
func copyInto(folder, spec string) (_ string, err error) {
	root, names := spec, []string(nil)
	if protocol.IsLocal(spec) {
		if root, names, err = toolchain.Contents(spec); err != nil {
			return "", err
		}
	}
	parent, base := filepath.Dir(root), filepath.Base(root)
	if names == nil {
		names = []string{"."}
	}
	type file struct {
		name string
		data []byte
		mode fs.FileMode
	}
	files, sum := make([]file, len(names)), sha256.New()
	for i, name := range names {
		f := &files[i]
		f.name = filepath.Join(base, name)
		source := filepath.Join(parent, f.name)
		info, err := os.Stat(source)
		if err == nil && !info.Mode().IsRegular() {
			return "", input.Place{Source: source}.Errorf("this is not an ordinary file, so a round cannot keep a copy; name one that is")
		}
		if err == nil {
			f.mode = 0o600 | info.Mode()&0o100
			f.data, err = os.ReadFile(source)
		}
		if err != nil {
			return "", input.FileError(source, "read", err)
		}
		fmt.Fprintf(sum, "%q %d\n%s", filepath.ToSlash(f.name), len(f.data), f.data)
	}
	home := path.Join(copiesFolder, fmt.Sprintf("%x", sum.Sum(nil)[:6]))
	for _, f := range files {
		if err := writePrivate(filepath.Join(folder, home, f.name), f.data, f.mode); err != nil {
			return "", err
		}
	}
	return path.Join(home, base), nil
}

// HasBegun reports whether the round in a folder has been played at all.
func HasBegun(folder string) bool {
	_, err := os.Stat(filepath.Join(folder, databaseFile))
	return !errors.Is(err, fs.ErrNotExist)
}

// IsDealt reports whether the round in a folder deals its seats among all entrants. To play one with unreadable rules fails with the reason.
func (r *Runner) IsDealt(folder string) bool {
	_, c, err := r.load(folder)
	return err == nil && c.Describe().Dealt
}

// load returns a round's rules, and the family's tournament by them.
func (r *Runner) load(folder string) (frozenRules, tournament.Competition, error) {
	f, err := readFrozen(folder)
	if err != nil {
		return f, nil, err
	}
	rules := f.Rules
	rules.Game = inFolder(folder, rules.Game)
	c, err := rules.Competition(r.Catalog)
	return f, c, err
}

// inFolder returns the whole path of one of a round's copies, and any other argument as it is.
func inFolder(folder, spec string) string {
	if strings.HasPrefix(spec, copiesFolder+"/") {
		return filepath.Join(folder, spec)
	}
	return spec
}

func readFrozen(folder string) (f frozenRules, _ error) {
	name := filepath.Join(folder, rulesFile)
	data, err := os.ReadFile(name)
	if err != nil {
		return f, input.FileError(name, "read", err)
	}
	err = json.Unmarshal(data, &f)
	switch place := (input.Place{Source: name}); {
	case f.Version > rulesVersion:
		return f, place.Errorf("this round has format %d, and this agon reads up to format %d; use a newer agon", f.Version, rulesVersion)
	case err != nil || f.Version < 1:
		return f, place.Errorf("this round's rules are damaged; restore its folder from a backup")
	case f.Rules.Format() == nil:
		return f, place.Errorf("this round is of the family %s, which this agon has no tournaments for; use a newer agon", input.Quote(f.Rules.Family))
	}
	return f, nil
}

// makeFolder makes a private folder, and any above it, so that they outlast a power cut.
func makeFolder(folder string) error {
	parent := filepath.Dir(folder)
	if _, err := os.Stat(folder); !errors.Is(err, fs.ErrNotExist) || parent == folder {
		return err
	}
	if err := makeFolder(parent); err != nil {
		return err
	}
	if err := os.Mkdir(folder, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	syncFolder(parent)
	return nil
}

// writePrivate writes a file and any folders above it durably, and whole or not at all. It leaves one alone that is already so.
func writePrivate(name string, data []byte, mode fs.FileMode) error {
	if fsutil.HasExactly(name, data) {
		return nil
	}
	if err := makeFolder(filepath.Dir(name)); err != nil {
		return err
	}
	if err := fsutil.WriteFile(name, data, mode); err != nil {
		return err
	}
	syncFolder(filepath.Dir(name))
	return nil
}

// syncFolder does what it can: Windows and some file systems cannot sync a folder.
func syncFolder(folder string) {
	if f, err := os.Open(folder); err == nil {
		f.Sync()
		f.Close()
	}
}
