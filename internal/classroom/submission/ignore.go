package submission

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/agon/agon/kit"
)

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
		ext := strings.ToLower(path.Ext(e.path))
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
