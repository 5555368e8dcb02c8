// Package latticepage serves the lab's Lattice page.
package latticepage

import (
	"context"
	"net/http"

	"github.com/coder/websocket"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/web/guard"
	"github.com/agon/agon/internal/web/lab"
)

// maxStampSide keeps whole lattices out of the menu of stamps.
const maxStampSide = 64

// New returns the page.
func New(l *lab.Lab) lab.Page {
	return lab.Page{
		Name: "lattice", Title: "Lattice",
		Summary: "Cells imitate their most successful neighbour. Does cooperation survive?",
		Routes: map[string]http.Handler{
			"GET /api/lattice/menus": guard.API(func(*http.Request) (any, error) { return menusOf(&l.Library.Catalog), nil }),
			"GET /api/lattice/live": l.Socket(func(ctx context.Context, conn *websocket.Conn) error {
				return converse(ctx, conn, &session{lab: l})
			}),
		},
	}
}

type menus struct {
	// Games are those that neighbours can play.
	Games  []string `json:"games"`
	Stamps []stamp  `json:"stamps"`
}

type stamp struct {
	Name string  `json:"name"`
	Rows [][]int `json:"rows"`
}

func menusOf(c *catalog.Catalog) menus {
	m := menus{[]string{}, []stamp{}}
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
