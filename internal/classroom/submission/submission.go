// Package submission holds the files of a submission, from a student's disk to the folder in which it is played.
//
// [Read] and [Receive] drop what tools leave behind, take off wrapping folders and enforce the limits. [Files.Inspect]
// holds the files against a competition's offer, and [Files.Install] writes them as the toolchain wants
// them. docs/students/submissions.md gives the rules as students see them.
package submission

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/input"
)

// Limits that no class can change.
const (
	maxZipSize = 1 << 30 // on a student's disk, with ignored files
	maxEntries = 50_000  // with folders and ignored files
	maxDepth   = 16      // folders above a file
	maxPath    = 200     // characters
)

// A File is one file of a submission. Its Path is relative, clean and has forward slashes.
type File struct {
	Path string
	Data []byte
}

// Files are a submission's files, in order of path.
type Files []File

// An entry is a file whose content has not been read.
type entry struct {
	// path loses its wrapping folders, and name stays as the student knows it.
	path, name string
	kind       fs.FileMode
	open       func() (io.ReadCloser, error)
}

// A sizeError is bad input that is past a limit on size or on the number of files.
type sizeError struct{ error }

func (e sizeError) Unwrap() error { return e.error }

// IsTooLarge reports whether an error is bad input that is past a limit on size or on the number of files.
func IsTooLarge(err error) bool {
	_, ok := errors.AsType[sizeError](err)
	return ok
}

func tooLarge(format string, args ...any) error { return sizeError{input.Errorf(format, args...)} }

func tooManyEntries() error {
	return tooLarge("there are more than %d files and folders here; hand in only the agent's own folder", maxEntries)
}

func showSize(bytes int64) string {
	switch {
	case bytes%(1<<20) == 0:
		return fmt.Sprint(bytes>>20, " MiB")
	case bytes%(1<<10) == 0:
		return fmt.Sprint(bytes>>10, " KiB")
	}
	return fmt.Sprint(bytes, " bytes")
}

// pack makes a submission of the entries that [cleanEntries] kept.
func pack(entries []entry, limits classfile.Uploads) (Files, error) {
	if len(entries) == 0 {
		return nil, input.Errorf("there is no file to hand in, apart from hidden ones and what tools leave behind; choose your agent's file or folder")
	}
	if len(entries) > limits.Files {
		return nil, tooLarge("%d files are past the limit of %d; hand in only what the agent needs", len(entries), limits.Files)
	}
	unwrap(entries)
	slices.SortStableFunc(entries, func(a, b entry) int { return strings.Compare(a.path, b.path) })
	if err := checkEntries(entries); err != nil {
		return nil, err
	}
	files, left := make(Files, len(entries)), limits.Size
	largest := 0
	for i, e := range entries {
		data, err := e.read(left + 1)
		if err != nil {
			return nil, err
		}
		files[i] = File{e.path, data}
		if len(data) > len(files[largest].Data) {
			largest = i
		}
		left -= int64(len(data))
		if left < 0 {
			return nil, tooLarge("the files are past the limit of %s in all; leave out %s, or whatever else the agent does not need",
				showSize(limits.Size), input.Quote(entries[largest].name))
		}
	}
	return files, nil
}

func (e entry) read(most int64) (data []byte, err error) {
	r, err := e.open()
	if err == nil {
		defer r.Close()
		data, err = io.ReadAll(io.LimitReader(r, most))
	}
	if err != nil && !input.IsBad(err) {
		err = input.Errorf("%s is damaged or cannot be read; copy or zip it again", input.Quote(e.name))
	}
	return data, err
}

// unwrap takes off the folders that hold everything, but for Maven's, by which resources are found.
func unwrap(entries []entry) {
	for {
		top, _, nested := strings.Cut(entries[0].path, "/")
		for _, e := range entries {
			if !nested || !strings.HasPrefix(e.path, top+"/") || strings.HasPrefix(e.path, "src/main/resources/") {
				return
			}
		}
		for i := range entries {
			entries[i].path = entries[i].path[len(top)+1:]
		}
	}
}
