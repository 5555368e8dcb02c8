package toolchain

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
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
func (b *Builder) cached(kind string, sources tree, inputs []string, build func(scratch string) error) (string, error) {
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
		if entries, _ := os.ReadDir(dir); len(entries) > 0 {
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
		os.Remove(dir) // only if it is empty
		if err := os.Rename(out, dir); err != nil {
			// Another agon may have built the same meanwhile.
			if entries, _ := os.ReadDir(dir); len(entries) == 0 {
				return "", err
			}
		}
		return dir, nil
	})
}
