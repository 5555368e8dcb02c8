package player

import "github.com/agon/agon/gather"

// Sweeper looks over the whole board in lanes three cells wide, and shakes hands
// as [Handshake] does with those whom it finds. Each lane is one lap along the
// longer side, whose last three steps slant across to the next lane.
//
// Sweepers all go the same way, so a team of nothing else seldom finishes.
func Sweeper() gather.Strategy {
	return gather.StrategyFunc(func(b gather.Board) gather.Player {
		p := &sweeper{handshake: newHandshake(b), lap: b.L, along: gather.East}
		if b.W > b.L {
			p.lap, p.along = b.W, gather.South
		}
		return p
	})
}

const laneWidth = 3

type sweeper struct {
	handshake
	lap   int // the length of a lane
	along gather.Move
	steps int // taken in this lane
}

func (p *sweeper) Move(v *gather.View) gather.Move {
	if m, ok := p.offer(v); ok {
		return m
	}
	left := p.lap - p.steps
	p.steps = (p.steps + 1) % p.lap
	if left <= laneWidth {
		return gather.SouthEast
	}
	return p.along
}
