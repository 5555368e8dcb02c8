// Package bundle holds the files of a submission, from a student's disk to the folder in which it is played.
package bundle

import (
	"context"
	"errors"

	"github.com/agon/agon/internal/classroom/classfile"
)

// A File's Path is relative, clean and has forward slashes.
type File struct {
	Path string
	Data []byte
}

// A Bundle is an agent's files, in order of path.
type Bundle []File

// Read packs a file, a folder or a zip on a student's disk, without what tools have left there.
func Read(path string, limits classfile.Uploads) (Bundle, error) { return nil, errors.ErrUnsupported }

// Receive makes a bundle of files as they were uploaded, whose paths are not to be trusted. It unpacks a lone zip.
func Receive(uploaded []File, limits classfile.Uploads) (Bundle, error) {
	return nil, errors.ErrUnsupported
}

// Zip returns an archive that [Receive] turns into the same bundle.
func (b Bundle) Zip() ([]byte, error) { return nil, errors.ErrUnsupported }

// An Agent is what a bundle holds.
type Agent struct {
	// Name is the one that it gives itself, or else its chief file's.
	Name, Language string
}

// Inspect says what the bundle is, or as bad input why the offer does not cover it. It runs nothing.
func (b Bundle) Inspect(offer classfile.Offer) (Agent, error) { return Agent{}, errors.ErrUnsupported }

// Install writes a bundle that has passed Inspect to a folder, whole or not at all, and returns the
// path that names it in a tournament. It keeps a folder that already holds just that.
func (b Bundle) Install(folder string, offer classfile.Offer) (spec string, err error) {
	return "", errors.ErrUnsupported
}

// Ready fails if this machine lacks a language or package on offer.
func Ready(ctx context.Context, offer classfile.Offer, sandboxed bool) error {
	return errors.ErrUnsupported
}

// Hidden fails if sandboxed code could read a folder.
func Hidden(ctx context.Context, folder string) error { return errors.ErrUnsupported }
