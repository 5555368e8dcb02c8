//go:build unix

package cluster

import (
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
	living, killed, foreign := another(), another(), another()
	elsewhere := filepath.Join(parent, "agon-worker-another-host@1")
	os.Rename(foreign.path, elsewhere)
	foreign.lock.Close()
	killed.lock.Close()
	another().remove()
	left, _ := filepath.Glob(filepath.Join(parent, "*"))
	if len(left) != 2 || !slices.Contains(left, living.path) || !slices.Contains(left, elsewhere) {
		t.Error("these are left:", left)
	}
}
