package player

import "github.com/agon/agon/gather"

// Handshake walks at random until it sees a player that it has not met lately.
// Then the lower id of the two stays, and the higher steps onto its cell.
func Handshake() gather.Strategy {
	return gather.StrategyFunc(func(b gather.Board) gather.Player { return &handshaker{newHandshake(b)} })
}

// A handshaker is one player of [Handshake].
type handshaker struct{ handshake }

func (p *handshaker) Move(v *gather.View) gather.Move {
	if m, ok := p.offer(v); ok {
		return m
	}
	return randomMove(v)
}

const (
	// pause is how many turns to ignore a player for, once met or given up on.
	pause = 20
	// handshakeTries is how many turns to spend on one that does not respond.
	handshakeTries = 3
)

// A handshake is one player's memory of whom it has met, and tried to meet.
type handshake struct {
	others []handshakeRecord // by id
}

// A handshakeRecord holds the attempts to meet one other player.
type handshakeRecord struct{ tries, pausedUntil int }

func newHandshake(b gather.Board) handshake {
	return handshake{make([]handshakeRecord, 1+b.N)}
}

// offer returns the player's half of a handshake, if there is anyone to meet.
func (h *handshake) offer(v *gather.View) (gather.Move, bool) {
	turn := v.Turn()
	partner, there := 0, gather.Stay
	for id, place := range v.Others() {
		other := &h.others[id]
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
	other := &h.others[partner]
	other.tries++
	if other.tries == handshakeTries {
		other.tries, other.pausedUntil = 0, turn+1+pause
	}
	if partner > v.ID() {
		return gather.Stay, true
	}
	return there, true
}
