// Package scaffold writes starter projects: a short working agent, a copy of its
// kit, a manifest, and what an IDE needs to open them offline.
package scaffold

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/agon/agon/internal/input"
)

// A Project lists what [New] wrote, by paths from its folder.
type Project struct {
	Files []string
	// Main is the file to edit.
	Main string
}

// New writes a project into dir, which must be empty or not yet exist. Its
// practice games use the agon at agonPath, which may be "", while that exists.
// If New fails, it leaves nothing behind.
func New(dir, language, family, agonPath string) (Project, error) {
	language, err := input.Choose("language", language, []string{"java", "python", "go"})
	if err != nil {
		return Project{}, err
	}
	if family, err = input.Choose("family", family, familiesOf(language)); err != nil {
		return Project{}, err
	}
	if dir == "" {
		return Project{}, input.Errorf("the folder's name is empty; give one, such as my-agent")
	}
	full, err := filepath.Abs(dir)
	if err != nil {
		return Project{}, err
	}
	if agonPath != "" {
		if agonPath, err = filepath.Abs(agonPath); err != nil {
			return Project{}, err
		}
	}
	if err := checkEmpty(dir); err != nil {
		return Project{}, err
	}
	p, err := newContents(filepath.Base(full), language, family, agonPath)
	if err != nil {
		return Project{}, err
	}
	project := Project{Main: filepath.FromSlash(p.main)}
	var made createdPaths
	for _, name := range slices.Sorted(maps.Keys(p.files)) {
		project.Files = append(project.Files, filepath.FromSlash(name))
		if err := made.file(filepath.Join(dir, filepath.FromSlash(name)), p.files[name]); err != nil {
			made.undo()
			return Project{}, input.Place{Source: dir}.Errorf("cannot write the project here: %v", withoutPath(err))
		}
	}
	return project, nil
}

func checkEmpty(dir string) error {
	here := input.Place{Source: dir}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return here.Errorf("this is a file; give the name of a new folder")
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return here.Errorf("cannot write the project here: %v", withoutPath(err))
	}
	if len(entries) > 0 {
		return here.Errorf("this folder is not empty; give the name of a new one")
	}
	return nil
}

func withoutPath(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	return err
}

// createdPaths are the files and folders made so far. Writing in place, and not
// renaming a finished copy, lets the folder be a shell's current one.
type createdPaths []string

func (c *createdPaths) file(path, text string) error {
	if err := c.folder(filepath.Dir(path)); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	*c = append(*c, path)
	_, err = f.WriteString(text)
	return errors.Join(err, f.Close())
}

func (c *createdPaths) folder(path string) error {
	if _, err := os.Stat(path); err == nil || filepath.Dir(path) == path {
		return err
	}
	if err := c.folder(filepath.Dir(path)); err != nil {
		return err
	}
	if err := os.Mkdir(path, 0o777); err != nil {
		return err
	}
	*c = append(*c, path)
	return nil
}

func (c createdPaths) undo() {
	for _, path := range slices.Backward(c) {
		os.Remove(path)
	}
}
