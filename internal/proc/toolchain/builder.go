package toolchain

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/proc/sandbox"
)

// A Builder builds agents for one run. It is safe for concurrent use.
type Builder struct {
	// Level confines agents and their compilers.
	Level sandbox.Level
	// Memory is each agent's limit in bytes, or 0.
	Memory int64

	// once holds a func() (any, error) for each tool and cache entry, so that each is looked for or built one time.
	once sync.Map
}

func once[T any](b *Builder, key string, f func() (T, error)) (T, error) {
	first, _ := b.once.LoadOrStore(key, sync.OnceValues(f))
	return first.(func() (T, error))()
}

// Build returns the command that starts an agent. If the agent does not compile,
// the error is a [*fault.Error] with the compiler's output.
func (b *Builder) Build(ctx context.Context, s *Source) (c sandbox.Command, err error) {
	switch {
	case s.words != nil:
		c, err = b.command(ctx, s)
	case s.language == java:
		c, err = b.java(ctx, s)
	case s.language == python:
		c, err = b.python(ctx, s)
	case s.language == golang:
		c, err = b.golang(ctx, s)
	default:
		c, err = b.script(ctx, s)
	}
	// A sandbox shows what belongs to the agent, and nothing beside it.
	if s.isFolder {
		c.Readable = append(c.Readable, s.dir)
	} else if !s.IsCommand() {
		c.Readable = append(c.Readable, filepath.Join(s.dir, s.entry))
	}
	c.Dir = s.dir
	c.Level, c.Memory = b.Level, b.Memory
	c.Env = b.environment(append(agentEnvironment(), c.Env...)...)
	return c, err
}

// interpreter finds the program that a manifest names. In a sandbox it must be
// the host's own or the agent's own, or the agent could have any path mounted.
func (b *Builder) interpreter(s *Source) (path string, own bool, err error) {
	name := s.interpreter[0]
	if strings.ContainsAny(name, `/\`) {
		own = filepath.IsLocal(localPath(name))
		name = inFolder(s.dir, name)
		if !own && b.Level != sandbox.None && !onPath(name) {
			return "", false, s.interpreterAt.Errorf("in a sandbox the interpreter must be on the PATH or inside the folder; name it without a path, or activate its environment")
		}
	}
	if path, err = lookPath(name); err != nil {
		return "", false, s.interpreterAt.Errorf("cannot find the interpreter %s; install it, or correct its name", input.Quote(s.interpreter[0]))
	}
	return path, own, nil
}

// CacheDir returns the folder for compiled agents, and makes it if need be.
func CacheDir() (string, error) {
	dir := os.Getenv("AGON_CACHE")
	if dir == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("there is no folder for compiled agents (%w); name one in AGON_CACHE", err)
		}
		dir = filepath.Join(base, "agon")
	}
	dir, err := filepath.Abs(dir)
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return "", fmt.Errorf("cannot make the folder for compiled agents (%w); name another in AGON_CACHE", err)
	}
	return dir, nil
}

// cached returns the folder of what build makes from these sources and other
// inputs. build is given two folders within a scratch one: src holds the sources,
// and what it puts in out appears in the cache whole or not at all.
func (b *Builder) cached(kind string, sources fileSet, inputs []string, build func(src, out string) error) (string, error) {
	h := sha256.New()
	fmt.Fprintf(h, "%q %v\n", inputs, b.Level) // what ran unconfined is not trusted in a sandbox
	for _, file := range slices.Sorted(maps.Keys(sources)) {
		fmt.Fprintf(h, "%q %d\n%s", file, len(sources[file]), sources[file])
	}
	key := kind + "-" + hex.EncodeToString(h.Sum(nil)[:16])
	return once(b, key, func() (string, error) {
		cache, err := CacheDir()
		if err != nil {
			return "", err
		}
		dir := filepath.Join(cache, key)
		if isComplete(dir) {
			return dir, nil
		}
		scratch, err := os.MkdirTemp(cache, "building-")
		if err != nil {
			return "", fmt.Errorf("cannot write to the folder for compiled agents (%w); name another in AGON_CACHE", err)
		}
		defer os.RemoveAll(scratch)
		src, out := filepath.Join(scratch, "src"), filepath.Join(scratch, "out")
		if err := os.Mkdir(out, 0o777); err != nil {
			return "", err
		}
		if err := sources.write(src); err != nil {
			return "", err
		}
		if err := build(src, out); err != nil {
			return "", err
		}
		if err := os.WriteFile(filepath.Join(out, inventoryName), inventory(out), 0o666); err != nil {
			return "", err
		}
		// Another agon may have built the same meanwhile.
		if !isComplete(dir) {
			os.RemoveAll(dir)
			if err := os.Rename(out, dir); err != nil && !isComplete(dir) {
				return "", err
			}
		}
		return dir, nil
	})
}

// inventoryName is the file that shows up an entry from which a disk cleaner has taken something.
const inventoryName = ".inventory"

func inventory(dir string) (list []byte) {
	fs.WalkDir(os.DirFS(dir), ".", func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() && path != inventoryName && !strings.HasSuffix(path, ".pyc") {
			if info, err := d.Info(); err == nil {
				list = fmt.Appendln(list, path, info.Size())
			}
		}
		return nil
	})
	return list
}

func isComplete(dir string) bool {
	want, err := os.ReadFile(filepath.Join(dir, inventoryName))
	return err == nil && bytes.Equal(want, inventory(dir))
}
