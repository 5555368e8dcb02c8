package live

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/agon/agon/repeated"
)

// A match of 20 rounds takes about 1.3 s here.

func TestAnOutageWithinTheGraceLosesNothing(t *testing.T) {
	for _, silently := range []bool{false, true} {
		simulate(t, "bos-moods", func(r *testServer) {
			r.limit("1s", "0s", 4)
			r.repeats = 4
			s := r.join("exponential-weights", "exponential-weights")
			r.join("negotiator", "negotiator")
			records, _ := r.play(func() {
				// The outages catch lines and answers at different points on their ways.
				for i, length := range []time.Duration{25 * time.Second, 0, time.Second, 0} {
					time.Sleep(time.Duration(500+17*i) * time.Millisecond)
					s.outage(length, silently)
					for strings.Count(s.heard(), "Connected again.") <= i {
						time.Sleep(10 * time.Millisecond)
					}
				}
			}, "live:exponential-weights", "live:negotiator")
			r.sameAsOffline(records, "exponential-weights", "negotiator")
		})
	}
}

func TestAfterTheGraceOnlyMatchesInProgressAreLost(t *testing.T) {
	const away = "timed-out: its laptop was away for longer than the grace period of 30s"
	for _, c := range []struct {
		length time.Duration
		games  int
	}{{40 * time.Second, 8}, {time.Hour, 4}} {
		for _, silently := range []bool{false, true} {
			simulate(t, "bos", func(r *testServer) {
				r.limit("3s", "15s", 2)
				r.settings, r.repeats = "rounds: 20, self-play: false", 4
				s := r.join("ada", "random")
				records, took := r.play(func() {
					time.Sleep(2 * time.Second)
					s.fail(silently)
					time.AfterFunc(min(c.length, 70*time.Second), s.mend)
				}, "live:ada", "reluctant")
				r.expect(records, c.games, "ada", 2, away)
				if took > 65*time.Second {
					r.Errorf("the round took %v", took)
				}
				time.Sleep(time.Minute)
				r.contains(s.heard(), "Connected again.", away)
			})
		}
	}
}

func TestALaptopMayComeLateOrNever(t *testing.T) {
	simulate(t, "bos", func(r *testServer) {
		r.join("a", "random")
		records, took := r.play(func() {
			time.Sleep(20 * time.Second)
			r.arrive("late", "random")
		}, "live:a", "live:late", "live:never")
		r.expect(records, 4, "", 0, "")
		if took < 50*time.Second || took > 53*time.Second {
			r.Errorf("the round took %v, and not a last grace after its last game", took)
		}
	})
}

func TestANewProcessLosesOnlyMatchesInProgress(t *testing.T) {
	for detail, stop := range map[string]func(*testLaptop){
		"its laptop left during the game":        func(s *testLaptop) { s.quit() },
		"its laptop joined anew during the game": func(s *testLaptop) { s.fail(true); s.quit() },
	} {
		simulate(t, "bos", func(r *testServer) {
			r.limit("3s", "15s", 2)
			r.settings, r.repeats = "rounds: 20, self-play: false", 4
			s := r.join("ada", "random")
			records, took := r.play(func() {
				time.Sleep(2 * time.Second)
				stop(s)
				time.Sleep(3 * time.Second)
				r.arrive("ada", "random")
			}, "live:ada", "reluctant")
			r.expect(records, 8, "ada", 2, detail)
			if took > 10*time.Second {
				r.Errorf("the round took %v", took)
			}
		})
	}
}

func TestARoundResumesAfterTheServerRestarts(t *testing.T) {
	simulate(t, "bos-moods", func(r *testServer) {
		r.limit("3s", "15s", 2)
		r.repeats = 2
		s := r.join("negotiator", "negotiator")
		r.join("random", "random")
		run := r.begin("live.db", "live:negotiator", "live:random")
		ctx, crash := context.WithCancel(r.Context())
		time.AfterFunc(2*time.Second, func() { r.answerAll(503); r.shut(); crash() })
		r.hub.Play(ctx, run)
		r.must(run.Close())
		time.Sleep(5 * time.Minute)
		r.restart()
		r.answerAll(0)
		records, _ := r.play(nil, "live:negotiator", "live:random")
		r.sameAsOffline(records, "negotiator", "random")
		r.contains(s.heard(), "a server that has restarted")
	})
}

func TestDroppingBuysLittleTime(t *testing.T) {
	simulate(t, "bos", func(r *testServer) {
		r.limit("3s", "15s", 1)
		r.settings = "rounds: 20, self-play: false"
		laptop := make(chan *testLaptop, 1)
		r.addAgent("dropper", func(*repeated.View) {
			s := <-laptop
			s.outage(25*time.Second, false)
			laptop <- s
			time.Sleep(3 * time.Second)
		})
		laptop <- r.join("ada", "dropper")
		records, took := r.play(nil, "live:ada", "reluctant")
		if faults := faultsOf("ada", records); len(faults) == 0 || len(faults) != len(records) || took > 3*time.Minute {
			r.Errorf("the round took %v, with the faults %q", took, faults)
		}
	})
}
