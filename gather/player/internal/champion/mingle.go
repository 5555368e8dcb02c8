package champion

import "github.com/agon/agon/gather"

// mingle is the plan for crowds, where news spreads faster from hand to hand than
// by way of a leader. Each player keeps to a diagonal, and shakes hands as it goes.
type mingle struct {
	board gather.Board
	// period is the turns from one handshake to the next. In a very dense crowd
	// those who stop for everyone carry the news nowhere.
	period int
}

func (p mingle) join() part { return &minglePart{p, newChase(p.board)} }

// A minglePart is one player's part in [mingle].
type minglePart struct {
	mingle
	chase chase
}

func (p *minglePart) move(s *sight) (gather.Move, bool) {
	if deadline := 3 * max(p.board.L, p.board.W) / 2; s.turn > deadline {
		return gather.Stay, false
	}
	if (s.turn-1)%p.period == 0 {
		if m, ok := p.chase.meet(s, polite); ok {
			return m, true
		}
	}
	return diagonalFor(s.ID()), true
}

// diagonalFor deals the four diagonals to the ids, so that a team sets out all ways.
func diagonalFor(id int) gather.Move { return gather.NorthEast + 2*gather.Move(id%4) }
