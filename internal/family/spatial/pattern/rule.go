package pattern

import (
	"math/big"
	"slices"

	"github.com/agon/agon/spatial"
)

// A Rule is the game that a pattern plays, and what surrounds it.
type Rule struct {
	B *big.Rat
	// Stay is true for [spatial.TiesStay], and false for [spatial.TiesFirst].
	Stay bool
	// VonNeumann gives a cell four neighbours in place of eight.
	VonNeumann bool
	// NoSelf keeps a cell from playing itself.
	NoSelf     bool
	Background spatial.Strategy
}

// block returns the number of cells in a block.
func (r Rule) block() int {
	if r.VonNeumann {
		return 5
	}
	return 9
}

// earns returns the payoff of a cooperator whose block has n cooperators.
func (r Rule) earns(n int) int64 {
	if r.NoSelf {
		n--
	}
	return int64(n)
}

// never is more cooperators than any block has.
const never = 10

// A level is a range of payoffs within which no difference matters. It starts
// at a cooperator with c cooperators in its block, or at a defector with d.
// It has both only where they tie.
type level struct{ c, d int }

func (l level) tie() bool { return l.c != never && l.d != never }

// levels returns the levels from the highest down.
func (r Rule) levels() []level {
	var all []level
	for c, d := r.block(), r.block()-1; c >= 1 || d >= 0; {
		order := new(big.Rat).Mul(r.B, big.NewRat(int64(d), 1)).Cmp(big.NewRat(r.earns(c), 1))
		l := level{never, never}
		if c >= 1 && (d < 0 || order <= 0) {
			l.c = c
		}
		if d >= 0 && (c < 1 || order >= 0) {
			l.d = d
			if r.B.Sign() == 0 {
				l.d = 0 // all defectors earn the same
			}
			d = l.d - 1
		}
		if l.c != never {
			c--
		}
		if n := len(all) - 1; n >= 0 && !l.tie() && !all[n].tie() && (l.c == never) == (all[n].c == never) {
			all = all[:n]
		}
		all = append(all, l)
	}
	return all
}

// symmetric reports whether every pattern's mirror images do as it does.
func (r Rule) symmetric() bool { return r.Stay || !slices.ContainsFunc(r.levels(), level.tie) }
