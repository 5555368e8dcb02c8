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

// textWidth errs on the wide side for characters that a browser must find in another font.
func (f *Figure) textWidth(text string, size float64) float64 {
	ems := 0.0
	known := strings.Map(func(c rune) rune {
		switch {
		case !f.typeface.Lacks(c):
			return c
		case unicode.In(c, unicode.Mn, unicode.Cf):
		case unicode.IsSymbol(c):
			ems += 1.3
		case uniseg.StringWidth(string(c)) > 1:
			ems += 1.05
		default:
			ems += 0.85
		}
		return -1
	}, text)
	return f.typeface.Width(known, size) + float64(ems*size)
}

// fit returns text on one line, cut to a width.
func (f *Figure) fit(text string, size, width float64) string {
	fits := func(text string) bool { return f.textWidth(text, size) <= width }
	if text = input.Line(text); fits(text) {
		return text
	}
	var letters []string
	for g := uniseg.NewGraphemes(text); g.Next(); {
		letters = append(letters, g.Str())
	}
	return CutMiddle(letters, fits)
}

// CutMiddle joins letters, leaving out the middle ones until the text fits. Names differ most at their ends.
func CutMiddle(letters []string, fits func(text string) bool) string {
	text := strings.Join(letters, "")
	for keep := min(len(letters)/2, 100); keep > 0 && !fits(text); keep-- {
		text = strings.Join(letters[:keep], "") + "…" + strings.Join(letters[len(letters)-keep:], "")
	}
	return text
}

// widest returns the width of the widest name, once all are cut to a limit.
func (f *Figure) widest(names []string, limit float64) (width float64) {
	for _, name := range names {
		if width = max(width, f.textWidth(input.Line(name), smallSize)); width >= limit {
			return limit
		}
	}
	return width
}

// paragraph writes text in at most three lines below a corner, and returns their height.
func (f *Figure) paragraph(corner vec, text string, size, width float64, hex uint32) (height float64) {
	words := strings.Fields(text)
	for line := 1; len(words) > 0; line++ {
		n := 1
		for n < len(words) && (line == 3 || f.textWidth(strings.Join(words[:n+1], " "), size) <= width) {
			n++
		}
		f.text(corner.plus(vec{0, height + float64(0.7*size)}), f.fit(strings.Join(words[:n], " "), size, width), size, hex, leftEnd)
		words = words[n:]
		height += size + 5
	}
	return height
}
