package chart

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"

	"github.com/agon/agon/internal/input"
)

// A Font has characters for PNG and PDF, whose own font has only Latin, Greek and Cyrillic. One goroutine may use it.
type Font struct {
	*opentype.Font
	faces map[float64]font.Face // by size
}

const largestFont = 256 << 20

// LoadFont reads a TrueType or OpenType file, or the first font of a collection.
func LoadFont(path string) (*Font, error) {
	data, err := input.ReadFile(path, largestFont)
	if err != nil {
		return nil, err
	}
	f, err := parseFont(data)
	if err != nil {
		return nil, input.Place{Source: path}.Errorf("this cannot be read as a font (%v); name a .ttf, .otf or .ttc file", err)
	}
	return f, nil
}

func parseFont(data []byte) (*Font, error) {
	collection, err := opentype.ParseCollection(data)
	if err != nil {
		return nil, err
	}
	first, err := collection.Font(0)
	return &Font{first, map[float64]font.Face{}}, err
}

func (f *Font) face(size float64) font.Face {
	if f.faces[size] == nil {
		f.faces[size] = must(opentype.NewFace(f.Font, &opentype.FaceOptions{Size: size, DPI: 72}))
	}
	return f.faces[size]
}

func (f *Font) lacks(c rune) bool {
	glyph, _ := f.GlyphIndex(nil, c)
	return glyph == 0
}

func (f *Font) width(text string, size float64) float64 {
	return float64(float64(font.MeasureString(f.face(size), text)) / 64)
}

// UseFont takes from a font the characters that the figure's own lacks. It may be nil.
func (f *Figure) UseFont(spare *Font) { f.spare = spare }

// standsAlone reports whether a character can be set from left to right, with no shaping.
func standsAlone(c rune) bool {
	return !unicode.IsMark(c) && (uniseg.StringWidth(string(c)) > 1 ||
		unicode.In(c, unicode.Common, unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Armenian, unicode.Georgian, unicode.Ethiopic))
}

func (f *Figure) cannotSet(c rune) bool {
	return f.typeface.lacks(c) && (f.spare == nil || !standsAlone(c) || f.spare.lacks(c))
}

// Spells reports whether PNG and PDF must give some characters by number.
func (f *Figure) Spells() bool {
	return slices.ContainsFunc(f.marks, func(m mark) bool {
		l, ok := m.(label)
		return ok && strings.ContainsFunc(l.text, f.cannotSet)
	})
}

// spelt writes the characters that cannot be set by number, in the room that the label has.
// Empty boxes would make all such names look alike.
func (f *Figure) spelt(l label) string {
	if !strings.ContainsFunc(l.text, f.cannotSet) {
		return l.text
	}
	var b strings.Builder
	for _, c := range l.text {
		if f.cannotSet(c) {
			fmt.Fprintf(&b, "[%04X]", c)
		} else {
			b.WriteRune(c)
		}
	}
	return f.fit(b.String(), l.size, f.textWidth(l.text, l.size))
}

// A run is text in the figure's own font, or one character in the spare.
type run struct {
	text   string
	spare  bool
	offset float64
}

// runs takes text that can be set.
func (f *Figure) runs(text string, size float64) (runs []run, width float64) {
	for text != "" {
		end, typeface := strings.IndexFunc(text, f.typeface.lacks), f.typeface
		if end < 0 {
			end = len(text)
		} else if end == 0 {
			_, end = utf8.DecodeRuneInString(text)
			typeface = f.spare
		}
		runs = append(runs, run{text[:end], typeface == f.spare, width})
		text, width = text[end:], width+typeface.width(text[:end], size)
	}
	return runs, width
}
