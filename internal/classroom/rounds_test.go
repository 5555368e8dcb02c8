package classroom

import (
	"sync"
	"sync/atomic"
	"testing"

	"github.com/agon/agon/internal/classroom/classdb"
)

func TestInterruptingARoundJustAsItEnds(t *testing.T) {
	var k hostedCompetition
	var stops atomic.Int64
	var over atomic.Bool
	var ending sync.WaitGroup
	ending.Go(func() {
		for !over.Load() {
			k.attempts.Store(int64(1), &roundAttempt{stop: func() { stops.Add(1) }})
			k.attempts.Delete(int64(1))
		}
	})
	for range 500_000 {
		k.interrupt(new(classdb.Change), classdb.Round{Number: 1})
	}
	over.Store(true)
	ending.Wait()
	var change classdb.Change
	before := stops.Load()
	k.interrupt(&change, classdb.Round{Number: 1})
	if len(change.Rounds) != 1 || stops.Load() != before {
		t.Errorf("after its sitting, a round gave the change %+v", change)
	}
}
