package toolchain

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/agon/agon/internal/proc/sandbox"
	"github.com/agon/agon/internal/protocol/exits"
)

const (
	workdirPrefix = "agon-work-"
	// abandoned is the age at which a working folder must have been left by an agon that was killed.
	abandoned = 7 * 24 * time.Hour
)

// A Workdir is one process's own copy of an agent's folder, so that what it writes
// reaches no other process. The zero Workdir is for an agent that runs in place.
type Workdir struct {
	// root stands for the file system's root, so a copy's path ends in its original's.
	root   string
	layout layout
}

// NewWorkdir copies the folder as it was laid out at the first call. The caller must call Remove.
func (s *Source) NewWorkdir(ctx context.Context) (w Workdir, err error) {
	cache, err := CacheDir()
	if err != nil {
		cache = os.TempDir() // a command needs a cache for nothing else
	}
	// A process learns its folder's name without links, and RealPaths must know that name.
	cache, err = filepath.EvalSymlinks(cache)
	if err != nil {
		return w, err
	}
	err = exits.Retry(ctx, func() error {
		err := w.create(s, cache)
		if err != nil {
			w.Remove()
		}
		return exits.AsShortage(err)
	})
	if err != nil {
		return w, fmt.Errorf("cannot copy the folder of %s into %s: %w", s.Name, cache, err)
	}
	return w, nil
}

func removeAbandoned(cache string) {
	entries, _ := os.ReadDir(cache)
	for _, e := range entries {
		if !strings.HasPrefix(e.Name(), workdirPrefix) {
			continue
		}
		if info, err := e.Info(); err == nil && time.Since(info.ModTime()) > abandoned {
			os.RemoveAll(filepath.Join(cache, e.Name()))
		}
	}
}

// path returns the place of an absolute path in the copy.
func (w Workdir) path(original string) string {
	return filepath.Join(w.root, original[len(filepath.VolumeName(original)):])
}

func (w *Workdir) create(s *Source, cache string) error {
	shared, err := s.layout.Get(func() (*layout, error) {
		removeAbandoned(cache)
		return newLayout(s, cache)
	})
	if err != nil {
		return err
	}
	w.layout = *shared
	if w.root, err = os.MkdirTemp(cache, workdirPrefix); err != nil {
		return err
	}
	for _, folder := range w.layout.folders {
		if err := os.MkdirAll(w.path(folder), 0o777); err != nil {
			return err
		}
	}
	for path, info := range w.layout.copies {
		if err := copyFile(w.path(path), path, info); err != nil {
			return err
		}
	}
	for path, target := range w.layout.links {
		if err := link(target, w.path(path)); err != nil {
			return err
		}
	}
	for _, path := range w.layout.above {
		os.Symlink(path, w.path(path)) // Windows refuses this to most users, and few agents look there
	}
	return nil
}

// copyFile gives the copy the time in info, by which KeepWrites knows that it is unchanged.
func copyFile(to, from string, info fs.FileInfo) error {
	in, err := os.Open(from)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case errors.Is(err, fs.ErrPermission):
		return link(from, to)
	case err != nil:
		return err
	}
	defer in.Close()
	if info.Mode()&0o111 != 0 {
		// A child that is forked now would hold the copy open, and it could then not be executed.
		syscall.ForkLock.RLock()
		defer syscall.ForkLock.RUnlock()
	}
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close(), os.Chtimes(to, time.Time{}, info.ModTime()))
}

// Command returns a command of the agent's that runs in the copy.
func (w Workdir) Command(c sandbox.Command) sandbox.Command {
	if w.root == "" {
		return c
	}
	c.Dir, c.Args = w.path(c.Dir), slices.Clone(c.Args)
	if i := slices.Index(c.Args, w.layout.entry); i >= 0 {
		c.Args[i] = w.path(c.Args[i])
	}
	return c
}

// RealPaths turns the copy's paths in a message into the originals.
func (w Workdir) RealPaths(text string) string { return strings.ReplaceAll(text, w.root, "") }

// KeepWrites copies the files that the process wrote to the agent's real folder.
// It leaves alone a file that has changed there too, and names it in the error.
func (w Workdir) KeepWrites() error {
	var errs []error
	for _, folder := range w.layout.roots {
		err := fs.WalkDir(os.DirFS(w.path(folder)), ".", func(name string, d fs.DirEntry, err error) error {
			if err == nil && d.Type().IsRegular() {
				errs = append(errs, w.keep(filepath.Join(folder, name)))
			}
			return err
		})
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

func (w Workdir) keep(path string) error {
	written, err := os.Stat(w.path(path))
	before := w.layout.copies[path]
	if err != nil || sameStamp(before, written) {
		return err
	}
	if now, err := os.Lstat(path); err == nil && !sameStamp(before, now) {
		return fmt.Errorf("another seat wrote %s too, and that version is kept", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return copyFile(path, w.path(path), written)
}

func sameStamp(before, now fs.FileInfo) bool {
	return before != nil && before.Size() == now.Size() && before.ModTime().Equal(now.ModTime())
}

// Remove deletes the copy. Its process must have ended.
func (w Workdir) Remove() { os.RemoveAll(w.root) }
