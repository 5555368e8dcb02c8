package fault

import (
	"fmt"
	"runtime/debug"
)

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
