package toolchain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/proc/sandbox"
	"github.com/agon/agon/internal/protocol/exits"
)

const (
	compileTimeout = 5 * time.Minute
	compileMemory  = 2 << 30
	compileTries   = 3
	maxCompilerLog = 32 << 10
)

var errTooSlow = fmt.Errorf("a tool did not finish within %v", compileTimeout)

// run runs a tool to its end, or for as long as a compiler may take, and returns the start of what it printed.
// It waits for a shortage on the machine to pass.
func run(ctx context.Context, c sandbox.Command) (exit exits.Status, log string, err error) {
	err = exits.Retry(ctx, func() error {
		exit, log, err = runOnce(ctx, c)
		if err == nil && exit.Code != 0 && exit.Limit == "" && exits.MentionsShortage(log) {
			return sandbox.CheckRoom(c.Memory)
		}
		return exits.AsShortage(err)
	})
	return exit, log, err
}

func runOnce(ctx context.Context, c sandbox.Command) (exits.Status, string, error) {
	output, w, err := os.Pipe()
	if err != nil {
		return exits.Status{}, "", err
	}
	defer output.Close()
	c.Stdout, c.Stderr = w, w
	p, err := sandbox.Start(c)
	w.Close()
	if err != nil {
		return exits.Status{}, "", err
	}
	defer context.AfterFunc(ctx, p.Kill)()
	clock := &sandbox.Clock{Process: p, Expire: p.Kill}
	clock.Start(compileTimeout)
	log, _ := io.ReadAll(io.LimitReader(output, maxCompilerLog))
	io.Copy(io.Discard, output)
	exit := p.Exit()
	if clock.Close() {
		err = errTooSlow
	}
	return exit, strings.ToValidUTF8(string(log), "?"), cmp.Or(ctx.Err(), err)
}

// compile runs a compiler in dir, which it may change.
func (b *Builder) compile(ctx context.Context, dir string, c sandbox.Command) error {
	c.Dir = dir
	c.Writable = append(c.Writable, dir)
	c.Level = b.Level
	c.Compiler = true
	c.Env = b.environment(c.Env...)
	if b.Level != sandbox.None {
		c.Memory = compileMemory
	}
	pointsAtSource := regexp.MustCompile(`\.(go|mod|java):\d+:`).MatchString
	exit, log, err := run(ctx, c)
	// A failure that points at no source may be the work of a signal or a shortage, which the compiler
	// or one of its own children met. It counts only if it keeps happening.
	for tries := 1; tries < compileTries && err == nil && exit.Code != 0 && exit.Limit == "" && !pointsAtSource(log); tries++ {
		exit, log, err = run(ctx, c)
	}
	f := &fault.Error{Kind: fault.DidNotStart, Detail: "it does not compile", Log: log}
	switch {
	case errors.Is(err, errTooSlow):
		f.Detail = fmt.Sprint("it did not compile within ", compileTimeout)
	case err != nil:
		return err
	case exit.Code == 0:
		return nil
	case exit.Code == 126 || exit.Code == 127:
		return fmt.Errorf("%s cannot work here: %s", c.Args[0], f.Log)
	case exit.Terminated():
		// A compiler runs none of the agent's code, so the signal was not the agent's.
		return fmt.Errorf("%s did not finish: %s", c.Args[0], cmp.Or(exit.Outside, "it was stopped by a signal from outside"))
	}
	// A full disk is no fault of the agent's. The compiler's messages cannot tell, since they quote the agent's.
	if err := checkDiskSpace(dir); err != nil {
		return fmt.Errorf("there is no room to compile in: %w", err)
	}
	return f
}

// maxGrowth is how much a sandboxed agent may compile to, beyond twice the size of its sources.
const maxGrowth = 32 << 20

// compileAgent runs a compiler in the folder src, to fill the folder out.
func (b *Builder) compileAgent(ctx context.Context, src, out string, sources fileSet, c sandbox.Command) error {
	c.Writable = append(c.Writable, out)
	if err := b.compile(ctx, src, c); err != nil || b.Level == sandbox.None {
		return err
	}
	return checkOutput(out, sources)
}

// checkOutput refuses links, which agon would follow outside the sandbox, and
// a size with which a few lines of source could fill the disk.
func checkOutput(out string, sources fileSet) error {
	limit, size := int64(maxGrowth), int64(0)
	for _, text := range sources {
		limit += 2 * int64(len(text))
	}
	return filepath.WalkDir(out, func(_ string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		info, err := d.Info()
		if err != nil {
			return err
		}
		if !info.Mode().IsRegular() {
			return &fault.Error{Kind: fault.DidNotStart, Detail: "it compiles to something other than ordinary files"}
		}
		size += info.Size()
		if size > limit {
			return &fault.Error{Kind: fault.DidNotStart, Detail: fmt.Sprintf("it compiles to more than %d MiB; fill large tables when it runs", limit>>20)}
		}
		return nil
	})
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
