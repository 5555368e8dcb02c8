package needs

import (
	"os"
	"testing"
)

// Long reports whether AGON_TEST_LONG=1 asks for the tests that take many seconds.
func Long() bool { return os.Getenv("AGON_TEST_LONG") == "1" }

// Time skips the test unless [Long].
func Time(t testing.TB) {
	t.Helper()
	if !Long() {
		t.Skip("it is slow; set AGON_TEST_LONG=1")
	}
}
