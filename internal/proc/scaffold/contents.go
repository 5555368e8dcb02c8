package scaffold

import (
	"embed"
	"fmt"
	"html"
	"io/fs"
	"path"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/kit"
)

// In templates, starters/LANGUAGE/FAMILY holds one source file and its manifest, so a new family needs
// only its folders. ide holds the files with which Eclipse and IntelliJ open a Java project.
//
//go:embed starters/*/*/*.java starters/*/*/*.py starters/*/*/*.go starters/*/*/agon.yaml all:ide
var templates embed.FS

const module = "github.com/agon/agon"

// contents are the files of a project, in memory.
type contents struct {
	files map[string]string // by path, with slashes
	main  string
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

func newContents(name, language, family, agonPath string) (contents, error) {
	l := layoutOf(language)
	p := contents{files: map[string]string{}}
	if err := p.copy(l.sources, templates, path.Join("starters", language, family)); err != nil {
		return p, err
	}
	// The manifest belongs at the top, wherever the language keeps its sources.
	manifestPath := path.Join(l.sources, "agon.yaml")
	manifest := p.files[manifestPath]
	delete(p.files, manifestPath)
	for only := range p.files {
		p.main = only
	}
	if err := p.copy(l.kit, kit.Files(language), "."); err != nil {
		return p, err
	}
	p.replace(path.Join(l.kit, l.installed), `= ""`, "= "+l.quote(agonPath))
	p.files["agon.yaml"] = manifest
	p.files[".gitignore"] = l.ignored
	switch language {
	case "java":
		if err := p.copy(".", templates, "ide"); err != nil {
			return p, err
		}
		p.replace(".project", "NAME", html.EscapeString(input.Line(name)))
	case "go":
		p.files["go.mod"] = fmt.Sprintf("module myagent\n\ngo 1.22\n\nrequire %s v0.0.0\n\nreplace %[1]s => ./agon\n", module)
		p.files["agon/go.mod"] = fmt.Sprintf("module %s\n\ngo 1.22\n", module)
	}
	return p, nil
}

// copy adds the files below root in from to the folder to.
func (p contents) copy(to string, from fs.FS, root string) error {
	return fs.WalkDir(from, root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(from, name)
		p.files[path.Join(to, strings.TrimPrefix(name, root+"/"))] = string(data)
		return err
	})
}

func (p contents) replace(file, old, new string) {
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
