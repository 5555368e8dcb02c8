package parallel

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
)

func TestCommitsInOrderWithABoundedLead(t *testing.T) {
	for _, threads := range []int{1, 2, 9} {
		var next atomic.Int64
		err := Ordered(t.Context(), threads, 5000, func(_ context.Context, _ int, job int64) (int64, error) {
			for range job % 7 * (job % 11) {
				runtime.Gosched()
			}
			if job-next.Load() >= int64(threads*maxAhead) {
				t.Errorf("job %d ran too early", job)
			}
			return job * job, nil
		}, func(job, result int64) error {
			if job != next.Load() || result != job*job {
				t.Errorf("got job %d with %d", job, result)
			}
			next.Add(1)
			return nil
		})
		if err != nil || next.Load() != 5000 {
			t.Errorf("%d threads committed %d jobs, %v", threads, next.Load(), err)
		}
	}
}

func TestTheEarliestErrorWinsAndStopsTheRest(t *testing.T) {
	later := make(chan struct{})
	err := Ordered(t.Context(), 4, 1<<60, func(ctx context.Context, _ int, job int64) (int, error) {
		switch {
		case job == 3:
			<-later
		case job == 5:
			close(later)
		case job > 5:
			<-ctx.Done()
		default:
			return 0, nil
		}
		return 0, fmt.Errorf("job %d", job)
	}, func(int64, int) error { return nil })
	if fmt.Sprint(err) != "job 3" {
		t.Errorf("got %v", err)
	}
}

func TestAPanicIsAnError(t *testing.T) {
	err := Ordered(t.Context(), 2, 9, func(context.Context, int, int64) (int, error) { panic("odd") }, func(int64, int) error { return nil })
	if !strings.HasPrefix(fmt.Sprint(err), "panic: odd\n") {
		t.Errorf("got %v", err)
	}
}
