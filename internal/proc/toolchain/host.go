package toolchain

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/proc/sandbox"
	"github.com/agon/agon/internal/protocol"
)

// HasPackages fails unless a Python agent could import these packages, together,
// at this level and within the default memory limit.
func HasPackages(ctx context.Context, level sandbox.Level, names []string) error {
	if len(names) == 0 {
		return nil
	}
	b := &Builder{Level: level, Memory: protocol.DefaultMemory}
	t, err := b.findPython(ctx)
	if err != nil {
		return err
	}
	const script = `import sys
del sys.path[0]
for name in sys.argv[1:]:
    print("\nimporting", name, flush=True)
    try:
        __import__(name)
    except Exception as e:
        sys.exit(f"{type(e).__name__}: {e}")`
	exit, log, err := run(ctx, sandbox.Command{
		Args: slices.Concat([]string{t.Path, "-c", script}, names), Env: b.environment(agentEnvironment()...),
		Readable: t.roots, Level: level, Memory: b.Memory, Untouched: untouchedBy(strings.Join(names, " ")),
	})
	if err != nil || exit.Code == 0 && exit.Signal == "" {
		return err
	}
	const mark = "\nimporting "
	at := strings.LastIndex(log, mark)
	if at < 0 {
		return fmt.Errorf("%s cannot work here: %s", t.Path, input.Line(log+" "+exit.Limit))
	}
	name, why, _ := strings.Cut(log[at+len(mark):], "\n")
	return fmt.Errorf("agents cannot import the Python package %s with %s and %d MiB of memory (%s); install it in a virtual environment, and activate that before you start agon",
		input.Quote(strings.TrimSpace(name)), t.Path, protocol.DefaultMemory>>20, input.Line(why+" "+exit.Limit+" "+exit.Signal))
}

// Hidden fails if every sandboxed agent, or every one in some language, could read a folder. It need not exist yet.
func Hidden(ctx context.Context, folder string) error {
	if root := sandbox.Within(folder, sandbox.SystemPaths()); root != "" {
		return errReadable(folder, root, "the system")
	}
	for _, f := range FindTools(ctx) {
		if root := sandbox.Within(folder, f.roots); root != "" {
			return errReadable(folder, root, f.Language)
		}
	}
	return nil
}

func errReadable(folder, root, owner string) error {
	return input.Place{Source: folder}.Errorf("sandboxed agents could read this folder, since they are shown %s as part of %s; use a folder outside that", root, owner)
}

// CacheHidden fails if sandboxed agents could read each other's compiled code or temporary files.
func CacheHidden(ctx context.Context) error {
	cache, err := CacheDir()
	if err != nil {
		return err
	}
	named := func(variable, folder string) error {
		if err := Hidden(ctx, folder); err != nil {
			return fmt.Errorf("%w, and name it in %s", err, variable)
		}
		return nil
	}
	return errors.Join(named("AGON_CACHE", cache), named("TMPDIR", os.TempDir()))
}
