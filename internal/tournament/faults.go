package tournament

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/random"
)

// An Incident is a fault, with what it takes to play that game again.
type Incident struct {
	*fault.Error
	// Entrants are in the order of their seats, and Seed is the game's own.
	Entrants []string    `json:"entrants"`
	Seed     random.Seed `json:"seed"`
}

// A FaultRecord counts one entrant's faults, and the games that it forfeited once it was retired.
type FaultRecord struct {
	Faults   int64     `json:"faults"`
	Forfeits int64     `json:"forfeits"`
	Retired  bool      `json:"retired"`
	First    *Incident `json:"first_fault,omitempty"`
}

// Merge adds the record of some later games.
func (r *FaultRecord) Merge(later FaultRecord) {
	r.Faults += later.Faults
	r.Forfeits += later.Forfeits
	r.First = cmp.Or(r.First, later.First)
}

// Cell returns the record as a table of standings shows it.
func (r FaultRecord) Cell() string {
	if r.Retired {
		return report.Int(r.Faults) + ", retired"
	}
	return report.Int(r.Faults)
}

// ExplainFaults lists each entrant's first fault, or returns nothing if nobody faulted.
// The policy is a sentence on how a game with a fault is scored, and turn is as in [Terms].
func ExplainFaults(policy, turn string, retireAfter int, names []string, records []FaultRecord) []report.Table {
	var faults []string
	for entrant, r := range records {
		if f := r.First; f != nil {
			others := input.List(slices.Compact(slices.Clone(f.Entrants)), "and")
			faults = append(faults, fmt.Sprintf("  %s, first %s of the game with seed %v (%s): %s",
				names[entrant], When(f.Error, turn), f.Seed, others, input.Line(f.Error.Error())))
		}
	}
	if faults == nil {
		return nil
	}
	lines := []string{policy}
	if retireAfter > 0 {
		lines = append(lines, fmt.Sprintf("After %s an entrant is retired, and forfeits its remaining games in the same way.", report.Count(retireAfter, "fault")))
	}
	if slices.ContainsFunc(records, func(r FaultRecord) bool { return r.First != nil && r.First.AtEnd }) {
		lines = append(lines, "A fault at the end of a game is only counted: it changes no score, and retires nobody.")
	}
	return []report.Table{report.Paragraph(append(lines, faults...)...)}
}

// When says at which point of its game a fault came, as in "in round 3".
func When(f *fault.Error, turn string) string {
	if f.AtEnd {
		return "at the end"
	}
	if f.Turn == 0 {
		return "at the start"
	}
	return fmt.Sprintf("in %s %d", turn, f.Turn)
}

// DescribeFault returns the full account of a fault that stopped a game. It leaves out
// the log if that was echoed, since the user has then seen it go by.
func DescribeFault(who string, f *fault.Error, turn string, echoed bool) error {
	account := fmt.Sprintf("%s faulted %s: %s", who, When(f, turn), input.Line(f.Error()))
	if f.Sent != "" {
		account += "\nIt had been sent:\n" + f.Sent
	}
	if log := strings.TrimRight(f.Log, " \n"); log != "" && !echoed {
		if f.Sent != "" {
			account += "\nThe end of its standard error:"
		}
		account += "\n" + log
	}
	return errors.New(account)
}
