package submission

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/proc/sandbox"
	"github.com/agon/agon/internal/proc/toolchain"
)

// Ready fails if this machine lacks a language or package on offer. If code is to be sandboxed, it
// also fails if no sandbox works, or if agents could read each other's compiled code.
func Ready(ctx context.Context, offer classfile.Offer, sandboxed bool) error {
	if !offer.HasCode() {
		return nil
	}
	level := sandbox.None
	var errs []error
	if sandboxed {
		support := sandbox.Probe(ctx)
		if level = support.Level; level == sandbox.None {
			return fmt.Errorf("no sandbox works on this machine. %s", support.Advice)
		}
		errs = append(errs, toolchain.CacheHidden(ctx))
	}
	for _, f := range toolchain.FindTools(ctx) {
		switch language := strings.ToLower(f.Language); {
		case !slices.Contains(offer.Languages, language):
		case f.Problem != nil:
			errs = append(errs, f.Problem)
		case language == classfile.Python:
			errs = append(errs, toolchain.HasPackages(ctx, level, offer.Python))
		case language == classfile.Java:
			for _, jar := range offer.Jars {
				errs = append(errs, checkJar(jar))
			}
		}
	}
	return cmp.Or(ctx.Err(), errors.Join(errs...))
}

func checkJar(path string) error {
	z, err := zip.OpenReader(path)
	if errors.Is(err, zip.ErrFormat) {
		return input.Place{Source: path}.Errorf("this is not a whole jar; download it again")
	} else if err != nil {
		return input.FileError(path, "read", err)
	}
	return z.Close()
}
