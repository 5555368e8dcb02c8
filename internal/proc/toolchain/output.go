package toolchain

import (
	"context"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/proc/sandbox"
)

// maxGrowth is how much a sandboxed agent may compile to, beyond twice the size of its sources.
const maxGrowth = 32 << 20

// compileAgent runs a compiler in the src of a scratch folder, to fill its out.
func (b *Builder) compileAgent(ctx context.Context, scratch string, sources fileSet, c sandbox.Command) error {
	out := filepath.Join(scratch, "out")
	c.Writable = append(c.Writable, out)
	if err := b.compile(ctx, filepath.Join(scratch, "src"), c); err != nil || b.Level == sandbox.None {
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
