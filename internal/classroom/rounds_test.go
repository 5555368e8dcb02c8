package classroom

import (
	"sync"
	"sync/atomic"
	"testing"

	"github.com/agon/agon/internal/classroom/classdb"
)

func TestInterruptingARoundJustAsItEnds(t *testing.T) {
	var comp HostedCompetition
	var stops atomic.Int64
	var over atomic.Bool
	var ending sync.WaitGroup
	ending.Go(func() {
		for !over.Load() {
			comp.attempts.Store(int64(1), &roundAttempt{stop: func() { stops.Add(1) }})
			comp.attempts.Delete(int64(1))
		}
	})
	for range 500_000 {
		comp.interrupt(new(classdb.Change), classdb.Round{Number: 1})
	}
	over.Store(true)
	ending.Wait()
	var change classdb.Change
	before := stops.Load()
	comp.interrupt(&change, classdb.Round{Number: 1})
	if len(change.Rounds) != 1 || stops.Load() != before {
		t.Errorf("after its attempt, a round gave the change %+v", change)
	}
}
