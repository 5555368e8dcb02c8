package chart

import (
	"strings"
	"unicode"

	"github.com/rivo/uniseg"

	"github.com/agon/agon/internal/input"
)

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
