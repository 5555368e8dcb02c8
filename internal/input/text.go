package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// ReadFile returns a file's bytes, and refuses one of more than limit bytes
// without reading it.
func ReadFile(path string, limit int) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, FileError(path, "read", err)
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && info.Size() > int64(limit) {
		return nil, TooLarge(path, limit)
	}
	// A pipe or device has no size to ask for.
	data, err := io.ReadAll(io.LimitReader(f, int64(limit)+1))
	if err != nil {
		return nil, FileError(path, "read", err)
	}
	if len(data) > limit {
		return nil, TooLarge(path, limit)
	}
	return data, nil
}

// FileError reports that a file which the user named cannot be used.
// That is bad input, unless the machine has run out of descriptors or memory.
func FileError(path, verb string, err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	}
	if errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) || errors.Is(err, syscall.ENOMEM) {
		return fmt.Errorf("cannot %s %s: %w", verb, path, err)
	}
	return Place{Source: path}.Errorf("cannot %s this file: %v", verb, err)
}

// TooLarge reports a file past its limit, which is a whole number of MiB.
func TooLarge(source string, limit int) error {
	return Place{Source: source}.Errorf("the file is past the limit of %d MiB for its kind", limit>>20)
}

// Text is [Decode] with "\n" line ends, and without the no-break and zero-width
// spaces that come with text pasted from a page.
func Text(source string, data []byte) (string, error) {
	text, err := Decode(source, data)
	for _, swap := range [][2]string{
		{"\r\r\n", "\n"}, {"\r\n", "\n"}, {"\r", "\n"}, {"\ufeff", ""}, {"\u200b", ""}, {"\u00a0", " "},
	} {
		text = strings.ReplaceAll(text, swap[0], swap[1])
	}
	return text, err
}

// Decode returns a text file as UTF-8. A byte-order mark means UTF-16. In any other
// file, UTF-8 stays as it is and each byte that is no part of it is Windows-1252,
// so a stray byte changes nothing around it.
func Decode(source string, data []byte) (string, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if !utf8.Valid(data) {
		invalid := runes.Predicate(func(r rune) bool { return r == utf8.RuneError })
		decoder := unicode.BOMOverride(runes.If(invalid, charmap.Windows1252.NewDecoder(), nil))
		data, _, _ = transform.Bytes(decoder, data) // these decoders take any bytes
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return "", Place{Source: source}.Errorf("this is not a text file that agon can read; save it as plain text in UTF-8")
	}
	return strings.TrimSuffix(string(data), "\x1a"), nil // 1a is the end-of-file mark of DOS
}

// Migrate returns a stored text file in a form that [Decode] reads. A database from the
// first release may hold UTF-32, or UTF-16 with no mark, which nobody can save again.
func Migrate(stored []byte) []byte {
	var old encoding.Encoding
	switch {
	case bytes.HasPrefix(stored, []byte("\xff\xfe\x00\x00")), bytes.HasPrefix(stored, []byte("\x00\x00\xfe\xff")):
		old = utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case bytes.IndexByte(stored, 0) == 0:
		old = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case bytes.IndexByte(stored, 0) == 1:
		old = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	default:
		return stored
	}
	text, _ := old.NewDecoder().Bytes(stored) // these decoders take any bytes
	return text
}
