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
