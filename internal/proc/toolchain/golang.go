package toolchain

import (
	"bytes"
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/proc/sandbox"
	"github.com/agon/agon/kit"
)

const module = "github.com/agon/agon"

func (b *Builder) findGo(ctx context.Context) (Tool, error) {
	return once(b, "go", func() (Tool, error) {
		return toolSearch{
			probe: probeGo, need: "Go 1.22 or later", absent: "none is on the PATH", site: "https://go.dev/dl",
			install: map[string]string{"darwin": "brew install go", "windows": "winget install GoLang.Go"},
		}.first(ctx, "go")
	})
}

// probeGo finds the toolchain behind a go command, and the user's caches.
func probeGo(ctx context.Context, path string) (Tool, bool) {
	var env struct{ GOROOT, GOVERSION, GOMODCACHE, GOCACHE string }
	args := []string{"env", "-C", os.TempDir(), "-json", "GOROOT", "GOVERSION", "GOMODCACHE", "GOCACHE"}
	// The user's settings may choose a toolchain and move the caches, but they may also stop go altogether.
	if !toolJSON(ctx, &env, plainEnvironment(), path, args...) {
		toolJSON(ctx, &env, new(Builder).environment(goEnvironment()...), path, args...)
	}
	real, err := lookPath(filepath.Join(env.GOROOT, "bin", "go"))
	t := Tool{Path: real, Version: strings.TrimPrefix(env.GOVERSION, "go"), roots: []string{env.GOROOT}}
	if filepath.IsAbs(env.GOMODCACHE) {
		t.caches = append(t.caches, "GOMODCACHE="+env.GOMODCACHE)
	}
	if filepath.IsAbs(env.GOCACHE) && os.MkdirAll(env.GOCACHE, 0o777) == nil {
		t.caches = append(t.caches, "GOCACHE="+env.GOCACHE)
	}
	return t, err == nil && atLeast(env.GOVERSION, 1, 22)
}

// golang builds a copy of the agent in a workspace that supplies the kit. Other
// modules must already be in the module cache, which a sandbox does not see.
func (b *Builder) golang(ctx context.Context, s *Source) (c sandbox.Command, err error) {
	t, err := b.findGo(ctx)
	if err != nil {
		return c, err
	}
	// Any file may be embedded.
	sources, err := s.collect(func(file string) bool {
		return !strings.HasSuffix(file, "_test.go") && !strings.HasPrefix(file, "go.work")
	})
	if err != nil {
		return c, err
	}
	version := strings.FieldsFunc(t.Version, func(r rune) bool { return r == ' ' || r == '-' })[0]
	mod, _ := input.Text("go.mod", []byte(cmp.Or(sources["go.mod"], "module agent\n\ngo "+version)))
	if !strings.Contains(mod, module+" v") {
		mod += "\nrequire " + module + " v0.0.0\n"
	}
	sources["go.mod"] = mod
	sources["go.work"] = "go " + version + "\n\nuse .\n\nreplace " + module + " => ./.kit\n"
	sources[filepath.Join(".kit", "go.mod")] = "module " + module + "\n\ngo 1.22\n"
	sources.add(filepath.Join(".kit", "kit", "agent"), kit.Files("go"))
	program := "agent" + filepath.Ext(t.Path) // which is .exe on Windows
	main := "."
	if s.entry != "" {
		main = "./" + filepath.ToSlash(filepath.Dir(s.entry))
	}
	if !s.isFolder {
		main += "/" + s.entry // by name, so that no build constraint excludes it
	}
	dir, err := b.cached("go", sources, []string{t.Path, t.Version, main}, func(src, out string) error {
		scratch := filepath.Dir(src)
		// Plain -trimpath would also keep the scratch folder out of stack traces, but would rebuild the standard library.
		build := sandbox.Command{
			Args:     []string{t.Path, "build", "-buildvcs=false", "-pgo=off", `-gcflags=-dwarf=false "-trimpath=` + src + `"`, "-o", filepath.Join(out, program), main},
			Env:      goEnvironment("GOWORK=" + filepath.Join(src, "go.work")),
			Readable: t.roots,
		}
		if b.Level == sandbox.None {
			// Ours comes first, for a user whose own build cache is off or cannot be made.
			build.Env = slices.Concat(build.Env, []string{"GOCACHE=" + filepath.Join(filepath.Dir(scratch), "go-build")}, t.caches)
		} else {
			// A build cache that agents shared would hold their code, where each one's compiler could read and change it.
			common, err := b.goLibrary(ctx, t)
			if err != nil {
				return err
			}
			own := filepath.Join(scratch, "go-build")
			if err := linkFiles(own, common); err != nil {
				return err
			}
			build.Env = append(build.Env, "GOCACHE="+own)
			build.Readable, build.Writable = append(slices.Clone(t.roots), common), []string{own}
		}
		if err := b.compileAgent(ctx, src, out, sources, build); err != nil {
			return err
		}
		// Any other package compiles to an archive.
		if built, _ := os.ReadFile(filepath.Join(out, program)); bytes.HasPrefix(built, []byte("!<arch>")) {
			return &fault.Error{Kind: fault.DidNotStart, Detail: "it is not a program; make it package main, with a func main"}
		}
		return nil
	})
	c.Args, c.Readable = []string{filepath.Join(dir, program)}, []string{dir}
	return c, err
}

// goLibrary returns a build cache with the standard packages that the kit and most agents use.
func (b *Builder) goLibrary(ctx context.Context, t Tool) (string, error) {
	args := []string{t.Path, "build", "-buildvcs=false", ".", "container/heap", "container/list", "embed", "log", "maps", "math/rand", "math/rand/v2", "sort"}
	sources := fileSet{"go.mod": "module kit\n\ngo 1.22\n"}.add("", kit.Files("go"))
	dir, err := b.cached("golib", sources, append([]string{t.Version}, args...), func(src, out string) error {
		return b.compile(ctx, src, sandbox.Command{
			Args: args, Env: goEnvironment("GOWORK=off", "GOCACHE="+out), Readable: t.roots, Writable: []string{out},
		})
	})
	return dir, asHostError(err, "Go's standard library")
}

// linkFiles makes a build cache whose entries are symbolic links to those of another.
func linkFiles(to, from string) error {
	return fs.WalkDir(os.DirFS(from), ".", func(path string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case d.IsDir():
			return os.Mkdir(filepath.Join(to, path), 0o777)
		case path == d.Name(): // the cache's own notes, which go rewrites
			return nil
		}
		return os.Symlink(filepath.Join(from, path), filepath.Join(to, path))
	})
}
