package champion

import (
	"slices"

	"github.com/agon/agon/gather"
)

// A rehearsal plays two scripts from every relative start at once. The starts
// that have shown a player the same sights are just those that it cannot tell
// apart. So they share a moment, and they vote on its move.
type rehearsal struct {
	gaps
	horizon int // the turns after which a start has failed
	actors  [2]actor
	worlds  []world // still playing
	trails  []spot  // the memory for the worlds' trails

	tree     pair
	statuses []status                  // by moment
	votes    [][gather.NumMoves]uint64 // by moment of this turn
}

// An actor is a script, spelled out.
type actor struct {
	moves     []gather.Move
	route     []spot // by turn, until well past the horizon
	foresight int
}

// A world is one relative start, as each player has it.
type world [2]struct {
	origin spot   // the other's start, from this player's
	trail  []spot // by turn, from this player's start
	now    int32  // its moment
}

// A status is what a player knows of itself at a moment.
type status struct {
	here   gather.Point
	chased int // the turns since it left its script, this one included
}

func newRehearsal(b gather.Board) *rehearsal {
	horizon := 2*max(b.L, b.W) + 2
	return &rehearsal{gaps: newGaps(b), horizon: horizon, trails: make([]spot, 2*b.L*b.W*(horizon+1))}
}

// run builds the tree for two scripts, and returns the sum of the turns over all starts.
func (r *rehearsal) run(scripts [2]script) (turns int) {
	for i, s := range scripts {
		r.cast(&r.actors[i], s)
	}
	r.deal()
	for turn := 0; ; turn++ {
		r.worlds = slices.DeleteFunc(r.worlds, func(w world) bool {
			apart := r.distance(w[0].origin + w[1].trail[turn] - w[0].trail[turn])
			if apart <= 1 {
				turns += turn + apart // neighbours shake hands
			}
			return apart <= 1
		})
		if len(r.worlds) == 0 || turn == r.horizon {
			return turns + len(r.worlds)*(r.horizon+huntTurns(r.board))
		}
		first := len(r.tree)
		r.look(turn)
		r.vote(turn, first)
		r.advance(turn, first)
	}
}

func (r *rehearsal) cast(a *actor, s script) {
	a.moves, a.route, a.foresight = a.moves[:0], a.route[:0], min(max(s.foresight, 1), r.horizon)
	for _, leg := range s.legs {
		for range leg.length {
			a.moves = append(a.moves, leg.heading)
		}
	}
	var here gather.Point
	for turn := range 2 * r.horizon {
		a.route = append(a.route, r.spot(here))
		if turn < len(a.moves) {
			here = r.board.Step(here, a.moves[turn])
		}
	}
}

// deal makes a world for each start, and a tree of only the roots.
func (r *rehearsal) deal() {
	r.tree, r.statuses = append(r.tree[:0], make(pair, 3)...), append(r.statuses[:0], make([]status, 3)...)
	r.worlds = r.worlds[:0]
	b, free := r.board, r.trails
	for y := range b.W {
		for x := range b.L {
			var w world
			for i, origin := range [...]gather.Point{{X: x, Y: y}, {X: (b.L - x) % b.L, Y: (b.W - y) % b.W}} {
				w[i].origin, w[i].now = r.spot(origin), int32(i+1)
				w[i].trail, free = free[:r.horizon+1], free[r.horizon+1:]
			}
			r.worlds = append(r.worlds, w)
		}
	}
}

// look takes each player of each world to the moment that its sight leads to.
func (r *rehearsal) look(turn int) {
	for w := range r.worlds {
		for i := range 2 {
			me, other := &r.worlds[w][i], &r.worlds[w][1-i]
			trail := r.seen(me.origin-me.trail[turn], other.trail[:turn+1])
			next := r.tree.after(me.now, trail)
			if next == 0 {
				m, p := moment{trail: trail, sibling: r.tree[me.now].child}, r.statuses[me.now]
				if p.chased > 0 || trail != 0 || turn >= len(r.actors[i].moves) {
					p.chased++
				} else {
					m.move = r.actors[i].moves[turn]
				}
				next = int32(len(r.tree))
				r.tree, r.statuses = append(r.tree, m), append(r.statuses, p)
				r.tree[me.now].child = next
			}
			me.now = next
		}
	}
}

// vote has each world rate each move of a chaser by how soon it would then meet
// the other. The first moment of this turn has the first tally.
func (r *rehearsal) vote(turn, first int) {
	r.votes = append(r.votes[:0], make([][gather.NumMoves]uint64, len(r.tree)-first)...)
	for w := range r.worlds {
		for i := range 2 {
			me, other := &r.worlds[w][i], &r.worlds[w][1-i]
			p := &r.statuses[me.now]
			// Two who chase each other may never meet, so after half a lap player 1 stands still.
			if p.chased == 0 || i == 0 && p.chased > r.horizon/4 {
				continue
			}
			route := other.trail[turn : turn+1] // there is no telling where another chaser will go
			if r.statuses[other.now].chased == 0 {
				route = r.actors[1-i].route[turn+1:][:r.actors[i].foresight]
			}
			for m := range gather.NumMoves {
				halfTurns := r.intercept(me.origin-r.spot(r.board.Step(p.here, m)), route)
				// A convex vote tries the nearer of two possibilities, where the mean time would stop between them.
				r.votes[int(me.now)-first][m] += uint64(1 << 24 / uint32(halfTurns+30))
			}
		}
	}
}

// advance counts the votes, and makes the moves.
func (r *rehearsal) advance(turn, first int) {
	for i := first; i < len(r.tree); i++ {
		p, votes := &r.statuses[i], r.votes[i-first][:]
		if p.chased > 0 { // with no votes it stays
			r.tree[i].move = gather.Move(slices.Index(votes, slices.Max(votes)))
		}
		p.here = r.board.Step(p.here, r.tree[i].move)
	}
	for w := range r.worlds {
		for i := range 2 {
			me := &r.worlds[w][i]
			me.trail[turn+1] = r.spot(r.statuses[me.now].here)
		}
	}
}

// A spot is a cell as one number, such that the gap a + b - c between spots can
// be looked up without wrapping it round the torus.
type spot int32

// gaps measures the gaps between spots.
type gaps struct {
	board  gather.Board
	zero   spot
	steps  []uint16 // by zero + gap
	places []places // at which a cell so far off is in view
}

func newGaps(b gather.Board) gaps {
	g := gaps{board: b, steps: make([]uint16, 9*b.L*b.W), places: make([]places, 9*b.L*b.W)}
	g.zero = g.spot(gather.Point{X: b.L, Y: b.W})
	for y := range 3 * b.W {
		for x := range 3 * b.L {
			at, p := g.spot(gather.Point{X: x, Y: y}), gather.Point{X: x % b.L, Y: y % b.W}
			g.steps[at] = uint16(max(min(p.X, b.L-p.X), min(p.Y, b.W-p.Y)))
			for place := range gather.NumMoves {
				if b.Step(gather.Point{}, place) == p {
					g.places[at].add(place)
				}
			}
		}
	}
	return g
}

func (g *gaps) spot(p gather.Point) spot { return spot(p.Y*3*g.board.L + p.X) }

func (g *gaps) distance(gap spot) int { return int(g.steps[g.zero+gap]) }

// seen returns the places at which a trail is in view, if it starts at a gap from the viewer.
func (g *gaps) seen(start spot, trail []spot) (p places) {
	for i := 0; i < len(trail); {
		p |= g.places[g.zero+start+trail[i]]
		i += max(g.distance(start+trail[i])-1, 1) // it cannot come into view sooner
	}
	return p
}

// intercept returns the time, in half turns, to meet a player who walks a route
// and stops at its end. Coming alongside counts half a turn more than landing on it.
func (g *gaps) intercept(start spot, route []spot) int {
	for turns := 0; ; {
		short := g.distance(start+route[min(turns, len(route)-1)]) - turns
		if short <= 1 {
			return 1 + 2*turns + max(short, 0)
		}
		turns += short / 2 // each turn makes up two at most
	}
}
