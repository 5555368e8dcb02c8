package toolchain

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// CacheDir returns the folder for compiled agents, and makes it if need be.
func CacheDir() (string, error) {
	dir := os.Getenv("AGON_CACHE")
	if dir == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("there is no folder for compiled agents (%w); name one in AGON_CACHE", err)
		}
		dir = filepath.Join(base, "agon")
	}
	dir, err := filepath.Abs(dir)
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return "", fmt.Errorf("cannot make the folder for compiled agents (%w); name another in AGON_CACHE", err)
	}
	return dir, nil
}

// cached returns the folder of what build makes from these sources and other
// inputs. build runs in a scratch folder that holds the sources in src, and
// fills out, which appears in the cache whole or not at all.
func (b *Builder) cached(kind string, sources fileSet, inputs []string, build func(scratch string) error) (string, error) {
	h := sha256.New()
	fmt.Fprintf(h, "%q %v\n", inputs, b.Level) // what ran unconfined is not trusted in a sandbox
	for _, file := range slices.Sorted(maps.Keys(sources)) {
		fmt.Fprintf(h, "%q %d\n%s", file, len(sources[file]), sources[file])
	}
	key := kind + "-" + hex.EncodeToString(h.Sum(nil)[:16])
	return once(b, key, func() (string, error) {
		cache, err := CacheDir()
		if err != nil {
			return "", err
		}
		dir := filepath.Join(cache, key)
		if isComplete(dir) {
			return dir, nil
		}
		scratch, err := os.MkdirTemp(cache, "building-")
		if err != nil {
			return "", fmt.Errorf("cannot write to the folder for compiled agents (%w); name another in AGON_CACHE", err)
		}
		defer os.RemoveAll(scratch)
		out := filepath.Join(scratch, "out")
		if err := os.Mkdir(out, 0o777); err != nil {
			return "", err
		}
		if err := sources.write(filepath.Join(scratch, "src")); err != nil {
			return "", err
		}
		if err := build(scratch); err != nil {
			return "", err
		}
		if err := os.WriteFile(filepath.Join(out, inventoryName), inventory(out), 0o666); err != nil {
			return "", err
		}
		// Another agon may have built the same meanwhile.
		if !isComplete(dir) {
			os.RemoveAll(dir)
			if err := os.Rename(out, dir); err != nil && !isComplete(dir) {
				return "", err
			}
		}
		return dir, nil
	})
}

// inventoryName is the file that shows up an entry from which a disk cleaner has taken something.
const inventoryName = ".inventory"

func inventory(dir string) (list []byte) {
	fs.WalkDir(os.DirFS(dir), ".", func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() && path != inventoryName && !strings.HasSuffix(path, ".pyc") {
			if info, err := d.Info(); err == nil {
				list = fmt.Appendln(list, path, info.Size())
			}
		}
		return nil
	})
	return list
}

func isComplete(dir string) bool {
	want, err := os.ReadFile(filepath.Join(dir, inventoryName))
	return err == nil && bytes.Equal(want, inventory(dir))
}
