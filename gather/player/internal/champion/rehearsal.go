package champion

import (
	"slices"

	"github.com/agon/agon/gather"
)

// A rehearsal plays two scripts from every relative start at once. The starts
// that have shown a player the same sights are exactly those that it cannot
// tell apart, so they share a moment, and its move is the best on average over them.
type rehearsal struct {
	gaps
	horizon   int
	routes    [2][]spot // of the scripts, by turn
	lengths   [2]int
	scripts   [2][]gather.Move
	worlds    []world
	trails    []spot // the memory for the worlds' trails
	tree      pair
	beliefs   []belief                 // by moment
	votes     [][gather.NumMoves]int64 // by moment of this turn
	foresight [2]int
}

// A world is one relative start, as each player has it.
type world [2]struct {
	origin spot   // the other's start, from this player's
	trail  []spot // by turn, from this player's start
	now    int32  // its moment
}

// A belief is what a player can work out at a moment.
type belief struct {
	here    gather.Point
	chasing bool // it has left its script
}

func newRehearsal(b gather.Board) *rehearsal {
	horizon := 2*max(b.L, b.W) + 2
	return &rehearsal{gaps: newGaps(b), horizon: horizon, trails: make([]spot, 2*b.L*b.W*(horizon+1))}
}

// run builds the tree for two scripts, and returns the sum of the turns over all starts.
func (r *rehearsal) run(scripts [2]script) (turns int) {
	r.begin(scripts)
	for turn := 0; ; turn++ {
		live := r.worlds[:0]
		for i := range r.worlds {
			w := &r.worlds[i]
			switch r.distance(w[0].origin + w[1].trail[turn] - w[0].trail[turn]) {
			case 0:
				turns += turn
			case 1:
				turns += turn + 1
			default:
				live = append(live, *w)
			}
		}
		if r.worlds = live; len(live) == 0 || turn == r.horizon {
			return turns + len(live)*(r.horizon+r.board.L*r.board.W/4)
		}
		r.step(turn)
	}
}

func (r *rehearsal) begin(scripts [2]script) {
	b := r.board
	for p, s := range scripts {
		r.foresight[p] = min(max(s.foresight, 1), r.horizon)
		moves := r.scripts[p][:0]
		for _, leg := range s.legs {
			for range leg.length {
				moves = append(moves, leg.heading)
			}
		}
		var here gather.Point
		route := r.routes[p][:0]
		for turn := range 2 * r.horizon {
			route = append(route, r.spot(here))
			if turn < len(moves) {
				here = b.Step(here, moves[turn])
			}
		}
		r.scripts[p], r.routes[p] = moves, route
	}
	r.tree, r.beliefs = append(r.tree[:0], make(pair, 3)...), append(r.beliefs[:0], make([]belief, 3)...)
	r.worlds = r.worlds[:0]
	free := r.trails
	for y := range b.W {
		for x := range b.L {
			var w world
			w[0].origin, w[1].origin = r.spot(gather.Point{X: x, Y: y}), r.spot(gather.Point{X: (b.L - x) % b.L, Y: (b.W - y) % b.W})
			for p := range w {
				w[p].trail, free, w[p].now = free[:r.horizon+1], free[r.horizon+1:], int32(p+1)
			}
			r.worlds = append(r.worlds, w)
		}
	}
}

// step plays the turn after this one in every world.
func (r *rehearsal) step(turn int) {
	first := int32(len(r.tree))
	for i := range r.worlds {
		for p := range 2 {
			me, other := &r.worlds[i][p], &r.worlds[i][1-p]
			me.now = r.branch(me.now, r.seen(me.origin-me.trail[turn], other.trail[:turn+1]), turn >= len(r.scripts[p]))
			if !r.beliefs[me.now].chasing {
				r.tree[me.now].move = r.scripts[p][turn]
			}
		}
	}
	r.votes = append(r.votes[:0], make([][gather.NumMoves]int64, len(r.tree)-int(first))...)
	for i := range r.worlds {
		for p := range 2 {
			me, other := &r.worlds[i][p], &r.worlds[i][1-p]
			if b := &r.beliefs[me.now]; b.chasing {
				route := r.routes[1-p][turn+1:][:r.foresight[p]]
				if r.beliefs[other.now].chasing {
					route = other.trail[turn : turn+1]
				}
				for m := range gather.NumMoves {
					r.votes[me.now-first][m] += worth(r.intercept(me.origin-r.spot(r.board.Step(b.here, m)), route))
				}
			}
		}
	}
	for i := first; int(i) < len(r.tree); i++ {
		b, votes := &r.beliefs[i], r.votes[i-first][:]
		if b.chasing {
			r.tree[i].move = gather.Move(slices.Index(votes, slices.Max(votes)))
		}
		b.here = r.board.Step(b.here, r.tree[i].move)
	}
	for i := range r.worlds {
		for p := range 2 {
			me := &r.worlds[i][p]
			me.trail[turn+1] = r.spot(r.beliefs[me.now].here)
		}
	}
}

// branch counts one more world in the moment that follows another, and makes it if it is new.
func (r *rehearsal) branch(before int32, trail places, scriptOver bool) int32 {
	next := r.tree.after(before, trail)
	if next == 0 {
		next = int32(len(r.tree))
		r.tree = append(r.tree, moment{trail: trail, sibling: r.tree[before].child})
		r.tree[before].child = next
		old := &r.beliefs[before]
		r.beliefs = append(r.beliefs, belief{here: old.here, chasing: old.chasing || trail != 0 || scriptOver})
	}
	return next
}

// worth is the vote of a world in which a move leads to a meeting after so many half turns. Being
// convex, it makes a player try the nearest possibility, where the mean time would leave it between two.
func worth(halfTurns int) int64 { return int64(1 << 24 / uint32(halfTurns+30)) }
