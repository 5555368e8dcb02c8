package ipd

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/repeated"
)

// A vector holds the probability of cooperating after each outcome.
type vector [4]*big.Rat

// outcomes names a vector's entries, by own move and then the opponent's.
func outcomes() [4]string { return [4]string{"cc", "cd", "dc", "dd"} }

func memoryOnes() []Entry {
	joss := inParts(10, 9, 0, 9, 0)
	return []Entry{
		heading{"memory-one", "", "Reacts to the last round"}.family(newMemoryOne),
		heading{"firm-but-fair", "Frean 1994", "Copies, but leaves mutual defection 2 times in 3"}.single(inParts(3, 3, 0, 3, 2)),
		heading{"grofman", "Axelrod 1980", "Cooperates after equal moves, else 2 times in 7"}.single(inParts(7, 7, 2, 2, 7)),
		heading{"joss", "Axelrod 1980", "Copies, but sneaks in a defection 1 time in 10"}.single(joss),
		heading{"naive-prober", "Li et al. 2011", "Plays as joss does"}.single(joss),
		heading{"soft-joss", "PRISON 1998", "Copies, but forgives 1 defection in 10"}.single(inParts(10, 10, 1, 10, 1)),
		heading{"stochastic-win-stay-lose-shift", "Harper", "Plays win-stay-lose-shift, but strays 1 time in 20"}.single(inParts(20, 19, 1, 1, 19)),
		heading{"generous-tit-for-tat", "Nowak & Sigmund 1993", "Copies, but often forgives"}.family(func(h heading, p Params) (repeated.Strategy, error) {
			return h.tuned(p, generous, generous)
		}),
	}
}

// inParts writes the machine that cooperates first, and then so many times in a whole.
func inParts(whole, cc, cd, dc, dd int64) func(*draft) {
	return memoryOne(always(), vector{big.NewRat(cc, whole), big.NewRat(cd, whole), big.NewRat(dc, whole), big.NewRat(dd, whole)})
}

func newMemoryOne(h heading, p Params) (repeated.Strategy, error) {
	first, v := p.Number("first", always()), vector{always(), never(), always(), never()}
	err := checkProbability("first", first)
	for i, name := range outcomes() {
		v[i] = p.Number(name, v[i])
		err = cmp.Or(err, checkProbability(name, v[i]))
	}
	if err != nil {
		return nil, err
	}
	return h.machine(memoryOne(first, v))
}

func checkProbability(name string, p *big.Rat) error {
	if !num.IsProbability(p) {
		return input.Errorf("%s: the probability of cooperating is from 0 to 1, not %s", name, num.String(p))
	}
	return nil
}

func memoryOne(first *big.Rat, v vector) func(*draft) {
	return func(d *draft) {
		moves, names, rules := [2]string{"cooperate", "defect"}, outcomes(), ""
		for i, name := range names {
			rules += fmt.Sprintf("\n      - {me: %s, opponent: %s, to: after-%s}", moves[i/2], moves[i%2], name)
		}
		// The states differ only in what they play, so one of them may serve as the opening.
		if i := slices.IndexFunc(v[:], func(p *big.Rat) bool { return p.Cmp(first) == 0 }); i >= 0 {
			d.start = "after-" + names[i]
		} else {
			d.state("opening", first, rules)
		}
		for i, name := range names {
			d.state("after-"+name, v[i], rules)
		}
	}
}

// generous forgives as often as it can without inviting exploitation.
func generous(g payoffs) (vector, error) {
	p := slices.MinFunc([]*big.Rat{
		minus(always(), over(minus(g.T, g.R), minus(g.R, g.S))),
		over(minus(g.R, g.P), minus(g.T, g.P)),
	}, (*big.Rat).Cmp)
	if p.Sign() < 0 {
		return vector{}, input.Errorf("the payoffs %v leave no room to forgive; 2R must be at least T + S", g)
	}
	return vector{always(), p, always(), p}, nil
}
