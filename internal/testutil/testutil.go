// Package testutil holds what many packages' tests share: the mark of a long test, skipping
// when a program is missing, files of bad examples, and a context that ends on cue.
package testutil

import (
	"context"
	"os"
	"os/exec"
	"sync/atomic"
	"testing"
)

// Skip skips the test for a reason, or fails it if every test must run.
func Skip(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("AGON_TEST_ALL") == "1" {
		t.Fatalf("AGON_TEST_ALL=1, but %s", reason)
	}
	t.Skip(reason)
}

// NeedProgram skips the test unless all these programs are on the PATH.
func NeedProgram(t testing.TB, names ...string) {
	t.Helper()
	for _, name := range names {
		if _, err := exec.LookPath(name); err != nil {
			Skip(t, name+" is not installed")
		}
	}
}

// Must returns a value, and panics if it came with an error.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// IsLong reports whether AGON_TEST_LONG=1 asks for the tests that take many seconds.
func IsLong() bool { return os.Getenv("AGON_TEST_LONG") == "1" }

// Long marks a slow test. It skips the test unless [IsLong].
func Long(t testing.TB) {
	t.Helper()
	if !IsLong() {
		t.Skip("it is slow; set AGON_TEST_LONG=1")
	}
}

// CancelAfter returns a context whose Err reports cancellation once it has been called so many times.
func CancelAfter(calls int64) context.Context {
	c := &countdown{Context: context.Background()}
	c.left.Store(calls)
	return c
}

// A countdown is the context that CancelAfter returns.
type countdown struct {
	context.Context
	left atomic.Int64
}

func (c *countdown) Err() error {
	if c.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}
