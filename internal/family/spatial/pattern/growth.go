package pattern

import "strings"

// Growth is how many cells each side of a pattern's rectangle moved outward in
// the second half of its run. A side that moved inward has a negative number.
type Growth struct {
	Left, Right, Up, Down int
	Steps                 int
}

func edgesOf(f Pattern) Growth {
	return Growth{Left: -f.X, Right: f.X + f.Width, Up: -f.Y, Down: f.Y + f.Height}
}

func (g Growth) since(h Growth, steps int) Growth {
	return Growth{Left: g.Left - h.Left, Right: g.Right - h.Right, Up: g.Up - h.Up, Down: g.Down - h.Down, Steps: steps}
}

// Sides names the sides that moved out at least a quarter as far as the fastest.
func (g Growth) Sides() []string {
	fastest := max(g.Left, g.Right, g.Up, g.Down)
	var sides []string
	for i, cells := range []int{g.Up, g.Down, g.Left, g.Right} {
		if cells > 0 && 4*cells >= fastest {
			sides = append(sides, []string{"up", "down", "left", "right"}[i])
		}
	}
	return sides
}

// Direction puts Sides in words, as in "toward the lower right".
func (g Growth) Direction() string {
	sides := g.Sides()
	last := len(sides) - 1
	switch {
	case last <= 0:
		return strings.Join(sides, "")
	case last == 3:
		return "in all directions"
	case last == 1 && sides[1] != "down" && sides[0] != "left":
		return "toward the " + map[string]string{"up": "upper ", "down": "lower "}[sides[0]] + sides[1]
	}
	return strings.Join(sides[:last], ", ") + " and " + sides[last]
}
