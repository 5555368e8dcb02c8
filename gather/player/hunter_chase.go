package player

import "github.com/agon/agon/gather"

// How many turns a hunter spends on one player before it gives up.
const (
	chaseTries      = 30
	knownChaseTries = 4 // if it holds that player's own unit already
)

// maxDoublings keeps a pause from overflowing.
const maxDoublings = 20

// A chase is how a hunter meets players that may not want to be met. It opens
// with a handshake, and then steps onto the other's cell again and again, which
// keeps the other in view.
type chase struct {
	others []chaseRecord // by id
}

// A chaseRecord holds the attempts to catch one other player.
type chaseRecord struct {
	tries, lastTry int
	pausedUntil    int
	// The pause doubles each time, or a hunter in a crowd would keep going
	// back to its neighbours.
	doublings int
}

func newChase(b gather.Board) chase { return chase{make([]chaseRecord, 1+b.N)} }

// meet returns a move towards meeting someone, if anyone in view is worth it.
func (c *chase) meet(v *gather.View) (gather.Move, bool) {
	turn := v.Turn()
	target, there := 0, gather.Stay
	for id, place := range v.Others() {
		q := &c.others[id]
		switch {
		case turn < q.pausedUntil:
		case place == gather.Stay:
			q.tries, q.pausedUntil = 0, turn+pause<<q.doublings
			q.doublings = min(q.doublings+1, maxDoublings)
		case target != 0 && id >= target:
		case v.Marks(place) == v.Units():
			// Its cell bears all that it holds, so it has nothing to tell.
		default:
			target, there = id, place
		}
	}
	if target == 0 {
		return gather.Stay, false
	}
	return c.others[target].pursue(v, target, there), true
}

func (q *chaseRecord) pursue(v *gather.View, id int, there gather.Move) gather.Move {
	turn := v.Turn()
	if q.lastTry != turn-1 {
		q.tries = 0
	}
	q.tries, q.lastTry = q.tries+1, turn
	if q.tries >= chaseTries || q.tries >= knownChaseTries && v.Units().Has(id) {
		q.pausedUntil = turn + 1 + pause
	}
	// Two that chase each other would swap cells for ever unless one stayed.
	if q.tries == 1 && v.ID() < id || q.tries >= 3 && v.Random().IntN(5) == 0 {
		return gather.Stay
	}
	return there
}
