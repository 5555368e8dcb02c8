package input

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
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
func FileError(path, verb string, err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	}
	return Place{Source: path}.Errorf("cannot %s this file: %v", verb, err)
}

// TooLarge reports a file past its limit, which is a whole number of MiB.
func TooLarge(source string, limit int) error {
	return Place{Source: source}.Errorf("the file is past the limit of %d MiB for its kind", limit>>20)
}

// Text returns a text file as UTF-8 with "\n" line ends, however it was saved:
// with a byte-order mark, as UTF-16, UTF-32 or Windows-1252, or with the
// no-break and zero-width spaces that come with text pasted from a page.
func Text(source string, data []byte) (string, error) {
	text, err := Decode(source, data)
	for _, swap := range [][2]string{
		{"\r\r\n", "\n"}, {"\r\n", "\n"}, {"\r", "\n"}, {"\ufeff", ""}, {"\u200b", ""}, {"\u00a0", " "},
	} {
		text = strings.ReplaceAll(text, swap[0], swap[1])
	}
	return text, err
}

// Decode is [Text] for source code, whose every character may matter: it changes only the encoding.
func Decode(source string, data []byte) (string, error) {
	if enc := encodingOf(data); enc != nil {
		var err error
		if data, err = enc.NewDecoder().Bytes(data); err != nil {
			return "", Place{Source: source}.Errorf("cannot decode the text (%v); save it as UTF-8", err)
		}
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return "", Place{Source: source}.Errorf("this is not a text file; save it as plain text")
	}
	return strings.TrimPrefix(strings.TrimSuffix(string(data), "\x1a"), "\ufeff"), nil // 1a is the end-of-file mark of DOS
}

// encodingOf returns nil for UTF-8. UTF-16 without a mark shows by the zero
// half of its first character.
func encodingOf(data []byte) encoding.Encoding {
	starts := func(prefix string) bool { return bytes.HasPrefix(data, []byte(prefix)) }
	pairs := len(data) >= 2 && len(data)%2 == 0
	switch {
	case starts("\xff\xfe\x00\x00"), starts("\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.LittleEndian, utf32.ExpectBOM)
	case starts("\xff\xfe"), pairs && data[0] != 0 && data[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case starts("\xfe\xff"), pairs && data[0] == 0 && data[1] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case !utf8.Valid(data):
		return charmap.Windows1252
	}
	return nil
}
