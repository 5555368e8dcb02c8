package ipd

import (
	"math/big"
	"slices"

	"github.com/agon/agon/internal/exact"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/repeated"
)

func zeroDeterminants() []Entry {
	member := func(baseline string, slope, phi *big.Rat) func(heading, Params) (repeated.Strategy, error) {
		return func(h heading, p Params) (repeated.Strategy, error) {
			return h.tuned(p, zeroDeterminant{baseline, slope, phi}.vector)
		}
	}
	r := big.NewRat
	return []Entry{
		heading{"zd-extort-2", "Stewart & Plotkin 2012", "Extorts by a factor of 2"}.family(member("P", r(1, 2), r(1, 9))),
		heading{"zd-extort-4", "Harper", "Extorts by a factor of 4"}.family(member("1", r(1, 4), r(4, 17))),
		heading{"zd-gtft-2", "Stewart & Plotkin 2012", "Is generous by a factor of 2"}.family(member("R", r(1, 2), r(1, 4))),
		heading{"zd-gen-2", "Kuhn 2017", "Is generous by 2, more slowly"}.family(member("3", r(1, 2), r(1, 8))),
		heading{"zd-set-2", "Kuhn 2017", "Holds the opponent's mean at 2"}.family(member("2", r(0, 1), r(1, 4))),
		heading{"zero-determinant", "Press & Dyson 2012", "Links the two scores"}.family(func(h heading, p Params) (repeated.Strategy, error) {
			return member(p.Text("baseline", "P"), p.Number("slope", r(1, 3)), p.Number("phi", r(3, 26)))(h, p)
		}),
	}
}

// A zeroDeterminant makes the long-run means obey
//
//	opponent's - baseline = slope * (own - baseline)
//
// whatever the opponent does. Phi sets only how fast they get there.
type zeroDeterminant struct {
	baseline   string // a number, P or R
	slope, phi *big.Rat
}

func (z zeroDeterminant) level(g payoffs) (*big.Rat, error) {
	switch input.Fold(z.baseline) {
	case "p":
		return g.P, nil
	case "r":
		return g.R, nil
	}
	l, err := exact.Parse(z.baseline)
	if err != nil {
		return nil, input.Errorf("baseline: %s is not a number, P or R", input.Quote(z.baseline))
	}
	// At slope 1 the baseline cancels out.
	if z.slope.Cmp(always()) != 0 && (l.Cmp(g.P) < 0 || l.Cmp(g.R) > 0) {
		return nil, input.Errorf("baseline: no strategy can enforce %s; use one from P = %s to R = %s", exact.String(l), exact.String(g.P), exact.String(g.R))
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
		return v, input.Errorf("slope: no strategy can enforce %s at this baseline; use one from %s to 1", exact.String(z.slope), exact.String(least))
	}
	if most := over(always(), slices.MaxFunc(changes[:], (*big.Rat).Cmp)); z.phi.Sign() <= 0 || z.phi.Cmp(most) > 0 {
		return v, input.Errorf("phi: %s is impossible at this baseline and slope with %v; use one above 0 and at most %s", exact.String(z.phi), g, exact.String(most))
	}
	for i, change := range changes {
		if v[i] = times(z.phi, change); i < 2 { // it cooperated, so a change is a defection
			v[i] = minus(always(), v[i])
		}
	}
	return v, nil
}
