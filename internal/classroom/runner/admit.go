package runner

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/proc"
	"github.com/agon/agon/internal/proc/toolchain"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/tournament"
)

// admit finds what would keep a tournament from starting, or make it unfair. It runs nothing.
// A refusal is the agent's own doing, and an error is the host's.
func admit(ctx context.Context, c tournament.Competition, spec string) (refusal string, notes []string, err error) {
	if !filepath.IsAbs(spec) { // It is on a laptop, or built in.
		return "", nil, nil
	}
	if _, err := os.Stat(spec); err != nil {
		return "", nil, fmt.Errorf("an agent is not where it was installed: %w", err)
	}
	if protocol.IsLocal(spec) {
		notes, err = admitProgram(ctx, c, spec)
	} else {
		notes, err = c.Admit(ctx, spec, nil)
	}
	if input.IsBad(err) {
		return err.Error(), nil, nil
	}
	return "", notes, err
}

func admitProgram(ctx context.Context, c tournament.Competition, spec string) (notes []string, err error) {
	manifest, _, err := proc.System{}.Find(spec)
	if err != nil {
		return nil, err
	}
	if notes, err = c.Admit(ctx, spec, &manifest); err != nil {
		return nil, err
	}
	_, _, err = toolchain.Contents(spec)
	return notes, err
}
