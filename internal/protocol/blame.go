package protocol

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/protocol/exits"
)

// Whoever stops a service signals its processes one by one, in any order. So when an agent dies,
// agon waits to see if it is to be stopped too, and only then blames the agent.
const (
	// longStopWait follows a death that looks like a signal's work.
	longStopWait = 3 * time.Second
	// shortStopWait follows any other, since an agent can handle a signal, or lose a child to one.
	shortStopWait = 200 * time.Millisecond
)

// A shortage may have passed by the time that agon looks for it. So an agent that
// blames one for not starting gets a few more tries, if they are quick.
const (
	maxStartRetries     = 4
	longestRetriedStart = 5 * time.Second
)

// hostError returns an error if what looks like the fault of a process, which has ended, is the host's.
// The evidence is what the process said of it.
func (p *process) hostError(kind fault.Kind, evidence string) error {
	if p.exit.Limit != "" {
		return nil
	}
	if exits.MentionsShortage(evidence + p.log.tail()) {
		if err := p.host.System.CheckRoom(p.host.Memory); err != nil {
			return fmt.Errorf("cannot run %s: %w", p.program.Name, err)
		}
	}
	if kind != fault.Crashed {
		return nil
	}
	if err := p.awaitStop(p.executable.RealPaths(evidence)); err != nil {
		return err
	}
	if p.exit.Outside != "" {
		return fmt.Errorf("%s could not play on, through no fault of its own: %s", p.program.Name, p.exit.Outside)
	}
	return nil
}

// reportsShortage reports whether an error is the fault of an agent that says it was refused something.
func reportsShortage(err error) bool {
	f, isFault := errors.AsType[*fault.Error](err)
	return isFault && exits.MentionsShortage(f.Detail+f.Log)
}

// awaitStop returns the context's error if that ends soon. So that no program can hold up a run, it gets
// the long wait only until that has once been in vain, and none if it dies with the same message as last time.
func (p *process) awaitStop(evidence string) error {
	signalled := p.exit.Terminated() && !p.expired || p.exit.Outside != "" || strings.Contains(evidence, "KeyboardInterrupt")
	if !signalled && p.program.lastCrash.Load() == evidence {
		return nil
	}
	wait := shortStopWait
	if signalled && !p.program.stopsItself.Load() {
		wait = longStopWait
	}
	select {
	case <-p.ctx.Done():
		return p.ctx.Err()
	case <-time.After(wait):
	}
	if signalled {
		p.program.stopsItself.Store(true)
	} else if evidence != "" {
		p.program.lastCrash.Store(evidence)
	}
	return nil
}
