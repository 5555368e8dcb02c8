package player

import "github.com/agon/agon/gather"

// Sweeper looks over the whole board in lanes three cells wide, and shakes hands
// as [Handshake] does with those whom it finds. Each lane is one lap along the
// longer side, whose last three steps slant across to the next lane.
//
// Sweepers all go the same way, so a team of nothing else seldom finishes.
func Sweeper() gather.Strategy {
	return gather.StrategyFunc(func(b gather.Board) gather.Player { return &sweeper{newHandshake(b), newLanes(b)} })
}

// A sweeper is one player of [Sweeper].
type sweeper struct {
	handshake
	lanes
}

func (p *sweeper) Move(v *gather.View) gather.Move {
	if m, ok := p.offer(v); ok {
		return m
	}
	return p.advance()
}

const laneWidth = 3

// lanes is a walk that brings every cell into view.
type lanes struct {
	lap   int // the length of a lane
	along gather.Move
	steps int // taken in this lane
}

func newLanes(b gather.Board) lanes {
	if b.W > b.L {
		return lanes{lap: b.W, along: gather.South}
	}
	return lanes{lap: b.L, along: gather.East}
}

func (l *lanes) advance() gather.Move {
	left := l.lap - l.steps
	l.steps = (l.steps + 1) % l.lap
	if left <= laneWidth {
		return gather.SouthEast
	}
	return l.along
}
