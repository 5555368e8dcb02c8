package testutil

import (
	"os"
	"testing"
)

// IsLong reports whether AGON_TEST_LONG=1 asks for the tests that take many seconds.
func IsLong() bool { return os.Getenv("AGON_TEST_LONG") == "1" }

// Long marks a slow test. It skips the test unless [IsLong].
func Long(t testing.TB) {
	t.Helper()
	if !IsLong() {
		t.Skip("it is slow; set AGON_TEST_LONG=1")
	}
}
