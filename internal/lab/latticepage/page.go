// Package latticepage answers the lab's Lattice page.
package latticepage

import (
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/lab"
)

// maxStampSide keeps whole lattices out of the menu of stamps.
const maxStampSide = 64

// Menus are the choices that the page offers beside its form.
type Menus struct {
	// Games are those that neighbours can play.
	Games  []string `json:"games"`
	Stamps []stamp  `json:"stamps"`
}

// A stamp is a small pattern, which a click puts on the lattice.
type stamp struct {
	Name string  `json:"name"`
	Rows [][]int `json:"rows"`
}

// MenusOf returns the menus for a library.
func MenusOf(library *lab.Library) Menus {
	c := &library.Catalog
	m := Menus{[]string{}, []stamp{}}
	for _, name := range c.Games.Names() {
		if g, err := c.Games.Get(name); err == nil && g.Symmetric() && g.NumActions(game.Row) > 1 {
			m.Games = append(m.Games, name)
		}
	}
	for _, name := range c.Patterns.Names() {
		p, err := c.Patterns.Get(name)
		if err != nil {
			continue
		}
		width, height := p.Size()
		if max(width, height) > maxStampSide {
			continue
		}
		rows := make([][]int, height)
		for i := range width * height {
			rows[i/width] = append(rows[i/width], int(p.At(i%width, i/width)))
		}
		m.Stamps = append(m.Stamps, stamp{name, rows})
	}
	return m
}
