package picture

import (
	"bytes"
	"image"
	"image/color"
	"slices"
)

// A Swatch is a colour with its meaning.
type Swatch struct {
	color.Color
	Meaning string
}

// Key explains a picture of cooperators and defectors. It returns nil for any other, which has its own legend.
func Key(file []byte) []Swatch {
	config, _, _ := image.DecodeConfig(bytes.NewReader(file))
	found, _ := config.ColorModel.(color.Palette)
	for _, p := range []Palette{Classic, ColorBlind} {
		if c := p.colors(); len(found) >= len(c) && slices.Equal(found[:len(c)], c) {
			return []Swatch{{c[0], "cooperator"}, {c[3], "defector"}, {c[2], "new cooperator"}, {c[1], "new defector"}}
		}
	}
	return nil
}
