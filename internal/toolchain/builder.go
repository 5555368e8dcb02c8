package toolchain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/sandbox"
)

const (
	compileTimeout = 5 * time.Minute
	compileMemory  = 2 << 30
	maxCompilerLog = 32 << 10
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
// the error is a [*fault.Error] with the compiler's words.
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
		c.Readable = append(c.Readable, s.own())
	}
	c.Dir, c.Level, c.Memory = s.dir, b.Level, b.Memory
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

// environment returns ours with some changes, of which a bare name removes it. A sandbox gets none of our secrets.
func (b *Builder) environment(changes ...string) []string {
	env := os.Environ()
	if b.Level != sandbox.None {
		env = []string{"PATH=/usr/local/bin:/usr/bin:/bin", "LANG=C.UTF-8"}
	}
	for _, change := range changes {
		name, _, sets := strings.Cut(change, "=")
		if env = slices.DeleteFunc(env, func(e string) bool { return strings.HasPrefix(e, name+"=") }); sets {
			env = append(env, change)
		}
	}
	return env
}

// interpreter finds the program that a manifest names. In a sandbox it must be
// the host's own or the agent's own, or the agent could have any path mounted.
func (b *Builder) interpreter(s *Source) (path string, own bool, err error) {
	name := s.interpreter[0]
	if isPath := strings.ContainsAny(name, `/\`); isPath {
		own = filepath.IsLocal(localPath(name))
		if name = inFolder(s.dir, name); !own && b.Level != sandbox.None && !onPath(name) {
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

// run runs a tool to its end, or for as long as a compiler may take, and returns the start of what it printed.
func run(ctx context.Context, c sandbox.Command) (sandbox.Exit, string, error) {
	output, w, err := os.Pipe()
	if err != nil {
		return sandbox.Exit{}, "", err
	}
	defer output.Close()
	c.Stdout, c.Stderr = w, w
	p, err := sandbox.Start(c)
	if w.Close(); err != nil {
		return sandbox.Exit{}, "", err
	}
	limited, cancel := context.WithTimeoutCause(ctx, compileTimeout, errTooSlow)
	defer cancel()
	defer context.AfterFunc(limited, p.Kill)()
	log, _ := io.ReadAll(io.LimitReader(output, maxCompilerLog))
	io.Copy(io.Discard, output)
	exit := p.Exit()
	return exit, strings.ToValidUTF8(string(log), "?"), cmp.Or(ctx.Err(), context.Cause(limited))
}

var errTooSlow = fmt.Errorf("a tool did not finish within %v", compileTimeout)

// compile runs a compiler in dir, which it may change.
func (b *Builder) compile(ctx context.Context, dir string, c sandbox.Command) error {
	c.Dir, c.Writable, c.Level, c.Compiler = dir, append(c.Writable, dir), b.Level, true
	if c.Env = b.environment(c.Env...); b.Level != sandbox.None {
		c.Memory = compileMemory
	}
	exit, log, err := run(ctx, c)
	f := &fault.Error{Kind: fault.DidNotStart, Detail: "it does not compile", Log: log}
	switch {
	case errors.Is(err, errTooSlow):
		f.Detail = fmt.Sprint("it did not compile within ", compileTimeout)
	case err != nil:
		return err
	case exit.Code == 0 && exit.Signal == "":
		return nil
	case exit.Code == 126 || exit.Code == 127:
		return fmt.Errorf("%s cannot work here: %s", c.Args[0], f.Log)
	}
	// A full disk is no fault of the agent's. The compiler's words cannot tell, since they quote the agent's.
	if err := checkRoom(dir); err != nil {
		return fmt.Errorf("there is no room to compile in: %w", err)
	}
	return f
}

// checkRoom writes to a new file, since one with a known name could be a link that the compiler left.
func checkRoom(dir string) error {
	f, err := os.CreateTemp(dir, ".room-")
	if err != nil {
		return err
	}
	_, err = f.Write(make([]byte, 8<<20))
	return errors.Join(err, f.Close())
}

// hosts makes a failure to build one of our own kits the host's, and no agent's fault.
func hosts(err error, what string) error {
	if f, ok := errors.AsType[*fault.Error](err); ok {
		return fmt.Errorf("cannot build %s; agon doctor shows which tools are in use\n%s", what, f.Log)
	}
	return err
}
