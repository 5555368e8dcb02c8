package parallel

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
)

func TestSlotsServeTheUrgentFirstAndThenInOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := NewSlots(1)
		s.Take(t.Context(), false)
		var served []int
		var waiting sync.WaitGroup
		for i, urgent := range []bool{false, true, false, true} {
			waiting.Go(func() {
				s.Take(t.Context(), urgent)
				served = append(served, i)
				s.Release()
			})
			synctest.Wait()
		}
		if len(served) > 0 {
			t.Fatal("a second slot was given")
		}
		s.Release()
		if waiting.Wait(); !slices.Equal(served, []int{1, 3, 0, 2}) {
			t.Errorf("they were served as %v", served)
		}
	})
}

func TestOneThatGivesUpLosesNoSlot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := NewSlots(1)
		for try := range 200 {
			s.Take(t.Context(), false) // a lost slot is a deadlock, which synctest reports
			ctx, cancel := context.WithCancel(t.Context())
			go func() {
				if err := s.Take(ctx, try%3 == 0); err == nil {
					s.Release()
				} else if !errors.Is(err, context.Canceled) {
					t.Error(err)
				}
			}()
			synctest.Wait()
			if cancel(); try%2 == 0 { // otherwise its turn comes while it is giving up
				synctest.Wait()
			}
			s.Release()
			if synctest.Wait(); s.free != 1 {
				t.Fatalf("%d slots are free", s.free)
			}
		}
	})
}
