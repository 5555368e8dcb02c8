package toolchain

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/agon/agon/fault"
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
	if s.words == nil {
		c.Readable = append(c.Readable, s.ownPath())
	}
	c.Dir = s.dir
	c.Level, c.Memory = b.Level, b.Memory
	c.Env = b.environment(append(agentEnvironment(), c.Env...)...)
	return c, err
}

func agentEnvironment() []string {
	return []string{
		"AGON_PROTOCOL=1",
		"PYTHONUNBUFFERED=1", "PYTHONDONTWRITEBYTECODE=1", "PYTHONHASHSEED=0", "PYTHONIOENCODING=utf-8",
		// Libraries that start a thread for each CPU would take time from other games, and memory for each.
		"OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "MKL_NUM_THREADS=1", "GOMAXPROCS=1",
	}
}

// environment returns ours with some changes, of which a bare name removes it. It holds none of our secrets.
func (b *Builder) environment(changes ...string) []string {
	env := plainEnvironment()
	if b.Level != sandbox.None {
		env = []string{"PATH=/usr/local/bin:/usr/bin:/bin", "LANG=C.UTF-8"}
	}
	for _, change := range changes {
		name, _, sets := strings.Cut(change, "=")
		env = slices.DeleteFunc(env, func(e string) bool { return strings.HasPrefix(e, name+"=") })
		if sets {
			env = append(env, change)
		}
	}
	return env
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

func onPath(path string) bool {
	return slices.Contains(filepath.SplitList(os.Getenv("PATH")), filepath.Dir(path))
}

func lookPath(name string) (string, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

// checkDiskSpace writes to a new file, since one with a known name could be a link that the compiler left.
func checkDiskSpace(dir string) error {
	f, err := os.CreateTemp(dir, ".room-")
	if err != nil {
		return err
	}
	_, err = f.Write(make([]byte, 8<<20))
	return errors.Join(err, f.Close())
}

// asHostError makes a failure to build one of our own kits the host's, and no agent's fault.
func asHostError(err error, what string) error {
	if f, ok := errors.AsType[*fault.Error](err); ok {
		return fmt.Errorf("cannot build %s; agon doctor shows which tools are in use\n%s", what, f.Log)
	}
	return err
}
