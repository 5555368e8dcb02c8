package champion

import "github.com/agon/agon/gather"

const (
	stillSightings = 3 // on one cell, for a player to be taken for a mailbox
	errandLaps     = 2 // of free search between errands
)

// mail makes use of players who stand still. Each keeps whatever it is told, so
// hunters who call on one from time to time share their finds without meeting.
// An errand costs little, since the way there is searched too.
type mail struct {
	boxes  []box // by id
	errand int   // the id to call on, or 0
	next   int   // the first turn for another
}

// A box is where one other player was last seen, and for how long it has stood there.
type box struct {
	at        gather.Point // on the chart
	sightings int          // on that cell
	seen      int          // the turn of the last
}

func newMail(b gather.Board) mail { return mail{boxes: make([]box, 1+b.N)} }

func errandPeriod(b gather.Board) int { return errandLaps * max(b.L, b.W) }

// notice records who is where, and ends an errand whose mailbox is in view or has gone.
func (m *mail) notice(s *sight, c *chart) {
	for id, place := range s.Others() {
		b := &m.boxes[id]
		if at := c.sheet.Step(c.here, place); at != b.at {
			b.at, b.sightings = at, 0
		}
		b.seen = s.turn
		b.sightings++
	}
	if b := &m.boxes[m.errand]; m.errand != 0 && (b.seen == s.turn || c.distance(c.here, b.at) <= 1) {
		if b.seen != s.turn {
			b.sightings = 0
		}
		m.errand, m.next = 0, s.turn+errandPeriod(c.board)
	}
}

// due returns the id of the mailbox to head for, or 0. It is the one seen longest ago.
func (m *mail) due(s *sight) int {
	if m.errand == 0 && s.turn >= m.next {
		m.next = s.turn + 8 // looking through them all is too slow for every turn
		oldest := s.turn - errandPeriod(s.Board())
		for id := range m.boxes {
			if b := &m.boxes[id]; b.sightings >= stillSightings && b.seen < oldest {
				m.errand, oldest = id, b.seen
			}
		}
	}
	return m.errand
}
