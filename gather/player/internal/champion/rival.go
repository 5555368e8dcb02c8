package champion

import "github.com/agon/agon/gather"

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
