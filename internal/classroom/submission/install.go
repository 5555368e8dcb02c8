package submission

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/fsutil"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/input/yamldoc"
	"github.com/agon/agon/internal/protocol"
)

// A layout is what an installed agent's folder holds, by paths with forward slashes.
type layout struct {
	files map[string][]byte
	// copies has the origin of each jar.
	copies map[string]string
	// spec is the path that names the agent, or "" for the folder.
	spec string
}

// Install writes a submission that has passed Inspect to a folder, whole or not at all, and returns the
// path that names it in a tournament. It keeps a folder that already holds just that.
// Calls for different folders may be concurrent.
func (files Files) Install(folder string, offer classfile.Offer) (spec string, err error) {
	for _, f := range files {
		if !fs.ValidPath(f.Path) || strings.Contains(f.Path, `\`) {
			return "", input.Errorf("the path %s is not one inside the agent's folder", input.Quote(f.Path))
		}
	}
	p, err := files.project(offer)
	if err != nil {
		return "", err
	}
	l, folder := p.layout(offer), filepath.Clean(folder)
	if !l.isIn(folder) {
		if err := l.replace(folder); err != nil {
			return "", fmt.Errorf("cannot install the agent: %w", err)
		}
	}
	return filepath.Join(folder, l.spec), nil
}

var plainName = regexp.MustCompile(`^[A-Za-z0-9][\w-]*\.(yaml|yml|txt|json|py)$`)

func (p project) layout(offer classfile.Offer) layout {
	l := layout{files: map[string][]byte{}, copies: map[string]string{}}
	if p.Language == classfile.Machine || len(p.paths) == 1 && p.Language != classfile.Java {
		// It keeps its own name if it can, since errors show that.
		if l.spec = path.Base(p.Entry); !plainName.MatchString(l.spec) || protocol.IsManifest(l.spec) {
			l.spec = map[string]string{classfile.Machine: "machine.yaml", classfile.Python: "agent.py", classfile.Go: "agent.go"}[p.Language]
		}
		l.files[l.spec] = p.files[cmp.Or(p.Entry, p.paths[0])]
		return l
	}
	for file, data := range p.files {
		if extension(file) != ".jar" && !(isSetup(file) && parentDir(file) == "") {
			l.files[portable(file)] = data
		}
	}
	if _, ok := p.files["go.mod"]; ok && p.Language == classfile.Go {
		l.files["go.mod"] = p.goMod()
	}
	var jars []string
	if p.Language == classfile.Java {
		for i, jar := range offer.Jars {
			jars = append(jars, fmt.Sprintf("%s/%d.jar", jarFolder, i+1))
			l.copies[jars[i]] = jar
		}
	}
	l.files["agon.yaml"] = p.manifest(jars)
	return l
}

// manifest stands in for the student's own, and names nothing outside the folder.
func (p project) manifest(jars []string) []byte {
	entry := portable(p.Entry)
	if p.Class != "" {
		entry = strings.TrimPrefix(entry+":"+p.Class, ":")
	}
	text := []byte("version: 1\n")
	for _, line := range [][2]string{{"name", p.Name}, {"entry", entry}, {"role", p.Role}} {
		if line[1] != "" {
			text = fmt.Appendf(text, "%s: %s\n", line[0], yamldoc.Scalar(line[1]))
		}
	}
	if jars != nil {
		text = fmt.Appendf(text, "jars: [%s]\n", strings.Join(jars, ", "))
	}
	return text
}

// isIn reports whether a folder holds these files and no others.
func (l layout) isIn(folder string) bool {
	found := 0
	err := filepath.WalkDir(folder, func(file string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		name, _ := filepath.Rel(folder, file)
		if info, err := d.Info(); err != nil || !info.Mode().IsRegular() || !l.has(filepath.ToSlash(name), file, info) {
			return fs.ErrInvalid
		}
		found++
		return nil
	})
	return err == nil && found == len(l.files)+len(l.copies)
}

// has knows a jar by its size and time, since jars are large and every Java agent has them.
func (l layout) has(name, file string, info fs.FileInfo) bool {
	if jar, ok := l.copies[name]; ok {
		origin, err := os.Stat(jar)
		return err == nil && origin.Size() == info.Size() && origin.ModTime().Unix() == info.ModTime().Unix()
	}
	want, ok := l.files[name]
	return ok && fsutil.HasExactly(file, want)
}

func (l layout) replace(folder string) error {
	if err := os.MkdirAll(filepath.Dir(folder), 0o777); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(folder), ".installing-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	fresh, old := filepath.Join(scratch, "new"), filepath.Join(scratch, "old")
	for name, data := range l.files {
		if err := create(filepath.Join(fresh, name), bytes.NewReader(data)); err != nil {
			return err
		}
	}
	for name, jar := range l.copies {
		if err := copyJar(filepath.Join(fresh, name), jar); err != nil {
			return err
		}
	}
	if err := os.Rename(folder, old); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.Rename(fresh, folder); err != nil {
		os.Rename(old, folder)
		return err
	}
	return nil
}

func create(file string, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	f, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = io.Copy(f, content)
	return errors.Join(err, f.Close())
}

func copyJar(to, from string) error {
	f, err := os.Open(from)
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	if err := create(to, f); err != nil {
		return err
	}
	return os.Chtimes(to, time.Time{}, info.ModTime())
}
