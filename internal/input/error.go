// Package input reads what people type and save, and says what is wrong with it.
package input

import (
	"errors"
	"fmt"
	"strconv"
)

// An Error is bad input: something that the user can mend. Its message says
// what is wrong and what would be right.
type Error struct {
	Place   Place
	Message string
}

// A Place is where input came from: a file or flag, and the line and column,
// from 1, where they are known.
type Place struct {
	Source       string
	Line, Column int
}

func (p Place) String() string {
	switch {
	case p.Line == 0:
		return p.Source
	case p.Column == 0:
		return fmt.Sprintf("%s:%d", p.Source, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.Source, p.Line, p.Column)
}

// Errorf returns bad input at this place.
func (p Place) Errorf(format string, args ...any) error {
	return &Error{p, fmt.Sprintf(format, args...)}
}

// Errorf returns bad input whose place the caller knows better.
func Errorf(format string, args ...any) error { return Place{}.Errorf(format, args...) }

func (e *Error) Error() string {
	if e.Place == (Place{}) {
		return e.Message
	}
	return e.Place.String() + ": " + e.Message
}

// IsBad reports whether err is, or wraps, bad input.
func IsBad(err error) bool {
	_, ok := errors.AsType[*Error](err)
	return ok
}

// Quote quotes a user's text for a message, cut short if it is long.
func Quote(text string) string {
	if start := fmt.Sprintf("%.60s", text); start != text {
		return strconv.Quote(start) + "..."
	}
	return strconv.Quote(text)
}
