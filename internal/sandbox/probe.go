package sandbox

import (
	"context"
	"fmt"
	"os"
	"strings"
)

// Support describes a level as it works on this machine, in sentences for people.
type Support struct {
	Level  Level
	Stops  string // what the level stops
	Gaps   string // what it does not stop
	Advice string // why a better level is missing and how to get it; "" at the best
}

// Probe finds the best level that works, by trying it. The environment variable AGON_SANDBOX, set
// to the name of a level, rules out the better ones.
func Probe(ctx context.Context) Support {
	var advice []string
	best := Bubblewrap
	switch name := os.Getenv("AGON_SANDBOX"); name {
	case "", Bubblewrap.String():
	case Landlock.String():
		best = Landlock
	case None.String():
		best = None
	default:
		advice = append(advice, fmt.Sprintf("AGON_SANDBOX=%s is ignored: use bubblewrap, landlock or none.", name))
	}
	if best < Bubblewrap {
		advice = append(advice, fmt.Sprintf("AGON_SANDBOX=%v rules out a better level; unset it to try one.", best))
	}
	support := probe(ctx, best)
	support.Advice = strings.TrimSpace(strings.Join(append(advice, support.Advice), " "))
	return support
}

const unconfined = "An agent can do all that you can: read and change your files, use the network, " +
	"see agon's command line and kill other programs."
