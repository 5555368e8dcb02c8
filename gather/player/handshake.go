package player

import "github.com/agon/agon/gather"

// Handshake walks at random until it sees a player that it has not met lately.
// Then the lower id of the two stays, and the higher steps onto its cell.
func Handshake() gather.Strategy {
	return gather.StrategyFunc(func(b gather.Board) gather.Player { return newHandshake(b) })
}

const (
	// pause is how many turns to ignore a player for, once met or given up on.
	pause = 20
	// handshakeTries is how many turns to spend on one that does not respond.
	handshakeTries = 3
)

// A handshake is one player of [Handshake]: its memory of whom it has met and tried to meet, by id.
type handshake []handshakeRecord

// A handshakeRecord holds the attempts to meet one other player.
type handshakeRecord struct{ tries, pausedUntil int }

func newHandshake(b gather.Board) handshake { return make(handshake, 1+b.N) }

func (h handshake) Move(v *gather.View) gather.Move {
	if m, ok := h.offer(v); ok {
		return m
	}
	return randomMove(v)
}

// offer returns the player's half of a handshake, if there is anyone to meet.
func (h handshake) offer(v *gather.View) (gather.Move, bool) {
	turn := v.Turn()
	partner, there := 0, gather.Stay
	for id, place := range v.Others() {
		other := &h[id]
		switch {
		case place == gather.Stay:
			other.tries, other.pausedUntil = 0, turn+pause
		case turn >= other.pausedUntil && (partner == 0 || id < partner):
			partner, there = id, place
		}
	}
	if partner == 0 {
		return gather.Stay, false
	}
	other := &h[partner]
	other.tries++
	if other.tries == handshakeTries {
		other.tries, other.pausedUntil = 0, turn+1+pause
	}
	if partner > v.ID() {
		return gather.Stay, true
	}
	return there, true
}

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
