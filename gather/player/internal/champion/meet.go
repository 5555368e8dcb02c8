package champion

import "github.com/agon/agon/gather"

const (
	chaseTries   = 30 // turns to spend on one player
	tellTries    = 4  // if it has nothing new to tell
	pause        = 20 // turns to ignore a player for, once met or given up on
	maxDoublings = 20
)

// A chase meets players in view, whether or not they want to be met. It opens
// with the handshake, in which the lower id stays. Then it steps onto the other's
// cell again and again, which keeps the other in view.
type chase []chaseRecord // by id

func newChase(b gather.Board) chase { return make(chase, 1+b.N) }

// A manner says whether a lower id always opens by staying. A random walker may
// not shake hands, and would step out of view, so a wary player looks at its trail first.
type manner bool

const polite, wary manner = false, true

// A chaseRecord holds the attempts to catch one other player.
type chaseRecord struct {
	tries, lastTry int
	swaps          int // in a row
	pausedUntil    int
	// The pause doubles with each meeting, or a player in a crowd would keep
	// going back to its neighbours.
	doublings int
}

// meet returns a move towards meeting someone, if anyone in view is worth it.
// It takes the lowest id among those with news, or else among those it can tell.
func (c chase) meet(s *sight, m manner) (gather.Move, bool) {
	target, there := 0, gather.Stay
	for id, place := range s.Others() {
		q := &c[id]
		switch news := s.news.has(place); {
		case s.turn < q.pausedUntil:
		case place == gather.Stay:
			q.tries, q.pausedUntil = 0, s.turn+pause<<q.doublings
			q.doublings = min(q.doublings+1, maxDoublings)
		case !news && s.marks[place] == s.units:
			// Its cell bears all that it holds, so they know the same.
		case target == 0, news && !s.news.has(there), news == s.news.has(there) && id < target:
			target, there = id, place
		}
	}
	if target == 0 {
		return gather.Stay, false
	}
	if c[target].waits(s, m, target, there) {
		return gather.Stay, true
	}
	return there, true
}

// waits counts one more try, and reports whether to let the other come.
func (q *chaseRecord) waits(s *sight, m manner, id int, there gather.Move) bool {
	if q.lastTry != s.turn-1 {
		q.tries = 0
	}
	q.tries, q.lastTry = q.tries+1, s.turn
	if q.tries >= chaseTries || q.tries >= tellTries && !s.news.has(there) {
		q.pausedUntil = s.turn + 1 + pause
	}
	lower := s.ID() < id
	if q.tries == 1 || there != reverse(s.last) {
		q.swaps = 0
		return q.tries == 1 && lower && (m == polite || !s.bearing(id).bent())
	}
	// They have swapped cells, so the other is chasing too.
	q.swaps++
	return q.tries == 2 && lower || q.swaps >= 2 && s.Random().IntN(2) == 0
}
