package submission

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/kit"
)

var (
	absolute = regexp.MustCompile(`^/|^[A-Za-z]:($|/|\S.*/)`)
	reserved = regexp.MustCompile(`^(?i)(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)`)
)

// cleanEntries cleans the entries' paths, and drops folders and ignored files. It reads nothing.
func cleanEntries(entries []entry) ([]entry, error) {
	if len(entries) > maxEntries {
		return nil, tooManyEntries()
	}
	var files []entry
	for _, e := range entries {
		if !utf8.ValidString(e.name) {
			e.name, _ = charmap.CodePage437.NewDecoder().String(e.name)
		}
		e.name = norm.NFC.String(strings.ReplaceAll(e.name, `\`, "/"))
		switch parts := strings.Split(e.name, "/"); {
		case slices.Contains(parts, ".."):
			return nil, input.Errorf("the path %s leads out of the agent's folder; put all the files in one folder, and hand in that", input.Quote(e.name))
		case e.name == "/":
		case absolute.MatchString(e.name):
			return nil, input.Errorf("the path %s is absolute; put all the files in one folder, and hand in that", input.Quote(e.name))
		case e.kind.IsDir() || strings.HasSuffix(e.name, "/"):
		case path.Clean(e.name) == ".":
			return nil, input.Errorf("a file has no name; give it one, such as agent.py")
		case slices.ContainsFunc(parts, isIgnored):
		case len(parts) > 4*maxDepth || len(e.name) > 20*maxPath: // even with wrapping folders, and too costly to look into
			return nil, tooDeep(e)
		default:
			e.path = path.Clean(e.name)
			files = append(files, e)
		}
	}
	return dropGenerated(files), nil
}

func tooDeep(e entry) error {
	return input.Errorf("the path %s is past the limit of %d characters or %d folders; shorten it", input.Quote(e.name), maxPath, maxDepth)
}

// checkEntries refuses what could not be written, as it is, on every system.
func checkEntries(entries []entry) error {
	type use struct {
		path, name string
		file       bool
	}
	seen := map[string]use{}
	for _, e := range entries {
		if err := e.check(); err != nil {
			return err
		}
		for p := e.path; p != "."; p = path.Dir(p) {
			key, now := input.Fold(strings.ToUpper(portable(p))), use{p, e.name, p == e.path}
			if before, ok := seen[key]; ok && (before.file || now.file || before.path != p) {
				return input.Errorf("%s and %s clash, since a file or folder in each has the same name on some systems; rename or remove one",
					input.Quote(before.name), input.Quote(e.name))
			}
			seen[key] = now
		}
	}
	return nil
}

func (e entry) check() error {
	const maxBytes = 255 // in one name, on most file systems
	switch parts := strings.Split(e.path, "/"); {
	case e.kind&fs.ModeSymlink != 0:
		return input.Errorf("%s is a link; put a copy of the file in its place", input.Quote(e.name))
	case !e.kind.IsRegular():
		return input.Errorf("%s is a device, pipe or socket, and not an ordinary file; remove it", input.Quote(e.name))
	case strings.ContainsFunc(e.name, unicode.IsControl):
		return input.Errorf("the name %s holds a line break or control character; rename it", input.Quote(e.name))
	case slices.ContainsFunc(parts, reserved.MatchString):
		return input.Errorf("%s has a name that Windows keeps for a device, such as con, aux or nul; rename it", input.Quote(e.name))
	case len(parts) > maxDepth+1, utf8.RuneCountInString(e.path) > maxPath, slices.ContainsFunc(parts, func(p string) bool { return len(p) > maxBytes }):
		return tooDeep(e)
	}
	return nil
}

var unportable = regexp.MustCompile(`[<>:"|?*]|[. ](/|$)`)

// portable replaces what Windows cannot have in a path.
func portable(path string) string { return unportable.ReplaceAllString(path, "_$1") }

// isIgnored reports whether a file or folder of this name is some tool's, wherever it is.
func isIgnored(name string) bool {
	name = strings.ToLower(name)
	switch name {
	case ".":
		return false
	case "__macosx", "__pycache__", "node_modules", "venv", "thumbs.db", "desktop.ini", "icon\r", "go.work", "go.work.sum":
		return true
	}
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || strings.HasPrefix(name, "__debug_bin") ||
		strings.HasSuffix(name, "~") || strings.HasSuffix(name, ":zone.identifier") ||
		slices.Contains([]string{".iml", ".pyc", ".exe"}, path.Ext(name))
}

// isGenerated reports whether a file or folder is a tool's output, judging by what is beside or in it.
func isGenerated(p string, exists func(path string) bool) bool {
	dir, name := path.Split(p)
	parent := path.Base(dir)
	switch name {
	case "bin", "lib", "lib64", "include", "share", "etc", "man", "Scripts", "Lib", "Include", "pyvenv.cfg", "CACHEDIR.TAG":
		// Not its whole folder, since a virtual environment is sometimes made in the project's own.
		return exists(dir + "pyvenv.cfg")
	case "target":
		return exists(dir + "pom.xml")
	case "test":
		return parent == "src"
	case "wrapper":
		return parent == "gradle"
	case "myagent":
		return exists(dir+"go.mod") && !exists(p+"/")
	case "agon":
		// agon supplies its own kits.
		return exists(p+"/_launch.py") || exists(p+"/go.mod") && exists(p+"/kit/agent/doc.go")
	}
	if parent == "agon" && exists(dir+"Launcher.java") {
		if _, err := fs.Stat(kit.Files("java"), "agon/"+javaSourceOf(name)); err == nil {
			return true
		}
	}
	return path.Ext(name) == ".class" && exists(dir+javaSourceOf(name)) || exists(p+"/conda-meta/history")
}

// javaSourceOf returns the source of a class file, and any other name as it is.
func javaSourceOf(name string) string {
	stem, ok := strings.CutSuffix(name, ".class")
	if !ok {
		return name
	}
	outer, _, _ := strings.Cut(stem, "$")
	return outer + ".java"
}

// dropGenerated drops the generated files, and the folders into which Java sources elsewhere were compiled.
func dropGenerated(entries []entry) []entry {
	present, compiled, sources := map[string]bool{}, map[string]bool{}, map[string]int{}
	for _, e := range entries {
		present[e.path] = true
		ext := extension(e.path)
		for dir := e.path; dir != "."; {
			dir = path.Dir(dir)
			present[dir+"/"] = true
			if ext == ".java" {
				sources[dir]++
			} else if ext == ".class" || ext == ".jar" {
				compiled[dir] = true
			}
		}
	}
	exists := func(p string) bool { return present[p] }
	isOutput := func(dir string) bool {
		return compiled[dir] && sources[dir] < sources["."] && slices.Contains([]string{"target", "out", "bin", "build", "classes", "dist"}, path.Base(dir))
	}
	return slices.DeleteFunc(entries, func(e entry) bool {
		for p := e.path; p != "."; p = path.Dir(p) {
			if isOutput(p) || isGenerated(p, exists) {
				return true
			}
		}
		return false
	})
}
