package ipd

import (
	"math/big"
	"slices"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/repeated"
)

func zeroDeterminants() []Entry {
	// firstBaseline is what version 1 of the strategy had in every game.
	member := func(baseline, firstBaseline string, slope, phi *big.Rat) func(heading, Params) (repeated.Strategy, error) {
		return func(h heading, p Params) (repeated.Strategy, error) {
			z := zeroDeterminant{baseline: baseline, slope: slope, phi: phi, scaled: true}
			return h.tuned(p, z.vector, zeroDeterminant{baseline: firstBaseline, slope: slope, phi: phi}.vector)
		}
	}
	r := big.NewRat
	return []Entry{
		heading{"zd-extort-2", "Stewart & Plotkin 2012", "Extorts by a factor of 2"}.family(member("P", "P", r(1, 2), r(1, 9))),
		heading{"zd-extort-4", "Harper", "Extorts by a factor of 4"}.family(member("P", "1", r(1, 4), r(4, 17))),
		heading{"zd-gtft-2", "Stewart & Plotkin 2012", "Is generous by a factor of 2"}.family(member("R", "R", r(1, 2), r(1, 4))),
		heading{"zd-gen-2", "Kuhn 2017", "Is generous by 2, more slowly"}.family(member("R", "3", r(1, 2), r(1, 8))),
		heading{"zd-set-2", "Kuhn 2017", "Holds the opponent's mean at 2"}.family(member("2", "2", r(0, 1), r(1, 4))),
		heading{"zero-determinant", "Press & Dyson 2012", "Links the two scores"}.family(newZeroDeterminant),
	}
}

func newZeroDeterminant(h heading, p Params) (repeated.Strategy, error) {
	const automatic = "auto"
	z := zeroDeterminant{baseline: p.Text("baseline", "P"), slope: p.Number("slope", big.NewRat(1, 3)), phi: big.NewRat(3, 26)}
	phi := p.Text("phi", automatic)
	z.scaled = input.Fold(phi) == automatic
	if !z.scaled {
		z.phi = p.Number("phi", z.phi)
	}
	first := z
	first.scaled = false
	return h.tuned(p, z.vector, first.vector)
}

// A zeroDeterminant makes the long-run means obey
//
//	opponent's - baseline = slope * (own - baseline)
//
// whatever the opponent does. Phi sets only how fast they get there.
type zeroDeterminant struct {
	baseline   string // a number, P or R
	slope, phi *big.Rat
	// scaled says that phi is meant for ipd, and is to be fitted to the payoffs.
	scaled bool
}

func (z zeroDeterminant) level(g payoffs) (*big.Rat, error) {
	switch input.Fold(z.baseline) {
	case "p":
		return g.P, nil
	case "r":
		return g.R, nil
	}
	l, err := num.Parse(z.baseline)
	if err != nil {
		return nil, input.Errorf("baseline: %s is not a number, P or R", input.Quote(z.baseline))
	}
	// At slope 1 the baseline cancels out.
	if z.slope.Cmp(always()) != 0 && (l.Cmp(g.P) < 0 || l.Cmp(g.R) > 0) {
		return nil, input.Errorf("no strategy can enforce the baseline %s; it must be from P = %s to R = %s", num.String(l), num.String(g.P), num.String(g.R))
	}
	return l, nil
}

func (z zeroDeterminant) vector(g payoffs) (v vector, err error) {
	l, err := z.level(g)
	if err != nil {
		return v, err
	}
	above, below := minus(g.T, l), minus(l, g.S)
	flat := minus(always(), z.slope)
	// After each outcome it changes its move with probability phi times this.
	changes := vector{times(flat, minus(g.R, l)), plus(times(z.slope, below), above), plus(below, times(z.slope, above)), times(flat, minus(l, g.P))}
	if flat.Sign() < 0 || slices.MinFunc(changes[:], (*big.Rat).Cmp).Sign() < 0 {
		least := minus(never(), slices.MinFunc([]*big.Rat{over(above, below), over(below, above)}, (*big.Rat).Cmp))
		return v, input.Errorf("slope: no strategy can enforce %s at this baseline; use one from %s to 1", num.String(z.slope), num.String(least))
	}
	phi, most := z.phi, over(always(), slices.MaxFunc(changes[:], (*big.Rat).Cmp))
	if z.scaled {
		// Phi is a probability for each unit of payoff, so the same game in other units gets the same strategy.
		classic := classicPayoffs()
		phi = times(phi, over(minus(classic.T, classic.S), minus(g.T, g.S)))
		phi = slices.MinFunc([]*big.Rat{phi, most}, (*big.Rat).Cmp)
	}
	if phi.Sign() <= 0 || phi.Cmp(most) > 0 {
		return v, input.Errorf("phi: %s is impossible at this baseline and slope with %v; use one above 0 and at most %s", num.String(phi), g, num.String(most))
	}
	for i, change := range changes {
		v[i] = times(phi, change)
		if i < 2 { // it cooperated, so a change is a defection
			v[i] = minus(always(), v[i])
		}
	}
	return v, nil
}
