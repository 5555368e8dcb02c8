// Package fsutil writes files that appear whole or not at all, and that destroy no work. It also locks files.
package fsutil

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/agon/agon/internal/input"
)

// A File collects output in a temporary file beside its destination.
type File struct {
	*bufio.Writer
	// Path is the destination, as the user wrote it.
	Path     string
	target   string
	temp     *os.File
	remember bool
}

// Create begins a file. Calling it before the work finds a bad path before any time is spent.
// A path that a user gave goes through [Guard.Create].
func Create(path string) (*File, error) {
	target := path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target = resolved
	}
	place := input.Place{Source: path}
	old, err := os.Stat(target)
	switch {
	case err == nil && !old.Mode().IsRegular():
		return nil, place.Errorf("this is a folder or a device; name a file")
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, input.FileError(path, "write", err)
	}
	temp, err := os.OpenFile(filepath.Join(filepath.Dir(target), ".agon-"+rand.Text()[:12]+".tmp"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, place.Errorf("the folder %s does not exist; create it first", filepath.Dir(path))
	} else if err != nil {
		return nil, input.FileError(path, "write", err)
	}
	if old != nil {
		temp.Chmod(old.Mode().Perm()) // not every file system has modes
	}
	f := &File{Path: path, target: target, temp: temp}
	f.Writer = bufio.NewWriterSize(tempWriter{f}, 1<<16)
	return f, nil
}

// SetMode gives the file its permissions, where its file system has them. Call it before writing a secret.
func (f *File) SetMode(mode fs.FileMode) { f.temp.Chmod(mode) }

// A tempWriter writes to a file's temporary file, with errors that name the destination.
type tempWriter struct{ file *File }

func (w tempWriter) Write(p []byte) (int, error) {
	n, err := w.file.temp.Write(p)
	return n, w.file.explain(err)
}

// explain names the user's file in place of the temporary one.
func (f *File) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", f.Path, cmp.Or(errors.Unwrap(err), err))
}

// Commit puts the file in place.
func (f *File) Commit() error {
	defer f.Discard()
	if err := cmp.Or(f.Flush(), f.explain(f.temp.Sync()), f.explain(f.temp.Close())); err != nil {
		return err
	}
	err := os.Rename(f.temp.Name(), f.target)
	if err == nil && f.remember {
		// Failure is ignored, since its only cost is that the next command asks for --force.
		os.Remove(checksumPath(f.target)) // a link must not lead the write elsewhere
		os.WriteFile(checksumPath(f.target), checksum(f.target), 0o666)
	}
	return f.explain(err)
}

// Discard leaves the destination as it was. After Commit it does nothing.
// Any goroutine may call it, and later writes then fail.
func (f *File) Discard() {
	f.temp.Close()
	os.Remove(f.temp.Name())
}

// WriteFile writes a file with these permissions, whole or not at all.
func WriteFile(path string, data []byte, mode fs.FileMode) error {
	f, err := Create(path)
	if err != nil {
		return err
	}
	f.SetMode(mode)
	f.Write(data) // Commit reports any failure.
	return f.Commit()
}

// Remember makes Commit keep the file's checksum in a hidden file beside it, so
// that a later command can tell whether anyone has edited it.
func (f *File) Remember() { f.remember = true }

func checksumPath(path string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".agon-sum")
}

// Digest returns the SHA-256 of a file, in hexadecimal.
func Digest(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, f)
	return fmt.Sprintf("%x", sum.Sum(nil)), err
}

// checksum returns nil for a file that cannot be read.
func checksum(path string) []byte {
	digest, err := Digest(path)
	if err != nil {
		return nil
	}
	return []byte(digest + "\n")
}

// unedited reports whether a file is as it was when its checksum was kept.
func unedited(path string) bool {
	path, err := filepath.EvalSymlinks(path)
	return err == nil && hasContent(path) && hasContent(checksumPath(path)) && HasExactly(checksumPath(path), checksum(path))
}
