package cluster

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/agon/agon/internal/sweep/store"
	"github.com/agon/agon/internal/testutil"
)

func TestTheCacheFetchesOnlyWhatItLacks(t *testing.T) {
	var c fileCache
	defer c.clear()
	want := func(words, fetches string) {
		t.Helper()
		fetched := ""
		for _, word := range words {
			content := []byte{byte(word)}
			data, err := c.get(store.Hash(content), func(string) ([]byte, error) { fetched += string(word); return content, nil })
			if err != nil || string(data) != string(word) {
				t.Fatalf("%c came as %q, %v", word, data, err)
			}
		}
		if fetched != fetches {
			t.Errorf("for %s it fetched %q, not %q", words, fetched, fetches)
		}
	}
	want("abcab", "abc")
	c.bytes = cacheBytes
	want("adda", "da")
	want("b", "b")
	if err := os.WriteFile(filepath.Join(c.folder.path, store.Hash([]byte("a"))), []byte("damaged"), 0o600); err != nil {
		t.Fatal(err)
	}
	want("aab", "a")
	os.RemoveAll(c.folder.path)
	want("abab", "ab")
	if c.bytes != 2 {
		t.Error("it counts bytes:", c.bytes)
	}
}

func TestOnlyAbandonedFoldersAreSwept(t *testing.T) {
	parent := t.TempDir()
	another := func() *tempFolder {
		s := testutil.Must(newTempFolder(parent))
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
