package runner

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/testutil"
)

func TestSlowChecksMakeWayAndStillEnd(t *testing.T) {
	for _, places := range []int64{1, 4, 100} {
		synctest.Test(t, func(t *testing.T) {
			s, memory := &scheduler{threads: 2}, memoryNeed{processes: 2, each: 1, budget: 2 * places}
			var mu sync.Mutex
			var running, most int64
			// play returns how long ten games took, of which any that is stopped starts again.
			play := func(check bool, game time.Duration) time.Duration {
				began, done, c := time.Now(), int64(0), &request{memoryNeed: memory}
				locked := func(f func()) {
					mu.Lock()
					defer mu.Unlock()
					f()
				}
				if check {
					c.progress = func() (played, left int64) {
						locked(func() { played = done })
						return played, 10 - played
					}
				}
				err := s.run(t.Context(), c, func(ctx context.Context) error {
					locked(func() { running++; most = max(most, running) })
					defer locked(func() { running-- })
					for done < 10 {
						select {
						case <-time.After(game):
							locked(func() { done++ })
						case <-ctx.Done():
							return ctx.Err()
						}
					}
					return nil
				})
				if err != nil {
					t.Error(err)
				}
				return time.Since(began)
			}
			var slow sync.WaitGroup
			for i := range 10 {
				slow.Go(func() { play(i >= 2, 20*time.Second) })
			}
			for _, pause := range []time.Duration{time.Second, 30 * time.Second, 2 * time.Minute} {
				time.Sleep(pause)
				if took := play(true, 400*time.Millisecond); took > 7*time.Second {
					t.Errorf("with memory for %d, a check of 4s took %v", places, took)
				}
			}
			slow.Wait()
			if most > places {
				t.Errorf("%d ran in the memory of %d", most, places)
			}
		})
	}
}

func TestSlowProgramsHoldUpNoCheck(t *testing.T) {
	testutil.Long(t)
	for name, delay := range map[string]string{"asleep": "time.sleep(3600)", "busy": "while True: pass"} {
		t.Run(name, func(t *testing.T) {
			s, rules := newTestClass(t), bosRules(classfile.Check, 1, "follower", "random")
			honest, _ := s.python("honest", "Agent", `return "stubborn"`)
			source, _ := os.ReadFile(honest)
			ctx, stop := context.WithCancel(t.Context())
			var slow sync.WaitGroup
			ended := make(chan string, 10)
			for i := range 6 {
				spec := s.put(fmt.Sprintf("agents/%d/agent.py", i), "import time\n"+delay+"\n"+string(source))
				slow.Go(func() {
					if i > 0 {
						v, err := s.Check(ctx, rules, spec)
						ended <- fmt.Sprint(v, err)
						return
					}
					round := Round{Folder: s.frozen(bosRules(classfile.Practice, 5, "follower")), Entrants: []Entrant{{"entrant-1-v1", spec}}}
					table, err := s.Play(ctx, round)
					ended <- fmt.Sprint(table, err)
				})
			}
			time.Sleep(trialTime + time.Second)
			v, err := s.Check(t.Context(), rules, honest)
			if err != nil || v.Refusal != "" || !slices.ContainsFunc(v.Scores, func(s Score) bool { return s.Against == "follower" }) {
				t.Errorf("got %+v and %v", v, err)
			}
			if len(ended) > 0 {
				t.Errorf("a slow one ended first, with %s", <-ended)
			}
			stop()
			slow.Wait()
		})
	}
}
