package chart

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/opentype"

	"github.com/agon/agon/internal/input"
)

// A Font is a parsed font file, with a face for each size that has been used. One goroutine may use it at a time.
type Font struct {
	*opentype.Font
	faces map[float64]font.Face
}

const maxFontBytes = 256 << 20

// DefaultFont returns the font of every chart and picture. It has Latin, Greek and Cyrillic.
func DefaultFont() *Font { return must(parseFont(gomedium.TTF)) }

// must is for steps that cannot fail on the default font, or on one that has been parsed.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// LoadFont reads a TrueType or OpenType file, or the first font of a collection.
func LoadFont(path string) (*Font, error) {
	data, err := input.ReadFile(path, maxFontBytes)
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

// Face returns the font at a size in pixels.
func (f *Font) Face(size float64) font.Face {
	if f.faces[size] == nil {
		f.faces[size] = must(opentype.NewFace(f.Font, &opentype.FaceOptions{Size: size, DPI: 72}))
	}
	return f.faces[size]
}

// Width returns the width of some text at a size. Both are in pixels.
func (f *Font) Width(text string, size float64) float64 {
	return float64(float64(font.MeasureString(f.Face(size), text)) / 64)
}

// Lacks reports whether the font has no glyph for a character.
func (f *Font) Lacks(c rune) bool {
	glyph, _ := f.GlyphIndex(nil, c)
	return glyph == 0
}

// UseFont gives PNG and PDF a font for the characters that the default font lacks. It may be nil.
func (f *Figure) UseFont(fallback *Font) { f.fallback = fallback }

// needsNoShaping reports whether a character is written from left to right, and looks the same beside any other.
func needsNoShaping(c rune) bool {
	return !unicode.IsMark(c) && (uniseg.StringWidth(string(c)) > 1 ||
		unicode.In(c, unicode.Common, unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Armenian, unicode.Georgian, unicode.Ethiopic))
}

func (f *Figure) cannotDraw(c rune) bool {
	return f.typeface.Lacks(c) && (f.fallback == nil || !needsNoShaping(c) || f.fallback.Lacks(c))
}

// LacksGlyphs reports whether PNG and PDF must write some characters as their code points.
func (f *Figure) LacksGlyphs() bool {
	return slices.ContainsFunc(f.marks, func(m mark) bool {
		l, ok := m.(label)
		return ok && strings.ContainsFunc(l.text, f.cannotDraw)
	})
}

// drawableText replaces each character that cannot be drawn by its code point, within the label's width.
// Empty boxes would make all such names look alike.
func (f *Figure) drawableText(l label) string {
	if !strings.ContainsFunc(l.text, f.cannotDraw) {
		return l.text
	}
	var b strings.Builder
	for _, c := range l.text {
		if f.cannotDraw(c) {
			fmt.Fprintf(&b, "[%04X]", c)
		} else {
			b.WriteRune(c)
		}
	}
	return f.fit(b.String(), l.size, f.textWidth(l.text, l.size))
}

// A textRun is a part of a label: text in the default font, or one character in the fallback font.
type textRun struct {
	text string
	font *Font
	// offset is the distance along the baseline from the label's position.
	offset float64
}

// runs splits a label where its font changes.
func (f *Figure) runs(l label) (runs []textRun) {
	text, width := f.drawableText(l), 0.0
	for text != "" {
		run := textRun{text, f.typeface, width}
		if lacking := strings.IndexFunc(text, f.typeface.Lacks); lacking > 0 {
			run.text = text[:lacking]
		} else if lacking == 0 {
			_, size := utf8.DecodeRuneInString(text)
			run = textRun{text[:size], f.fallback, width}
		}
		runs = append(runs, run)
		width += run.font.Width(run.text, l.size)
		text = text[len(run.text):]
	}
	for i := range runs {
		runs[i].offset -= float64(width * float64(l.anchor))
	}
	return runs
}
