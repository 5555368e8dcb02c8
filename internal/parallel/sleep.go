package parallel

import (
	"context"
	"time"
)

// Sleep waits for d. If the context ends first, it returns the context's cause.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(d):
		return nil
	}
}
