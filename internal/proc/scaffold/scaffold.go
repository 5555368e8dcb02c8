// Package scaffold writes starter projects: a short working agent, a copy of its
// kit, a manifest, and what an IDE needs to open them offline.
package scaffold

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"html"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/kit"
)

// New writes a project into dir, which must be empty or not yet exist, and returns the path from there of
// the file to edit. Its practice games use the agon at agonPath, which is absolute or "", while that exists.
// If New fails, it leaves nothing behind.
func New(dir, language, family, agonPath string) (mainFile string, err error) {
	language, err = input.Choose("language", language, []string{"java", "python", "go"})
	if err != nil {
		return "", err
	}
	if family, err = input.Choose("family", family, familiesOf(language)); err != nil {
		return "", err
	}
	if dir == "" {
		return "", input.Errorf("the folder's name is empty; give one, such as my-agent")
	}
	full, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	dir = filepath.Clean(dir) // so that the folder checked is the one written
	if err := checkEmpty(dir); err != nil {
		return "", err
	}
	p := newProject(filepath.Base(full), language, family, agonPath)
	if err := p.write(dir); err != nil {
		return "", cannotWrite(dir, err)
	}
	return filepath.FromSlash(p.main), nil
}

func checkEmpty(dir string) error {
	here := input.Place{Source: dir}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return here.Errorf("this is a file; give the name of a new folder")
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return cannotWrite(dir, err)
	}
	if len(entries) > 0 {
		return here.Errorf("this folder is not empty; give the name of a new one")
	}
	return nil
}

func cannotWrite(dir string, err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	}
	return input.Place{Source: dir}.Errorf("cannot write the project here: %v", err)
}

// write writes all the files below a clean path, or none. Writing in place,
// and not renaming a finished copy, lets the folder be a shell's current one.
func (p project) write(dir string) error {
	kept := nearestExisting(dir)
	for name, text := range p.files {
		file := filepath.Join(dir, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, []byte(text), 0o666)); err != nil {
			for name := range p.files {
				removeUpTo(kept, filepath.Join(dir, name))
			}
			return err
		}
	}
	return nil
}

// nearestExisting returns a path if it exists, and else the nearest folder above it that does.
func nearestExisting(path string) string {
	if _, err := os.Lstat(path); err == nil || filepath.Dir(path) == path {
		return path
	}
	return nearestExisting(filepath.Dir(path))
}

// removeUpTo removes a file, and the folders between it and kept that are then empty.
func removeUpTo(kept, path string) {
	for ; path != kept; path = filepath.Dir(path) {
		os.Remove(path)
	}
}

// In templates, starters/LANGUAGE/FAMILY holds one source file and its manifest, so a new family needs
// only its folders. ide holds the files with which Eclipse and IntelliJ open a Java project.
//
//go:embed starters/*/*/*.java starters/*/*/*.py starters/*/*/*.go starters/*/*/agon.yaml all:ide
var templates embed.FS

const module = "github.com/agon/agon"

// A project is the files of a starter project, in memory.
type project struct {
	files map[string]string // by path, with slashes
	main  string            // the file to edit
}

// A layout says where a language keeps things.
type layout struct {
	sources, kit string
	// installed is the kit's file whose one empty string is the path of agon.
	installed string
	quote     func(string) string
	ignored   string
}

func layoutOf(language string) layout {
	switch language {
	case "java":
		return layout{"src/main/java", "src/main/java", "agon/Installed.java", javaString, "/bin/\n/out/\n/.idea/workspace.xml\n"}
	case "python":
		// Python reads Go's escapes.
		return layout{".", ".", "agon/_installed.py", strconv.QuoteToASCII, "__pycache__/\n/.venv/\n"}
	}
	return layout{".", "agon/kit/agent", "installed.go", strconv.Quote, "/myagent\n/myagent.exe\n"}
}

// familiesOf returns the families for which a language has a starter.
func familiesOf(language string) (families []string) {
	folders, _ := templates.ReadDir(path.Join("starters", language))
	for _, folder := range folders {
		families = append(families, folder.Name())
	}
	return families
}

func newProject(name, language, family, agonPath string) project {
	l := layoutOf(language)
	p := project{files: map[string]string{}}
	p.copy(l.sources, templates, path.Join("starters", language, family))
	// The manifest belongs at the top, wherever the language keeps its sources.
	manifestPath := path.Join(l.sources, "agon.yaml")
	manifest := p.files[manifestPath]
	delete(p.files, manifestPath)
	for only := range p.files {
		p.main = only
	}
	p.copy(l.kit, kit.Files(language), ".")
	p.replace(path.Join(l.kit, l.installed), `= ""`, "= "+l.quote(agonPath))
	p.files["agon.yaml"] = manifest
	p.files[".gitignore"] = l.ignored
	switch language {
	case "java":
		p.copy(".", templates, "ide")
		p.replace(".project", "NAME", html.EscapeString(input.Line(name)))
	case "go":
		p.files["go.mod"] = fmt.Sprintf("module myagent\n\ngo 1.22\n\nrequire %s v0.0.0\n\nreplace %[1]s => ./agon\n", module)
		p.files["agon/go.mod"] = fmt.Sprintf("module %s\n\ngo 1.22\n", module)
	}
	return p
}

// copy adds the embedded files below root in from to the folder to.
func (p project) copy(to string, from fs.FS, root string) {
	fs.WalkDir(from, root, func(name string, _ fs.DirEntry, _ error) error {
		if data, err := fs.ReadFile(from, name); err == nil { // Only a folder fails.
			p.files[path.Join(to, strings.TrimPrefix(name, root+"/"))] = string(data)
		}
		return nil
	})
}

func (p project) replace(file, old, new string) {
	p.files[file] = strings.Replace(p.files[file], old, new, 1)
}

// javaString returns a literal in ASCII, which any encoding reads alike.
func javaString(s string) string {
	var literal strings.Builder
	for _, c := range utf16.Encode([]rune(s)) {
		switch {
		case c == '"' || c == '\\' || c < ' ': // javac would expand \u000a before it reads the string
			fmt.Fprintf(&literal, `\%03o`, c)
		case c > '~':
			fmt.Fprintf(&literal, `\u%04x`, c)
		default:
			literal.WriteByte(byte(c))
		}
	}
	return `"` + literal.String() + `"`
}
