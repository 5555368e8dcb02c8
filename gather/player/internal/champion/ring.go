package champion

import "github.com/agon/agon/gather"

// isRing reports whether a board is so narrow that a view spans it.
func isRing(b gather.Board) bool { return min(b.L, b.W) <= 3 }

// A ring is the hunt on such a board, where nobody can be passed unseen. Odd ids
// go one way and even ids the other, so news travels both ways at full speed,
// and a team of champions is done in half a lap. After that, a player who finds
// itself on someone's heels turns round to meet them.
type ring struct {
	heading   gather.Move
	followed  gather.Set // lacking units that have stayed in view
	run       int        // for so many turns
	committed int        // to the heading, until this turn
	turned    bool
}

func (r *ring) move(s *sight) gather.Move {
	b := s.Board()
	lap := max(b.L, b.W)
	if r.heading == gather.Stay {
		r.heading, r.committed = gather.East, lap/2
		if b.L < b.W {
			r.heading = gather.South
		}
		if s.ID()%2 == 0 {
			r.heading = reverse(r.heading)
		}
	}
	r.followed = r.followed.Intersect(s.lacking)
	if r.followed.Empty() {
		r.followed, r.run = s.lacking, 0
	}
	r.run++
	// A random walker's trail grows only as the root of the time.
	if s.turn > r.committed && r.run*r.run > 3*min(s.turn, lap) {
		// If turning has failed before, the other may be turning too.
		if !r.turned || s.Random().IntN(2) == 0 {
			r.heading = reverse(r.heading)
		}
		r.turned, r.committed = true, s.turn+lap/2+1
	}
	return r.heading
}
