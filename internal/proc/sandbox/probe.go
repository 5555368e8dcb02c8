package sandbox

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/agon/agon/internal/input"
)

// Support describes a level as it works on this machine, in sentences for people.
type Support struct {
	Level  Level
	Stops  string // what the level stops
	Gaps   string // what it does not stop
	Advice string // why a better level is missing and how to get it; "" at the best
}

// MaxLevel returns the best level that the environment variable AGON_SANDBOX allows.
// A value that names no level rules out none, and the error says so.
func MaxLevel() (Level, error) {
	value := os.Getenv("AGON_SANDBOX")
	for _, level := range []Level{Bubblewrap, Landlock, None} {
		if value == "" || input.Fold(value) == level.String() {
			return level, nil
		}
	}
	return Bubblewrap, fmt.Errorf("AGON_SANDBOX=%s is ignored: use bubblewrap, landlock or none", input.Line(value))
}

// Probe finds the best level that works, up to the [MaxLevel], by trying it.
func Probe(ctx context.Context) Support {
	best, err := MaxLevel()
	support := probe(ctx, best)
	if err != nil {
		support.Advice = fmt.Sprintf("%v. %s", err, support.Advice)
	} else if best < Bubblewrap {
		support.Advice = fmt.Sprintf("AGON_SANDBOX=%v rules out a better level; unset it to try one. %s", best, support.Advice)
	}
	support.Advice = strings.TrimSpace(support.Advice)
	return support
}

const unconfined = "An agent can do all that you can: read and change your files, use the network, " +
	"see agon's command line and kill other programs."
