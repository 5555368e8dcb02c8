package cluster

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestOnlyAbandonedFoldersAreSwept(t *testing.T) {
	parent := t.TempDir()
	another := func() *scratch {
		s, err := newScratch(parent)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(s.remove)
		return s
	}
	living := another()
	// A worker that is killed leaves its folder and its lock file, with the lock free.
	killed, elsewhere := living.path+"-killed", filepath.Join(parent, "agon-worker-another-host@1")
	for _, path := range []string{killed, elsewhere} {
		if err := errors.Join(os.Mkdir(path, 0o700), os.WriteFile(path+lockSuffix, nil, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	another().remove()
	left, _ := filepath.Glob(filepath.Join(parent, "*"))
	if len(left) != 4 || !slices.Contains(left, living.path) || !slices.Contains(left, elsewhere) {
		t.Error("these are left:", left)
	}
}
