package ipd

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/agon/agon/repeated"
	"github.com/agon/agon/repeated/machine"
)

// A heading is what a generated machine shares with its entry.
type heading struct{ name, source, description string }

// family returns the entry of a strategy with parameters.
func (h heading) family(build func(heading, Params) (repeated.Strategy, error)) Entry {
	return Entry{h.name, h.description, h.source, func(p Params) (repeated.Strategy, error) { return build(h, p) }}
}

// single returns the entry of a machine without parameters.
func (h heading) single(write func(*draft)) Entry {
	return Entry{h.name, h.description, h.source, once(func() (repeated.Strategy, error) { return h.machine(write) })}
}

// machine generates a file and reads it back, so that there is one to show and copy.
func (h heading) machine(write func(*draft)) (*machine.Machine, error) {
	var d draft
	write(&d)
	var text []byte
	if h.source != "" {
		text = fmt.Appendf(text, "# Source: %s\n", h.source)
	}
	text = fmt.Appendf(text, "description: %s\ngame: ipd\nstart: %s\nstates:\n%s", h.description, d.start, d.states)
	return machine.Parse(h.name+".yaml", text)
}

// A draft is the states of a machine file. It starts in the first, unless told otherwise.
type draft struct {
	start  string
	states []byte
}

// state adds a state that cooperates with probability p.
func (d *draft) state(name string, p *big.Rat, next string) {
	if d.start == "" {
		d.start = name
	}
	play := "cooperate"
	if q := minus(always(), p); p.Sign() == 0 {
		play = "defect"
	} else if q.Sign() != 0 {
		play = fmt.Sprintf("{mix: {cooperate: %s, defect: %s}}", p.RatString(), q.RatString())
	}
	if !strings.HasPrefix(next, "\n") {
		next = " " + next
	}
	d.states = fmt.Appendf(d.states, "  %s:\n    play: %s\n    next:%s\n", name, play, next)
}

// byOpponent returns the transitions on the opponent's move.
func byOpponent(cooperated, defected string) string {
	return fmt.Sprintf("{cooperate: %s, defect: %s}", cooperated, defected)
}

func always() *big.Rat { return big.NewRat(1, 1) }
func never() *big.Rat  { return new(big.Rat) }

func plus(a, b *big.Rat) *big.Rat  { return new(big.Rat).Add(a, b) }
func minus(a, b *big.Rat) *big.Rat { return new(big.Rat).Sub(a, b) }
func times(a, b *big.Rat) *big.Rat { return new(big.Rat).Mul(a, b) }
func over(a, b *big.Rat) *big.Rat  { return new(big.Rat).Quo(a, b) }
