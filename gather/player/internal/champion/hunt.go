package champion

import "github.com/agon/agon/gather"

// trailsRead limits how many units' marks are read in a turn. In a crowd most lie on the same cells.
const trailsRead = 8

// A hunt gathers the units with no help from anyone. In order of priority it
// meets a player in view, lays an ambush, joins a rival, follows a trail, calls
// on a mailbox, and sweeps.
type hunt struct {
	chart   chart
	chase   chase
	ring    ring
	ambush  ambush
	tracker tracker
	sweep   sweep
	mail    mail

	lastNews int  // the turn in which the player's units last grew
	inTangle bool // in this turn
}

// huntTurns returns roughly how long a hunt takes.
func huntTurns(b gather.Board) int { return b.L * b.W / (2 * b.N) }

func newHunt(g *layout) hunt {
	return hunt{chart: newChart(g), chase: newChase(g.board), mail: newMail(g.board)}
}

// observe takes in the sight of each turn, whoever chooses the move.
func (h *hunt) observe(s *sight) {
	if isRing(h.chart.board) {
		return
	}
	h.chart.follow(s)
	h.mail.notice(s, &h.chart)
	if s.grown {
		h.lastNews, h.sweep.steps = s.turn, 0
	}
	h.inTangle = false
	if s.news != 0 {
		h.readTrails(s)
	}
}

func (h *hunt) readTrails(s *sight) {
	read := 0
	for unit := range s.lacking.All() {
		trail := s.bearing(unit)
		h.inTangle = isTangle(trail)
		if h.inTangle {
			scent(&h.chart, unit, trail)
			h.sweep.steps = 0
			return
		}
		h.ambush.notice(s, unit, trail)
		read++
		if read == trailsRead {
			return
		}
	}
}

func (h *hunt) move(s *sight) gather.Move {
	if isRing(h.chart.board) {
		if m, ok := h.chase.meet(s, polite); ok {
			return m
		}
		return h.ring.move(s)
	}
	if m, ok := h.chase.meet(s, wary); ok {
		h.sweep.steps = 0
		return m
	}
	m, ok := h.ambush.move(s)
	if !ok {
		m, ok = joinRival(s)
	}
	if !ok && !h.inTangle {
		m, ok = h.tracker.follow(s, &h.chart)
	}
	if ok {
		h.sweep = sweep{heading: m}
		return m
	}
	if id := h.mail.due(s); id != 0 && !h.inTangle {
		h.chase[id].pausedUntil = 0
		return h.sweep.towards(s, &h.chart, h.mail.boxes[id].at)
	}
	return h.sweep.move(s, &h.chart, s.turn-h.lastNews)
}

// joinRival follows the line of a leader who has some other plan. Such a leader
// is likely to draw east, south or both, and to wait at the end until its
// followers have had time to go round the board.
func joinRival(s *sight) (gather.Move, bool) {
	if b := s.Board(); s.turn > b.L+b.W || !s.lacking.Has(leader) {
		return gather.Stay, false
	}
	line := s.bearing(leader)
	if !line.isRow() && !line.isColumn() && crooked(line) {
		return gather.Stay, false
	}
	m := line.furthest(up)
	return m, m != gather.Stay
}

// An ambush catches a player who sweeps the board in lanes along its longer
// side. It expects them in reading order: east or south, and each after the
// last. So it crosses the lanes until there are no more, and then walks the next
// one backwards, to meet the sweeper head-on.
type ambush struct {
	unit      int // the sweeper's
	until     int // the last turn of the ambush
	restUntil int // so that a wrong guess is not made again at once
	sighted   int // the last turn in which a lane was in view
}

// notice starts an ambush on the second sight in a row of a lane. The trail is the places that bear the unit.
func (a *ambush) notice(s *sight, unit int, trail places) {
	b := s.Board()
	if s.turn <= a.restUntil || b.L >= b.W && !trail.isRow() || b.L < b.W && !trail.isColumn() {
		return
	}
	if a.sighted == s.turn-1 && s.turn > 1 {
		a.unit, a.until = unit, s.turn+b.L+b.W
		a.restUntil = a.until + (b.L+b.W)/2
	}
	a.sighted = s.turn
}

func (a *ambush) move(s *sight) (gather.Move, bool) {
	if s.turn > a.until {
		return gather.Stay, false
	}
	if s.units.Has(a.unit) {
		*a = ambush{}
		return gather.Stay, false
	}
	over, against := gather.SouthWest, gather.West
	if b := s.Board(); b.L < b.W {
		over, against = gather.NorthEast, gather.North
	}
	if s.bearing(a.unit) != 0 {
		return over, true
	}
	return against, true
}
