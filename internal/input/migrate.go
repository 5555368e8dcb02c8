package input

import (
	"bytes"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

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
