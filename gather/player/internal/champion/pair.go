package champion

import (
	"context"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/random"
)

// A pair is the plan for two players. Each walks a script until it sees the
// other's trail, and then tries to cut the other off. Every sequence of sights
// that can occur has been rehearsed, so any other proves a stranger.
//
// It is a tree of moments, whose roots are at the players' ids.
type pair []moment

// A moment is all that one player has seen up to a turn.
type moment struct {
	trail          places // where it now sees the other's unit
	move           gather.Move
	child, sibling int32 // or 0
}

// after returns the moment that follows another on a sight of the trail, or 0.
func (p pair) after(before int32, trail places) int32 {
	next := p[before].child
	for next != 0 && p[next].trail != trail {
		next = p[next].sibling
	}
	return next
}

func (p pair) join() part { return &pairPart{pair: p} }

// A pairPart is one player's part in a [pair].
type pairPart struct {
	pair
	now int32
}

func (p *pairPart) move(s *sight) (gather.Move, bool) {
	if s.turn == 1 {
		p.now = int32(s.ID())
	}
	if p.now == 0 {
		return gather.Stay, false
	}
	for id, place := range s.Others() {
		// A handshake ends the game, if the other is a champion.
		p.now = 0
		if id > s.ID() {
			return gather.Stay, true
		}
		return place, true
	}
	p.now = p.after(p.now, s.bearing(3-s.ID()))
	return p.pair[p.now].move, p.now != 0
}

// A script is a few straight legs.
type script struct {
	legs [3]leg
	// foresight is how many more turns a chaser expects the other to keep to its script.
	foresight int
}

// A leg is a number of steps in one direction.
type leg struct {
	heading gather.Move
	length  int
}

// Limits on the search for scripts.
const (
	maxDrafts = 150
	pairWork  = 1 << 20 // turns rehearsed, over all starts and drafts
)

// pairFits reports whether a few rehearsals on the board are affordable.
func pairFits(b gather.Board) bool { return b.N == 2 && b.L*b.W <= pairWork/max(b.L, b.W) }

// newPair improves the two scripts by trial and error.
func newPair(ctx context.Context, b gather.Board) (pair, error) {
	var (
		r           = newRehearsal(b)
		stream      = random.NewSeed(0).Stream()
		drafts      = openings(b)
		scripts     [2]script
		best        pair
		least, work int
	)
	for i := 0; i < min(maxDrafts, b.L*b.W) && work < pairWork; i++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		draft := scripts
		if i < len(drafts) {
			draft = drafts[i]
		} else {
			draft[stream.IntN(2)].vary(max(b.L, b.W), stream)
		}
		turns := r.run(draft)
		work += turns
		if best == nil || turns <= least {
			scripts = draft
			least = turns
			best = append(best[:0], r.tree...)
		}
	}
	return best, nil
}

// openings returns the first drafts. Player 1 goes up, and player 2 crosses its
// path. On a wide board player 2 then waits and turns back. On a narrow one they
// pass each other, and each should expect the other to notice.
func openings(b gather.Board) [][2]script {
	half := max(b.L, b.W) / 2
	first, cross := [3]leg{{up, half}, {up, half}, {up, half}}, across(b)
	waits := [3]leg{{cross, reach(b)}, {gather.Stay, half}, {reverse(cross), half}}
	goesOn := [3]leg{{cross, half}, {cross, half}, {cross, half}}
	return [][2]script{
		{{first, 2 * half}, {waits, 2 * half}},
		{{first, 1}, {goesOn, 1}},
		{{first, 1}, {waits, 1}},
	}
}

// vary makes one small change at random.
func (s *script) vary(long int, stream *random.Stream) {
	step := (1 + stream.IntN(1+long/8)) * (2*stream.IntN(2) - 1)
	switch leg := &s.legs[stream.IntN(len(s.legs))]; stream.IntN(6) {
	case 0:
		s.foresight = 1 + stream.IntN(long)
	case 1, 2:
		leg.heading = gather.Move(stream.IntN(int(gather.NumMoves)))
	default:
		leg.length = max(leg.length+step, 0)
	}
}
