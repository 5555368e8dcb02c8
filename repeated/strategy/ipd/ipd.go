// Package ipd holds the classic strategies of the iterated Prisoner's Dilemma.
//
// They play any game whose actions are cooperate and defect, in either order.
// Each that needs only finitely many states is a [machine.Machine], read from a
// file or generated, so that the exact solvers can work on it. Those that are
// worked out from a game's payoffs are each a [machine.Maker], and play only
// where they exist. [Entries] lists them all, but the easy way to get one is by
// name, from the catalogue.
package ipd

import (
	"embed"
	"fmt"
	"io/fs"
	"math/big"
	"slices"
	"strings"
	"sync"

	"github.com/agon/agon/repeated"
	"github.com/agon/agon/repeated/machine"
)

// An Entry is a strategy, or a family of them, that has not been built yet.
type Entry struct {
	Name, Description string
	// Source says where the strategy was published, or is "".
	Source string
	// New builds the strategy. It asks for all its parameters, even if it fails.
	New func(Params) (repeated.Strategy, error)
}

// Params supplies a strategy's parameters by name, as the catalogue's Params does.
type Params interface {
	Number(name string, fallback *big.Rat) *big.Rat
	Text(name, fallback string) string
}

// Entries returns the strategies and families, in the order of their names. It
// parses nothing, since every command calls it.
func Entries() []Entry {
	entries := slices.Concat(fromFiles(), clocked(), memoryOnes(), zeroDeterminants(), counters())
	for i, e := range entries {
		if e.Source != "" {
			entries[i].Source += ", as cited by Axelrod-Python"
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries
}

//go:embed machines/*.yaml
var machineFiles embed.FS

func fromFiles() (entries []Entry) {
	files, _ := fs.ReadDir(machineFiles, "machines")
	for _, file := range files {
		data, _ := machineFiles.ReadFile("machines/" + file.Name())
		text := string(data)
		entries = append(entries, Entry{
			Name:        strings.TrimSuffix(file.Name(), ".yaml"),
			Description: lineAfter(text, "\ndescription: "),
			Source:      lineAfter(text, "# Source: "),
			New:         once(func() (repeated.Strategy, error) { return machine.Parse(file.Name(), data) }),
		})
	}
	return entries
}

func lineAfter(text, prefix string) string {
	_, rest, _ := strings.Cut(text, prefix)
	line, _, _ := strings.Cut(rest, "\n")
	return strings.TrimSpace(line)
}

// once builds a strategy without parameters when it is first wanted.
func once(build func() (repeated.Strategy, error)) func(Params) (repeated.Strategy, error) {
	cached := sync.OnceValues(build)
	return func(Params) (repeated.Strategy, error) { return cached() }
}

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
