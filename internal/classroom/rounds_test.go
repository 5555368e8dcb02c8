package classroom

import (
	"sync"
	"sync/atomic"
	"testing"

	"github.com/agon/agon/internal/classroom/register"
)

func TestInterruptingARoundJustAsItEnds(t *testing.T) {
	var k contest
	var stops atomic.Int64
	var over atomic.Bool
	var ending sync.WaitGroup
	ending.Go(func() {
		for !over.Load() {
			k.sittings.Store(int64(1), &sitting{stop: func() { stops.Add(1) }})
			k.sittings.Delete(int64(1))
		}
	})
	for range 500_000 {
		k.interrupt(new(register.Change), register.Round{Number: 1})
	}
	over.Store(true)
	ending.Wait()
	var change register.Change
	before := stops.Load()
	k.interrupt(&change, register.Round{Number: 1})
	if len(change.Rounds) != 1 || stops.Load() != before {
		t.Errorf("after its sitting, a round gave the change %+v", change)
	}
}
