// Package testutil holds what many packages' tests share: the mark of a long test, skipping
// when a program is missing, and files of bad examples.
package testutil

import (
	"os"
	"os/exec"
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
