package ipd

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/repeated"
)

const maxCycle = 1000

// clocked returns the machines that count rounds, whose states are too regular to write by hand.
func clocked() []Entry {
	return []Entry{
		heading{"cycler", "", "Repeats some moves"}.family(newCycler),
		heading{"cycler-ccd", "Mittal & Deb 2009", "Repeats CCD"}.single(cycle("CCD")),
		heading{"cycler-ddc", "Mittal & Deb 2009", "Repeats DDC"}.single(cycle("DDC")),
		heading{"davis", "Axelrod 1980", "Cooperates ten times, then plays grudger"}.single(davis),
		heading{"feld", "Axelrod 1980", "Copies, but grows ever less likely to cooperate"}.single(feld),
		heading{"tullock", "Axelrod 1980", "Cooperates a tenth less than the opponent lately has"}.single(tullock),
	}
}

func newCycler(h heading, p Params) (repeated.Strategy, error) {
	given := p.Text("moves", "CD")
	moves := strings.ToUpper(given)
	if moves == "" || strings.Trim(moves, "CD") != "" {
		return nil, input.Errorf("moves: %s is not a run of the letters C and D, such as CCD", input.Quote(given))
	}
	if len(moves) > maxCycle {
		return nil, input.Errorf("moves: %d are past the limit of %d", len(moves), maxCycle)
	}
	h.description = "Repeats " + moves
	return h.machine(cycle(moves))
}

func numbered(name string, n int) string { return fmt.Sprintf("%s-%d", name, n) }

func cycle(moves string) func(*draft) {
	return func(d *draft) {
		for i, move := range moves {
			p := always()
			if move == 'D' {
				p = never()
			}
			d.state(numbered("step", i+1), p, numbered("step", (i+1)%len(moves)+1))
		}
	}
}

func davis(d *draft) {
	const grace = 10
	// The last round of grace is played in kind or wronged-10.
	for round := 1; round < grace; round++ {
		next := numbered("round", round+1)
		if round+1 == grace {
			next = "kind"
		}
		d.state(numbered("round", round), always(), byOpponent(next, numbered("wronged", round+1)))
	}
	d.state("kind", always(), byOpponent("kind", "unforgiving"))
	for round := 2; round < grace; round++ {
		d.state(numbered("wronged", round), always(), numbered("wronged", round+1))
	}
	d.state(numbered("wronged", grace), always(), "unforgiving")
	d.state("unforgiving", never(), "unforgiving")
}

// feld numbers its states by the rounds played, until its kindness has fallen to a half.
func feld(d *draft) {
	const decline = 200
	for played := 0; played <= decline; played++ {
		then := min(played+1, decline)
		next := byOpponent(numbered("kind", then), numbered("cross", then))
		d.state(numbered("kind", played), big.NewRat(int64(2*decline-played), 2*decline), next)
		if played > 0 {
			d.state(numbered("cross", played), never(), next)
		}
	}
}

// tullock names its states by the opponent's last ten moves, oldest first. It
// cooperates until it has ten, and the first round's is not among them.
func tullock(d *draft) {
	const window = 10
	d.state("opening", always(), "saw")
	for todo := []string{""}; len(todo) > 0; todo = todo[1:] {
		seen, p, kept := todo[0], always(), todo[0]
		if len(seen) == window {
			p, kept = big.NewRat(int64(max(0, strings.Count(seen, "C")-1)), window), seen[1:]
		} else {
			todo = append(todo, seen+"C", seen+"D")
		}
		d.state(strings.TrimSuffix("saw-"+seen, "-"), p, byOpponent("saw-"+kept+"C", "saw-"+kept+"D"))
	}
}
