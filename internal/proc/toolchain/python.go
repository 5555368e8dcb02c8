package toolchain

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/proc/sandbox"
	"github.com/agon/agon/kit"
)

// findPython prefers an active environment, even if the PATH does not.
func (b *Builder) findPython(ctx context.Context) (Tool, error) {
	return once(b, "python", func() (Tool, error) {
		candidates := []string{"python3", "python", "py"}
		if env := os.Getenv("VIRTUAL_ENV"); env != "" {
			candidates = append([]string{filepath.Join(env, "bin", "python"), filepath.Join(env, "Scripts", "python")}, candidates...)
		}
		return toolSearch{
			probe: b.probePython, need: "Python 3.9 or later", absent: "none is on the PATH", site: "https://www.python.org",
			install: map[string]string{"linux": "apt install python3", "darwin": "brew install python", "windows": "winget install Python.Python.3.13"},
		}.first(ctx, candidates...)
	})
}

// probePython finds the real interpreter, since a shim such as pyenv's takes several times as long to start.
func (b *Builder) probePython(ctx context.Context, path string) (Tool, bool) {
	const script = `import json, os, sys
print(json.dumps({"Path": sys.executable, "Version": sys.version.split()[0], "Roots":
    [sys.prefix, sys.base_prefix, os.path.realpath(sys.executable)] + [p for p in sys.path if os.path.exists(p)]}))`
	t, _ := once(b, "python "+path, func() (Tool, error) {
		var answer struct {
			Path, Version string
			Roots         []string
		}
		toolJSON(ctx, &answer, plainEnvironment(), path, "-I", "-c", script)
		return Tool{Path: answer.Path, Version: answer.Version, roots: answer.Roots}, nil
	})
	return t, t.Path != "" && atLeast(t.Version, 3, 9)
}

func isPython(path string) bool {
	return regexp.MustCompile(`^(?i)(python|pypy)[\d.]*t?(\.exe)?$`).MatchString(filepath.Base(path))
}

// runtimeOf returns a program with what it needs in a sandbox. trusted says that it may be run outside one.
func (b *Builder) runtimeOf(ctx context.Context, path string, trusted bool) Tool {
	if !trusted && b.Level != sandbox.None {
		return Tool{Path: path}
	}
	if isPython(path) {
		if t, ok := b.probePython(ctx, path); ok {
			return t
		}
	}
	t := Tool{Path: path, roots: []string{path}}
	// A runtime in PREFIX/bin keeps its libraries in PREFIX/lib.
	if real, err := filepath.EvalSymlinks(path); err == nil && filepath.Base(filepath.Dir(real)) == "bin" {
		t.roots = append(t.roots, real)
		lib := filepath.Join(filepath.Dir(filepath.Dir(real)), "lib")
		if _, err := os.Stat(lib); err == nil {
			t.roots = append(t.roots, lib)
		}
	}
	return t
}

func (b *Builder) python(ctx context.Context, s *Source) (c sandbox.Command, err error) {
	var t Tool
	var flags []string
	if s.interpreter == nil {
		t, err = b.findPython(ctx)
	} else {
		var own bool
		if t.Path, own, err = b.interpreter(s); err == nil {
			t, flags = b.runtimeOf(ctx, t.Path, !own), s.interpreter[1:]
		}
	}
	if err != nil {
		return c, err
	}
	files := fileSet{}.add("", kit.Files("python"))
	kitDir, err := b.cached("python", files, []string{t.Path, t.Version}, func(_, out string) error {
		if err := files.write(out); err != nil || t.Version == "" {
			return err
		}
		// Agents may not write bytecode, so the kit's is written now.
		return b.compile(ctx, out, sandbox.Command{Args: []string{t.Path, "-I", "-m", "compileall", "-q", "-d", "", "."}, Readable: t.roots})
	})
	if err != nil {
		return c, asHostError(err, "the Python kit")
	}
	const launch = "import sys; sys.path[0] = sys.argv.pop(1); from agon._launch import launch; launch()"
	c.Args = slices.Concat([]string{t.Path}, flags, []string{"-c", launch, kitDir, filepath.Join(s.dir, s.entry)})
	if s.class != "" {
		c.Args = append(c.Args, s.class)
	}
	c.Readable = append(slices.Clone(t.roots), kitDir)
	sources, err := s.collect(func(file string) bool { return LanguageOf(file) == python })
	if err != nil && !input.IsBad(err) { // Python itself tells of a bad file, if the agent imports it
		return c, err
	}
	for _, text := range sources {
		c.Untouched = max(c.Untouched, untouchedBy(text))
		c.Threaded = c.Threaded || mayStartThreads(text)
	}
	return c, nil
}

// mayStartThreads looks for the standard modules that do. Other agents keep an exact limit on their memory.
func mayStartThreads(text string) bool {
	return regexp.MustCompile(`(?i)thread|\b(concurrent|asyncio|multiprocessing)\b`).MatchString(text)
}

// untouchedBy makes room for the packages that a text names. OpenBLAS maps buffers of 128 MiB, and uses little of them.
func untouchedBy(text string) int64 {
	if regexp.MustCompile(`\b(numpy|scipy|pandas|sklearn|torch)\b`).MatchString(text) {
		return 512 << 20
	}
	return 0
}
