package picture

import "image/color"

// Colors returns the colours of cells: one for each strategy of the legend, or
// else four, by twice the strategy before a step plus the strategy after.
func (s Style) Colors() color.Palette {
	if s.Legend != nil {
		return s.Palette.distinct(len(s.Legend))
	}
	return s.Palette.colors()
}
