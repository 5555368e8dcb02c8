package cluster

import (
	"context"
	"errors"
	"time"

	"github.com/agon/agon/internal/study"
)

// A Pool keeps workers from one run to the next, and shares them among runs that go on at once.
type Pool struct {
	// Network has the address to listen at, the token and any certificate.
	Network Network
	Lease   time.Duration
	// Note hears who comes and goes.
	Note func(string)
	// Here, if not nil, plays in this process. Its Network is not used.
	Here *Worker
}

// Open starts to listen, and says how workers can join. ca is a file that they need, or "". The caller must call Close.
func (p *Pool) Open(ctx context.Context) (url, ca string, err error) {
	return "", "", errors.ErrUnsupported
}

// Play returns when every job of a run is stored or has failed, and waits for as long as there
// is no worker. Urgent runs get the next free thread. It fails if no worker there can play the run.
func (p *Pool) Play(ctx context.Context, run *study.Run, urgent bool) error {
	return errors.ErrUnsupported
}

// Workers returns the names of those that are there.
func (p *Pool) Workers() []string { return nil }

// Close leaves the workers waiting for the pool to open again.
func (p *Pool) Close() {}
