package kernel

import "math/bits"

// draw settles the brick's random ties at one payoff. It finds them 64 cells at
// a time, and draws for them one by one.
func (e *slicedEngine) draw(b *brick, x0, y0 int, tie clause) {
	s := e.shape
	rows := min(s.Depth, e.y.size-y0)
	for x := range min(2, e.x.size-x0) {
		var cells, planes [3]int // where the columns of the cell's block start
		for i := range 3 {
			column := x + i // of the four that have planes
			cells[i] = b.at + (column-1)*b.stride - s.Lanes
			planes[i] = [2]int{b.left, b.right}[column/2] + column%2*s.Column()
		}
		c, d, veto := (tie.c-1)*s.Plane(), (tie.d-1)*s.Plane(), (tie.veto-1)*s.Plane()
		for word := range s.Lanes {
			var block, middles [3]tieCounts // by row, as rings
			for y := range rows + 2 {
				var cooperators, defectors, vetoed [3]uint64
				row := &block[y%3]
				for i := range 3 {
					at := y*s.Lanes + word
					cooperates, plane := b.cells[cells[i]+at], b.scratch[planes[i]+at:]
					cooperators[i], defectors[i] = plane[c]&cooperates, plane[d]&^cooperates
					vetoed[i] = plane[veto] &^ cooperates
				}
				row.vetoed = vetoed[0] | vetoed[1] | vetoed[2]
				row.cooperators[0], row.cooperators[1] = add(cooperators[0], cooperators[1], cooperators[2])
				row.defectors[0], row.defectors[1] = add(defectors[0], defectors[1], defectors[2])
				counted := &block
				if e.rule.VonNeumann {
					middles[y%3] = tieCounts{[2]uint64{cooperators[1]}, [2]uint64{defectors[1]}, vetoed[1]}
					counted = &[3]tieCounts{middles[(y+1)%3], block[(y+2)%3], middles[y%3]}
				}
				if y >= 2 {
					won := &b.scratch[s.Won()+(x*s.Depth+y-2)*s.Lanes+word]
					*won |= e.drawWord(counted, *won, x0+x, y0+y-2, word)
				}
			}
		}
	}
}

// A tieCounts value counts, in binary, the cells with a tie's payoff in one row of a block.
type tieCounts struct {
	cooperators, defectors [2]uint64
	vetoed                 uint64
}

// drawWord returns the cells that draw a cooperator at place (x, y) in the tiles
// of one word. Those that have already won need no draw; for the others, each
// cooperator that is counted earns exactly the tie's payoff, as does a defector.
func (e *slicedEngine) drawWord(block *[3]tieCounts, won uint64, x, y, word int) (drawn uint64) {
	cooperators := total(block[0].cooperators, block[1].cooperators, block[2].cooperators)
	tied := cooperators.nonzero() &^ (won | block[0].vetoed | block[1].vetoed | block[2].vetoed)
	if tied == 0 {
		return 0
	}
	defectors := total(block[0].defectors, block[1].defectors, block[2].defectors)
	across := bits.TrailingZeros(uint(e.x.tiles))
	for ; tied != 0; tied &= tied - 1 {
		bit := bits.TrailingZeros64(tied)
		tile := 64*word + bit
		left, _ := e.x.extent(tile & (e.x.tiles - 1))
		top, _ := e.y.extent(tile >> across)
		if e.rule.drawCooperator(e.step, e.x.cells*e.y.cells, (top+y)*e.x.cells+left+x, cooperators.at(bit), defectors.at(bit)) {
			drawn |= 1 << bit
		}
	}
	return drawn
}

// counts is 64 numbers from 0 to 9, a binary digit to a word.
type counts struct{ ones, twos, fours, eights uint64 }

func total(a, b, c [2]uint64) counts {
	ones, p := add(a[0], b[0], c[0])
	q, r := add(a[1], b[1], c[1])
	return counts{ones, p ^ q, p&q ^ r, p & q & r}
}

func (n counts) nonzero() uint64 { return n.ones | n.twos | n.fours | n.eights }

func (n counts) at(bit int) int {
	bit &= 63
	return int(n.ones>>bit&1 + n.twos>>bit&1*2 + n.fours>>bit&1*4 + n.eights>>bit&1*8)
}
