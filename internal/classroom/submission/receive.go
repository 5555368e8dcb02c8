package submission

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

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

// Zip returns an archive that [Receive] turns into the same submission. The same submission gives the same bytes.
func (files Files) Zip() []byte {
	// Writing to a buffer cannot fail, and a zip can hold any path that is within the limits.
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.Path, Method: zip.Deflate, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}
		if absolute.MatchString(f.Path) { // a folder with a colon in its name
			header.Name = "./" + f.Path
		}
		to, _ := w.CreateHeader(header)
		to.Write(f.Data)
	}
	w.Close()
	return archive.Bytes()
}

// MaxSent is the size of the largest zip that [Receive] takes. It leaves room for the
// archive's own headers, so that any submission within the limits can be sent.
func MaxSent(limits classfile.Uploads) int64 {
	return limits.Size + limits.Size/1000 + int64(limits.Files)*(256+8*maxPath)
}

// unpack reports whether a file is an archive, and if so makes a submission of it or refuses it.
func unpack(name string, r io.ReaderAt, size, most int64, limits classfile.Uploads) (files Files, archive bool, err error) {
	head := make([]byte, 8)
	r.ReadAt(head, 0)
	starts := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	switch ext := extension(name); {
	case slices.Contains([]string{".jar", ".docx", ".xlsx", ".pptx", ".odt"}, ext): // zips only inside
		return nil, false, nil
	case starts("PK\x03\x04"):
	case slices.Contains([]string{".tar", ".gz", ".tgz", ".bz2", ".xz", ".zst", ".rar", ".7z"}, ext),
		slices.ContainsFunc([]string{"\x1f\x8b", "Rar!\x1a", "7z\xbc\xaf"}, starts):
		return nil, true, input.Errorf("%s is a kind of archive that agon does not open; hand in the folder itself, or make a .zip of it", input.Quote(name))
	case ext != ".zip":
		return nil, false, nil
	}
	if size > most {
		return nil, true, tooLarge("%s is past the limit of %s; zip only what the agent needs, or hand in its folder with agon submit, which leaves out what tools have put there",
			input.Quote(name), showSize(limits.Size))
	}
	entries, err := listZip(name, r, size)
	if err == nil {
		entries, err = cleanEntries(entries)
	}
	if err == nil {
		files, err = pack(entries, limits)
	}
	return files, true, err
}

func listZip(name string, r io.ReaderAt, size int64) ([]entry, error) {
	damaged := input.Errorf("%s is not a whole zip; zip the folder again", input.Quote(name))
	z, err := zip.NewReader(r, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, damaged
	}
	entries, left := make([]entry, len(z.File)), uint64(size)
	for i, f := range z.File {
		// Entries that share their bytes could make a small zip take long to read.
		if f.CompressedSize64 > left {
			return nil, damaged
		}
		left -= f.CompressedSize64
		entries[i] = entry{name: nameOf(f), kind: f.Mode().Type(), open: func() (io.ReadCloser, error) {
			const encrypted = 1
			if f.Flags&encrypted != 0 {
				return nil, input.Errorf("%s is encrypted; zip the folder again without a password", input.Quote(f.Name))
			}
			r, err := f.Open()
			if errors.Is(err, zip.ErrAlgorithm) {
				return nil, input.Errorf("%s is compressed in an unusual way; zip the folder again with the usual method, Deflate", input.Quote(f.Name))
			}
			return r, err
		}}
	}
	return entries, nil
}

// nameOf prefers Info-ZIP's Unicode Path field, which tools add to a name in a local code page.
func nameOf(f *zip.File) string {
	const unicodePath = 0x7075
	le := binary.LittleEndian
	for extra := f.Extra; len(extra) >= 4; {
		tag, field := le.Uint16(extra), extra[4:min(len(extra), 4+int(le.Uint16(extra[2:])))]
		if tag == unicodePath && len(field) > 5 && field[0] == 1 && le.Uint32(field[1:]) == crc32.ChecksumIEEE([]byte(f.Name)) {
			return string(field[5:])
		}
		extra = extra[4+len(field):]
	}
	return f.Name
}
