package cluster

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/agon/agon/internal/sweep/store"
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
