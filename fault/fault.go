// Package fault describes the ways in which an agent or player can fail.
//
// A fault is the entrant's own doing, and costs only the entrant. Any other
// error that stops a game is the host's, and is never turned into a score.
//
// An [Error] is one fault, of some [Kind], and a [Reporter] is an entrant that
// can name its own. [IsBadInput] picks out the errors that the user can mend.
package fault

import (
	"fmt"
	"runtime/debug"

	"github.com/agon/agon/internal/input"
)

// IsBadInput reports whether err is, or wraps, one of this module's refusals of
// a file, name, number or setting. Its message says what would be right, and is
// fit to show to whoever gave it. The command line exits 2 for these errors.
func IsBadInput(err error) bool { return input.IsBad(err) }

// A Kind says what went wrong.
type Kind string

// The kinds of fault.
const (
	DidNotStart Kind = "did-not-start"
	Crashed     Kind = "crashed"
	TimedOut    Kind = "timed-out"
	IllegalMove Kind = "illegal-move"
	// Garbled is a line that is no answer, or is too long.
	Garbled     Kind = "garbled"
	OutOfMemory Kind = "out-of-memory"
)

// An Error is one fault.
type Error struct {
	Kind Kind `json:"kind"`
	// Turn is the round or turn being chosen, from 1; 0 before the first.
	Turn int `json:"turn"`
	// AtEnd says that it came after the game, when the entrant was told of the
	// end. Turn is then the last one, and every score stands.
	AtEnd bool `json:"at_end,omitempty"`
	// Detail is one sentence for the entrant's author.
	Detail string `json:"detail"`
	// Log is a stack trace, or the last that the entrant printed.
	Log string `json:"log,omitempty"`
	// Sent holds the lines that another process had been sent and not yet answered.
	Sent string `json:"sent,omitempty"`
}

func (e *Error) Error() string { return string(e.Kind) + ": " + e.Detail }

// Brief returns the fault without its log and what was sent, which may quote the entrant's code and paths.
// It is nil for nil.
func (e *Error) Brief() *Error {
	if e == nil {
		return nil
	}
	return &Error{Kind: e.Kind, Turn: e.Turn, AtEnd: e.AtEnd, Detail: e.Detail}
}

// Forfeits reports whether the fault cost its entrant the rest of the game. It is false for nil.
func (e *Error) Forfeits() bool { return e != nil && !e.AtEnd }

// A Reporter is an agent or player that can say why it has no move to give.
// It returns an illegal move, and the engine then asks for the reason: an
// [*Error] for a fault, anything else for a failure of the host.
type Reporter interface {
	Err() error
}

// Illegal returns the error for an illegal move by who: its own account if it
// is a [Reporter] with one to give, else an [IllegalMove] with this detail.
func Illegal(who any, turn int, detail string) error {
	if r, ok := who.(Reporter); ok && r.Err() != nil {
		return r.Err()
	}
	return &Error{Kind: IllegalMove, Turn: turn, Detail: detail}
}

// Panicked returns the fault for a recovered panic. Call it from the deferred
// function, while the stack still shows the cause.
func Panicked(value any, turn int) *Error {
	return &Error{Kind: Crashed, Turn: turn, Detail: fmt.Sprint("panic: ", value), Log: string(debug.Stack())}
}
