package equilibrium

// maxComparisons bounds the work and memory spent on a dominanceTable.
const maxComparisons = 1 << 22

// A moveSet holds one seat's moves, a bit each.
type moveSet []uint64

func newMoveSet(moves int) moveSet { return make(moveSet, (moves+63)/64) }

func (s moveSet) add(move int) { s[move/64] |= 1 << (move % 64) }

func (s moveSet) meets(other moveSet) bool {
	for k, word := range s {
		if word&other[k] != 0 {
			return true
		}
	}
	return false
}

// A dominanceTable holds, for each move of a seat and each other action of the same
// type, the opponent's moves against which the first does at least as well.
// It rules out most supports without any arithmetic.
type dominanceTable [][]moveSet

// newDominanceTable returns nil, which rules out nothing, for a very large seat.
func newDominanceTable(s, opponent *seat) dominanceTable {
	if s.moves()*opponent.moves() > maxComparisons/s.actions {
		return nil
	}
	r := make(dominanceTable, s.moves())
	for move := range r {
		first := move - move%s.actions
		for rival := first; rival < first+s.actions; rival++ {
			if rival == move {
				continue
			}
			holds := newMoveSet(opponent.moves())
			for j := range opponent.moves() {
				if s.payoffs[move][j].Cmp(&s.payoffs[rival][j]) >= 0 {
					holds.add(j)
				}
			}
			r[move] = append(r[move], holds)
		}
	}
	return r
}

// dominated reports whether another action strictly dominates any of the moves while
// the opponent keeps to the given ones.
func (r dominanceTable) dominated(moves []int, opponent moveSet) bool {
	if r == nil {
		return false
	}
	for _, move := range moves {
		for _, holds := range r[move] {
			if !holds.meets(opponent) {
				return true
			}
		}
	}
	return false
}
