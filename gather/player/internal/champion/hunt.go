package champion

import (
	"github.com/agon/agon/gather"
	"math/bits"
)

type hunt struct {
	chart    chart
	others   []quarry
	ignored  gather.Set
	straight int

	units    gather.Set
	lastNews int

	heading                             gather.Move
	steps                               int
	last                                gather.Move
	tangled                             bool
	lane, laneUntil, laneSeen, laneRest int
	fade                                int
}

func newHunt(g *ground) hunt { return hunt{chart: newChart(g), others: make([]quarry, 1+g.board.N)} }

func (h *hunt) observe(s *sight) {
	if s.units != h.units {
		h.units, h.lastNews, h.steps = s.units, s.turn, 0
		for u := 1; u < len(h.chart.lacks); u++ {
			h.chart.lacks[u] = !s.units.Has(u)
		}
	}
	h.chart.look(s.turn)
	h.smell(s)
}

var kSniff, kStraight, kOpen, kLeg, kKeep, kStuck = 2, 3, 2, 2, 10, 4

func (h *hunt) move(s *sight) gather.Move { h.last = h.move2(s); return h.last }
func (h *hunt) move2(s *sight) gather.Move {
	if m, ok := h.meet(s); ok {
		h.steps = 0
		return m
	}
	if m, ok := h.headOff(s); ok {
		h.heading, h.steps = m, 0
		return m
	}
	if m, ok := h.sniff(s); ok {
		h.heading, h.steps = m, 0
		return m
	}
	if h.steps == 0 {
		h.heading, h.steps = h.nextLeg(s)
	}
	h.steps--
	return h.heading
}

func (h *hunt) nextLeg(s *sight) (gather.Move, int) {
	b, stream := s.Board(), s.Random()
	long := max(b.L, b.W)
	if stuck := s.turn-h.lastNews > max(b.L*b.W/kStuck, long/2); stuck && stream.IntN(long/2+1) == 0 {
		return gather.NorthEast + 2*gather.Move(stream.IntN(4)), 1 + stream.IntN(long)
	}
	if h.heading == gather.Stay {
		h.heading = [...]gather.Move{gather.SouthEast, gather.NorthWest, gather.NorthEast, gather.SouthWest}[(s.ID()-1)%4]
		if min(b.L, b.W) <= 3 {
			h.heading = [...]gather.Move{gather.East, gather.West}[(s.ID()-1)%2]
			if b.W > b.L {
				h.heading += 2
				if h.heading > 8 {
					h.heading = 1
				}
			}
		}
	}
	best, most := gather.North, int64(-1)
	for direction := gather.North; direction < gather.NumMoves; direction++ {
		score := h.chart.worth(direction) * int64(960+stream.IntN(81))
		if direction == h.heading {
			score += score * int64(kKeep) / 100
		}
		if score > most {
			best, most = direction, score
		}
	}
	return best, kLeg
}

type quarry struct {
	tries, lastTry   int
	pausedUntil      int
	doublings, swaps int
}

const pause = 20

var kRank, kKnown, kPause, kBold, kTries, kTell = 1, 4, 20, 1, 30, 1

func (h *hunt) meet(s *sight) (gather.Move, bool) {
	turn := s.turn
	target, there, top := 0, gather.Stay, 0
	for id, place := range s.Others() {
		q := &h.others[id]
		rank := 2000 - id
		if kRank >= 1 && s.news.has(place) {
			rank += 2000
		}
		if kRank == 2 && !s.units.Has(id) {
			rank += 2000
		}
		if kRank == 3 {
			rank += 2000 * s.marks[place].Minus(s.units).Len()
		}
		switch {
		case turn < q.pausedUntil:
		case place == gather.Stay:
			q.tries, q.pausedUntil = 0, turn+kPause<<q.doublings
			q.doublings = min(q.doublings+1, 20)
		case rank <= top:
		case s.marks[place] == s.units:
		case kTell == 0 && !s.news.has(place):
		default:
			target, there, top = id, place, rank
		}
	}
	if target == 0 {
		return gather.Stay, false
	}
	q, id := &h.others[target], target
	if q.lastTry != turn-1 {
		q.tries = 0
	}
	q.tries, q.lastTry = q.tries+1, turn
	if q.tries >= kTries || q.tries >= kKnown && !s.news.has(there) {
		q.pausedUntil = turn + 1 + pause
	}
	if kBold == 0 {
		if q.tries == 1 && s.ID() < id || q.tries >= 3 && s.Random().IntN(5) == 0 {
			return gather.Stay, true
		}
		return there, true
	}
	if q.tries == 1 && s.ID() < id && (min(s.Board().L, s.Board().W) <= 3 || !tangled(s.bearing(id), 3)) {
		return gather.Stay, true
	}
	if swapped := q.tries > 1 && h.last != gather.Stay && there == reverse(h.last); swapped {
		q.swaps++
		if q.tries == 2 && s.ID() < id || q.swaps >= 2 && s.Random().IntN(2) == 0 {
			return gather.Stay, true
		}
	} else {
		q.swaps = 0
	}
	return there, true
}

const (
	top    = 1<<gather.NorthWest | 1<<gather.North | 1<<gather.NorthEast
	mid    = 1<<gather.West | 1<<gather.Stay | 1<<gather.East
	bottom = 1<<gather.SouthWest | 1<<gather.South | 1<<gather.SouthEast
	left   = 1<<gather.NorthWest | 1<<gather.West | 1<<gather.SouthWest
	centre = 1<<gather.North | 1<<gather.Stay | 1<<gather.South
	right  = 1<<gather.NorthEast | 1<<gather.East | 1<<gather.SouthEast
	d1     = 1<<gather.NorthEast | 1<<gather.Stay | 1<<gather.SouthWest
	d2     = 1<<gather.NorthWest | 1<<gather.Stay | 1<<gather.SouthEast
)

func tangled(p places, least int) bool {
	if bits.OnesCount16(uint16(p)) < least {
		return false
	}
	switch p {
	case top, mid, bottom, left, centre, right, d1, d2:
		return false
	}
	return true
}

var kLeast, kRad, kLanes = 3, 1, 2

func (h *hunt) smell(s *sight) {
	h.tangled = false
	if s.news == 0 || min(s.Board().L, s.Board().W) <= 3 {
		return
	}
	c := &h.chart
	var all gather.Set
	for place := range gather.NumMoves {
		if s.news.has(place) {
			all = all.Union(s.marks[place])
		}
	}
	b := s.Board()
	for unit := range all.Minus(s.units).All() {
		p := s.bearing(unit)
		if b.L >= b.W && (p == top || p == mid || p == bottom) || b.L < b.W && (p == left || p == centre || p == right) {
			if h.laneUntil < s.turn && s.turn > h.laneRest {
				if h.laneSeen == s.turn-1 {
					h.fade++
				} else if h.laneSeen != s.turn {
					h.fade = 1
				}
				h.laneSeen = s.turn
				if h.fade == kLanes {
					h.lane, h.laneUntil = unit, s.turn+b.L+b.W
					h.laneRest = h.laneUntil + kRest*(b.L+b.W)/2
				}
			}
		}
		if !tangled(p, kLeast) && !(kSpread > 0 && c.lacks[c.at(c.here).scent] && int(c.at(c.here).scent) == unit) {
			continue
		}
		h.tangled = true
		for place := range gather.NumMoves {
			if p.has(place) {
				q := c.sheet.Step(c.here, place)
				for m := range gather.NumMoves {
					r := c.sheet.Step(q, m)
					c.at(r).scent = uint16(unit)
					if kRad == 2 {
						c.at(c.sheet.Step(r, m)).scent = uint16(unit)
					}
				}
			}
		}
		if kSteps == 1 {
			h.steps = 0
		}
		return
	}
}

var kRest, kSpread, kSteps = 1, 0, 1

func (h *hunt) headOff(s *sight) (gather.Move, bool) {
	if s.turn > h.laneUntil {
		return 0, false
	}
	if s.units.Has(h.lane) {
		h.laneUntil, h.laneRest = 0, 0
		return 0, false
	}
	b := s.Board()
	over, along := gather.SouthWest, gather.West
	if b.W > b.L {
		over, along = gather.NorthEast, gather.North
	}
	if p := s.bearing(h.lane); p != 0 {
		if kLT > 0 && tangled(p, kLT) {
			h.laneUntil = 0
			return 0, false
		}
		return over, true
	}
	return along, true
}

var kLT = 0

func (h *hunt) sniff(s *sight) (gather.Move, bool) {
	if kSniff == 0 || kSniff == 2 && h.tangled || s.news == 0 || min(s.Board().L, s.Board().W) <= 3 {
		h.straight = 0
		return 0, false
	}
	c := &h.chart
	dull := s.units.Union(h.ignored)
	best, most, ties := gather.Stay, kOpen, 0
	for place := gather.North; place < gather.NumMoves; place++ {
		if !s.news.has(place) || c.stoodOn(place) || s.marks[place].Minus(dull).Empty() {
			continue
		}
		opened := c.opens(place)
		if opened > most {
			most, ties = opened, 0
		}
		if opened == most {
			if ties++; s.Random().IntN(ties) == 0 {
				best = place
			}
		}
	}
	if best == gather.Stay {
		h.straight = 0
		return best, false
	}
	if line := s.shared(gather.West, gather.Stay, gather.East).Union(s.shared(gather.North, gather.Stay, gather.South)).Minus(dull); line.Empty() {
		h.straight = 0
	} else if h.straight++; h.straight == kStraight {
		h.ignored, h.straight = h.ignored.Union(line), 0
	}
	return best, true
}
