package equilibrium

import (
	"context"

	"github.com/agon/agon/equilibrium/internal/polyhedron"
	"github.com/agon/agon/game"
)

// Degenerate reports whether some strategy has more pure best replies than it
// uses actions. With types, it counts those beyond one for each type that can
// occur. Only a degenerate game can have infinitely many equilibria.
//
// The time taken grows exponentially with the size of the game. It fails as [All] does.
func Degenerate(ctx context.Context, g *game.Game) (bool, error) {
	f, err := newAgentForm(ctx, g)
	if err != nil {
		return false, err
	}
	if err := f.checkSize(); err != nil {
		return false, err
	}
	search, stop := context.WithCancel(ctx)
	defer stop()
	found := false
	for role := range game.Role(2) {
		mixer, replier := &f.seats[role], &f.seats[role.Other()]
		err = polyhedron.Search(search, newResponse(mixer, replier).vertex(), func(d *polyhedron.Dictionary) error {
			for v := range mixer.moves() + replier.moves() {
				if d.Row(v) > 0 && !d.Positive(v) {
					found = true
					stop()
				}
			}
			return search.Err()
		})
		if found {
			return true, nil
		}
		if err != nil {
			return false, err
		}
	}
	return false, nil
}
