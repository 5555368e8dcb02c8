package fsutil

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// Remember makes Commit keep the file's checksum in a hidden file beside it, so
// that a later command can tell whether anyone has edited it.
func (f *File) Remember() { f.remember = true }

func checksumPath(path string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".agon-sum")
}

// checksum returns nil for a file that cannot be read.
func checksum(path string) []byte {
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	sum := sha256.New()
	if _, err := io.Copy(sum, f); err != nil {
		return nil
	}
	return fmt.Appendf(nil, "%x\n", sum.Sum(nil))
}

// keepChecksum ignores failure, whose only cost is that the next command asks for --force.
func keepChecksum(path string) {
	os.Remove(checksumPath(path)) // a link must not lead the write elsewhere
	os.WriteFile(checksumPath(path), checksum(path), 0o666)
}

// unedited reports whether a file is as it was when its checksum was kept.
func unedited(path string) bool {
	path, err := filepath.EvalSymlinks(path)
	return err == nil && hasContent(path) && hasContent(checksumPath(path)) && HasExactly(checksumPath(path), checksum(path))
}
