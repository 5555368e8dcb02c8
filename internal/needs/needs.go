// Package needs lets a test skip when a program is missing, unless AGON_TEST_ALL=1 forbids it.
package needs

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

// Program skips the test unless all these programs are on the PATH.
func Program(t testing.TB, names ...string) {
	t.Helper()
	for _, name := range names {
		if _, err := exec.LookPath(name); err != nil {
			Skip(t, name+" is not installed")
		}
	}
}
