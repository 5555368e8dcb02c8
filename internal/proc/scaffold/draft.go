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

// starters has an agent for each language and family, and ide the files with
// which Eclipse and IntelliJ open a Java project.
//
//go:embed starters/*/*/*.java starters/*/*/*.py starters/*/*/*.go all:ide
var templates embed.FS

const module = "github.com/agon/agon"

// A plan is a project in memory.
type plan struct {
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

func draft(name, language, family, agonPath string) (plan, error) {
	l, p := layoutOf(language), plan{files: map[string]string{}}
	starter := path.Join("starters", language, family)
	if err := p.copy(l.sources, templates, starter); err != nil {
		return p, err
	}
	for only := range p.files {
		p.main = only
	}
	if err := p.copy(l.kit, kit.Files(language), "."); err != nil {
		return p, err
	}
	p.replace(path.Join(l.kit, l.installed), `= ""`, "= "+l.quote(agonPath))
	p.files["agon.yaml"] = manifest(language, family, p.main)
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
func (p plan) copy(to string, from fs.FS, root string) error {
	return fs.WalkDir(from, root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(from, name)
		p.files[path.Join(to, strings.TrimPrefix(name, root+"/"))] = string(data)
		return err
	})
}

func (p plan) replace(file, old, new string) {
	p.files[file] = strings.Replace(p.files[file], old, new, 1)
}

// manifest sets as little as it can, so that renaming or copying things breaks nothing.
func manifest(language, family, main string) string {
	lines := [][2]string{
		{"version: 1", ""},
		{"# name: my-agent", "in results; by default, this folder's name"},
	}
	switch language {
	case "java":
		lines = append(lines,
			[2]string{"# entry: " + input.Stem(main), "the class that plays, if there are several"},
			[2]string{"# jars: [lib/extra.jar]", "libraries that it needs"})
	case "python":
		lines = append(lines,
			[2]string{"entry: " + main, "the file that plays; add :Class if it has several"},
			[2]string{"# interpreter: .venv/bin/python", "by default, the active environment's"})
	case "go":
		lines = append(lines, [2]string{"entry: " + main, "a file of the main package"})
	}
	if family == "repeated" {
		lines = append(lines,
			[2]string{"# game: bos-moods", `what "agon agent check" plays`},
			[2]string{"# role: row", "or column, if it can play only one"})
	}
	text := "# Tells agon about the agent in this folder. Every key is optional.\n"
	for _, line := range lines {
		text += strings.TrimRight(fmt.Sprintf("%-32s # %s", line[0], line[1]), " #") + "\n"
	}
	return text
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
