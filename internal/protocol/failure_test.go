package protocol

import (
	"context"
	"testing"

	"github.com/agon/agon/internal/protocol/exits"
)

func TestOnlyACrashThatIsNewWaitsForAStop(t *testing.T) {
	t.Parallel()
	program := new(Program)
	for _, words := range []string{"", "KeyError: 1"} {
		if err := (&process{ctx: t.Context(), program: program}).awaitStop(words); err != nil {
			t.Fatal(err)
		}
	}
	// A wait shows by its noticing that agon was stopped.
	stopped, stop := context.WithCancel(t.Context())
	stop()
	for _, c := range []struct {
		words, signal string
		waits         bool
	}{{"KeyError: 1", "", false}, {"KeyError: 1", "SIGTERM", true}, {"SystemExit", "", true}, {"", "", true}} {
		p := &process{ctx: stopped, program: program, exit: exits.Status{Signal: c.signal}}
		if err := p.awaitStop(c.words); (err != nil) != c.waits {
			t.Errorf("%+v gives %v", c, err)
		}
	}
}
