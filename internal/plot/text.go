package plot

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"

	"github.com/agon/agon/internal/input"
)

func (f *Figure) face(size float64) font.Face {
	if f.faces[size] == nil {
		f.faces[size] = must(opentype.NewFace(f.typeface, &opentype.FaceOptions{Size: size, DPI: 72}))
	}
	return f.faces[size]
}

// lacks reports whether the font has no glyph for a character.
func (f *Figure) lacks(c rune) bool {
	if c < unicode.MaxASCII {
		return false
	}
	glyph, _ := f.typeface.GlyphIndex(nil, c)
	return glyph == 0
}

// textWidth errs on the wide side for characters that a browser must find in another font.
func (f *Figure) textWidth(text string, size float64) float64 {
	ems := 0.0
	known := strings.Map(func(c rune) rune {
		switch {
		case !f.lacks(c):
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
	return float64(float64(font.MeasureString(f.face(size), known))/64) + float64(ems*size)
}

// fit cuts the middle out of text that is too wide, since names differ most at their ends.
func (f *Figure) fit(text string, size, width float64) string {
	if text = input.Line(text); f.textWidth(text, size) <= width {
		return text
	}
	var letters []string
	for g := uniseg.NewGraphemes(text); g.Next(); {
		letters = append(letters, g.Str())
	}
	for keep := min(len(letters)/2, 100); keep > 0 && f.textWidth(text, size) > width; keep-- {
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

// paragraph sets text in at most three lines below a corner, and returns their height.
func (f *Figure) paragraph(corner vec, text string, size, width float64, ink uint32) (height float64) {
	words := strings.Fields(text)
	for line := 1; len(words) > 0; line++ {
		n := 1
		for n < len(words) && (line == 3 || f.textWidth(strings.Join(words[:n+1], " "), size) <= width) {
			n++
		}
		f.text(corner.plus(vec{0, height + float64(0.7*size)}), f.fit(strings.Join(words[:n], " "), size, width), size, ink, leftEnd)
		words, height = words[n:], height+size+5
	}
	return height
}

// Spells reports whether PNG and PDF must give some characters by number. Their font has Latin, Greek and Cyrillic.
func (f *Figure) Spells() bool {
	return slices.ContainsFunc(f.marks, func(m mark) bool {
		l, ok := m.(label)
		return ok && strings.ContainsFunc(l.text, f.lacks)
	})
}

// spelt writes the characters that the font lacks by number, in the room that the label has.
// Empty boxes would make all such names look alike.
func (f *Figure) spelt(l label) string {
	if !strings.ContainsFunc(l.text, f.lacks) {
		return l.text
	}
	var b strings.Builder
	for _, c := range l.text {
		if f.lacks(c) {
			fmt.Fprintf(&b, "[%04X]", c)
		} else {
			b.WriteRune(c)
		}
	}
	return f.fit(b.String(), l.size, f.textWidth(l.text, l.size))
}
