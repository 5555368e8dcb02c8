package player

import (
	"context"

	"github.com/agon/agon/gather"
)

// A protocol is a strategy that needs the whole team to follow it. It gives a
// player, and the turn by which such a team has finished. If the game lasts
// longer then someone is a stranger, and the player becomes a [Hunter].
type protocol func(gather.Board) (p gather.Player, deadline int)

func (start protocol) Prepare(ctx context.Context, b gather.Board) (func() gather.Player, error) {
	fresh, err := Hunter().Prepare(ctx, b)
	if err != nil {
		return nil, err
	}
	return func() gather.Player {
		p, deadline := start(b)
		h := fresh().(*hunter)
		return gather.PlayerFunc(func(v *gather.View) gather.Move {
			if v.Turn() > deadline {
				return h.Move(v)
			}
			// The hunter need not search again where the protocol has been.
			h.chart.look(v.Turn())
			m := p.Move(v)
			h.chart.move(m)
			return m
		})
	}, nil
}
