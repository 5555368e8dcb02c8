package submission

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/protocol"
)

// Read packs a file, a folder or a zip on a student's disk, without what tools have left there.
func Read(path string, limits classfile.Uploads) (Files, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, input.FileError(path, "read", err)
	}
	entries := []entry{onDisk(path, filepath.Base(path), info.Mode().Type())}
	switch {
	case info.IsDir():
		entries, err = walk(path)
	case info.Mode().IsRegular():
		var f *os.File
		if f, err = os.Open(path); err != nil {
			return nil, input.FileError(path, "read", err)
		}
		defer f.Close()
		// Its ignored files will not be sent, so the zip itself may be past the limit.
		if files, archive, err := unpack(filepath.Base(path), f, info.Size(), maxZipSize, limits); archive {
			return files, err
		}
		// As everywhere in agon, a manifest stands for its folder.
		if protocol.IsManifest(path) {
			if data, err := entries[0].read(limits.Size); err == nil && !looksLikeMachine(data) {
				return Read(filepath.Dir(path), limits)
			}
		}
	}
	if err == nil {
		entries, err = cleanEntries(entries)
	}
	if err != nil {
		return nil, err
	}
	return pack(entries, limits)
}

func onDisk(path, name string, kind fs.FileMode) entry {
	return entry{name: name, kind: kind, open: func() (io.ReadCloser, error) {
		f, err := os.Open(path)
		if err != nil {
			return nil, input.FileError(path, "read", err)
		}
		return f, nil
	}}
}

// walk lists a folder's files. It does not look into ignored folders, which can be huge.
func walk(folder string) (entries []entry, err error) {
	exists := func(name string) bool {
		info, err := os.Stat(filepath.Join(folder, name))
		return err == nil && info.IsDir() == strings.HasSuffix(name, "/")
	}
	visited := 0
	var list func(prefix string) error
	list = func(prefix string) error {
		found, err := os.ReadDir(filepath.Join(folder, prefix))
		if err != nil {
			return input.FileError(filepath.Join(folder, prefix), "read", err)
		}
		visited += len(found)
		if visited > maxEntries {
			return tooManyEntries()
		}
		for _, d := range found {
			switch name := prefix + d.Name(); {
			case isIgnored(d.Name()):
			case !d.IsDir():
				// Windows calls the files of OneDrive irregular.
				entries = append(entries, onDisk(filepath.Join(folder, name), name, d.Type()&^fs.ModeIrregular))
			case !isGenerated(name, exists):
				if err := list(name + "/"); err != nil {
					return err
				}
			}
		}
		return nil
	}
	err = list("")
	return entries, err
}

// Receive makes a submission of files as they were uploaded, whose paths are not to be trusted. It unpacks a lone zip.
func Receive(uploaded []File, limits classfile.Uploads) (Files, error) {
	entries := make([]entry, len(uploaded))
	for i, f := range uploaded {
		entries[i] = entry{name: f.Path, open: func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(f.Data)), nil }}
	}
	entries, err := cleanEntries(entries)
	if err != nil {
		return nil, err
	}
	if len(entries) == 1 {
		contents, err := entries[0].read(MaxSent(limits) + 1)
		if err != nil {
			return nil, err
		}
		if files, archive, err := unpack(entries[0].name, bytes.NewReader(contents), int64(len(contents)), MaxSent(limits), limits); archive {
			return files, err
		}
	}
	return pack(entries, limits)
}
