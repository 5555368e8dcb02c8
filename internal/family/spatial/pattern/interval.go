package pattern

import (
	"math/big"
	"slices"
)

// An Interval is a range of b. High is nil if it has no end.
type Interval struct {
	Low, High             *big.Rat
	LowClosed, HighClosed bool
}

// String writes the interval as in "9/5 < b <= 2".
func (i Interval) String() string {
	less := map[bool]string{true: " <= ", false: " < "} // by whether the end is closed
	fromZero := i.Low.Sign() == 0 && i.LowClosed
	switch {
	case i.High == nil && fromZero:
		return "every b"
	case i.High == nil && i.LowClosed:
		return "b >= " + i.Low.RatString()
	case i.High == nil:
		return "b > " + i.Low.RatString()
	case i.Low.Cmp(i.High) == 0:
		return "b = " + i.Low.RatString()
	case fromZero:
		return "b" + less[i.HighClosed] + i.High.RatString()
	}
	return i.Low.RatString() + less[i.LowClosed] + "b" + less[i.HighClosed] + i.High.RatString()
}

// A ruleClasses value divides all b into classes within which the rule is the same. Class 2i
// is the ith value at which a cooperator and a defector can tie, and class 2i+1
// is all between that and the next.
type ruleClasses struct {
	ties     []*big.Rat
	automata []*automaton
}

func newRuleClasses(r Rule) *ruleClasses {
	s := &ruleClasses{ties: []*big.Rat{new(big.Rat)}}
	for c := 1; c <= r.block(); c++ {
		for d := 1; d < r.block(); d++ {
			s.ties = append(s.ties, big.NewRat(r.earns(c), int64(d)))
		}
	}
	slices.SortFunc(s.ties, (*big.Rat).Cmp)
	s.ties = slices.CompactFunc(s.ties, func(a, b *big.Rat) bool { return a.Cmp(b) == 0 })
	for _, b := range s.ties {
		// Two fractions with denominators up to 8 differ by at least 1/56.
		for _, sample := range []*big.Rat{b, new(big.Rat).Add(b, big.NewRat(1, 100))} {
			r.B = sample
			s.automata = append(s.automata, newAutomaton(r))
		}
	}
	return s
}

func (s *ruleClasses) class(b *big.Rat) int {
	i, tie := slices.BinarySearchFunc(s.ties, b, (*big.Rat).Cmp)
	if tie {
		return 2 * i
	}
	return 2*i - 1
}

// interval returns the classes from low to high.
func (s *ruleClasses) interval(low, high int) Interval {
	i := Interval{Low: s.ties[low/2], LowClosed: low%2 == 0, HighClosed: high%2 == 0}
	if end := (high + 1) / 2; end < len(s.ties) {
		i.High = s.ties[end]
	}
	return i
}

// A classRange is a range of classes. It narrows to those in which one pattern steps to
// another. Raising b can only turn a cell's choice toward defecting, so they
// have no gap, and only the ends need trying.
type classRange struct {
	*ruleClasses
	low, high int
	scratch   scratch
}

func (s *ruleClasses) fullRange() *classRange {
	return &classRange{ruleClasses: s, high: len(s.automata) - 1}
}

// require takes a step that is true of some class in the range.
func (a *classRange) require(from, to Pattern) {
	for a.low < a.high && !a.automata[a.low].step(from, &a.scratch).equal(to) {
		a.low++
	}
	for a.low < a.high && !a.automata[a.high].step(from, &a.scratch).equal(to) {
		a.high--
	}
}

func (a *classRange) interval() Interval { return a.ruleClasses.interval(a.low, a.high) }

func (a *classRange) requireCycle(c Cycle) {
	for t, f := range c.Phases {
		a.require(f, c.at(t+1))
	}
}
