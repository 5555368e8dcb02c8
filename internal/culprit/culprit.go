// Package culprit words the faults that the engines catch themselves.
package culprit

import (
	"fmt"
	"runtime/debug"

	"github.com/agon/agon/fault"
)

// Illegal returns the error for an illegal move by who: its own account if it
// is a [fault.Reporter] with one to give, else an [fault.IllegalMove] with this detail.
func Illegal(who any, turn int, detail string) error {
	if r, ok := who.(fault.Reporter); ok && r.Err() != nil {
		return r.Err()
	}
	return &fault.Error{Kind: fault.IllegalMove, Turn: turn, Detail: detail}
}

// Panicked returns the fault for a recovered panic. Call it from the deferred
// function, while the stack still shows the cause.
func Panicked(value any, turn int) *fault.Error {
	return &fault.Error{Kind: fault.Crashed, Turn: turn, Detail: fmt.Sprint("panic: ", value), Log: string(debug.Stack())}
}
