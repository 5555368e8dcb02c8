package picture

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"slices"

	"github.com/agon/agon/internal/input"
)

// A Palette is a set of colours for cells. It colours a cell by its strategy before and after a step.
type Palette int

const (
	// Classic is the field's own: blue stayed a cooperator, red stayed a
	// defector, green became a cooperator and yellow became a defector.
	Classic Palette = iota
	// ColorBlind has dark blue, orange, light blue and pale yellow in their
	// places. They differ in lightness too, so they survive printing in grey.
	ColorBlind
)

// Names returns the name of every palette, in order.
func (Palette) Names() []string { return []string{"classic", "colorblind"} }

func (p Palette) String() string { return p.Names()[p] }

// UnmarshalText reads a name, in any letter case.
func (p *Palette) UnmarshalText(text []byte) error {
	i := input.Find(p.Names(), string(text))
	if i < 0 {
		return input.Errorf("%s", input.Unknown("palette", string(text), p.Names()))
	}
	*p = Palette(i)
	return nil
}

// colors is indexed by twice the strategy before plus the strategy after.
func (p Palette) colors() color.Palette {
	if p == ColorBlind {
		return color.Palette{rgb(16, 48, 120), rgb(255, 244, 170), rgb(130, 195, 245), rgb(205, 90, 0)}
	}
	return color.Palette{rgb(25, 60, 215), rgb(255, 225, 30), rgb(30, 190, 60), rgb(220, 30, 30)}
}

func rgb(r, g, b uint8) color.Color { return color.RGBA{r, g, b, 255} }

// distinct returns a colour for each of n strategies. The first two are those of a cooperator and a defector.
func (p Palette) distinct(n int) color.Palette {
	four := p.colors()
	colors := color.Palette{four[0], four[3]}
	if p == ColorBlind { // much as Okabe and Ito's
		colors = append(colors, rgb(86, 180, 233), rgb(240, 228, 66), rgb(0, 158, 115), rgb(204, 121, 167), rgb(200, 200, 200), rgb(0, 0, 0))
	} else {
		colors = append(colors, four[2], four[1], rgb(150, 60, 190), rgb(70, 210, 230), rgb(255, 140, 0), rgb(255, 160, 200), rgb(120, 75, 40), rgb(150, 150, 150))
	}
	for len(colors) < n {
		colors = append(colors, farthest(colors))
	}
	return colors[:n]
}

// farthest returns the colour, of a coarse grid, that is least like any of these or the background.
func farthest(colors color.Palette) (best color.Color) {
	const levels, step = 8, 36
	taken, widest := append(color.Palette{color.White}, colors...), -1
	for i := range levels * levels * levels {
		candidate := [3]int{i / levels / levels * step, i / levels % levels * step, i % levels * step}
		gap := 1 << 30
		for _, c := range taken {
			r, g, b, _ := c.RGBA()
			dr, dg, db := int(r>>8)-candidate[0], int(g>>8)-candidate[1], int(b>>8)-candidate[2]
			gap = min(gap, 3*dr*dr+4*dg*dg+2*db*db)
		}
		if gap > widest {
			best, widest = rgb(uint8(candidate[0]), uint8(candidate[1]), uint8(candidate[2])), gap
		}
	}
	return best
}

// Colors returns the colours of cells: one for each strategy of the legend, or
// else four, by twice the strategy before a step plus the strategy after.
func (s Style) Colors() color.Palette {
	if s.Legend != nil {
		return s.Palette.distinct(len(s.Legend))
	}
	return s.Palette.colors()
}

// A Swatch is a colour, as CSS writes it, with its meaning.
type Swatch struct{ Color, Meaning string }

func css(c color.Color) string {
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}

// Key explains a picture of cooperators and defectors. It returns nil for any other, which has its own legend.
func Key(file []byte) []Swatch {
	config, _, _ := image.DecodeConfig(bytes.NewReader(file))
	found, _ := config.ColorModel.(color.Palette)
	for _, p := range []Palette{Classic, ColorBlind} {
		if c := p.colors(); len(found) >= len(c) && slices.Equal(found[:len(c)], c) {
			return []Swatch{{css(c[0]), "cooperator"}, {css(c[3]), "defector"}, {css(c[2]), "new cooperator"}, {css(c[1]), "new defector"}}
		}
	}
	return nil
}
