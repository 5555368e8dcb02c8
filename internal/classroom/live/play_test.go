package live

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/repeated"
	"github.com/agon/agon/repeated/machine"
)

// joinAll has each agent join under its own name, and returns the arguments for them.
func (r *testServer) joinAll(agents ...string) (specs []string) {
	for _, agent := range agents {
		r.join(agent, agent)
		specs = append(specs, "live:"+agent)
	}
	return specs
}

func TestLiveMatchesAreTheOfflineOnes(t *testing.T) {
	for _, game := range []string{"bos", "bos-moods"} {
		simulate(t, game, func(r *testServer) {
			r.settings, r.repeats = "rounds: 20, noise: 0.1", 2
			specs := r.joinAll("random", "exponential-weights", "negotiator")
			follower, _ := r.catalog.Agents.Get("follower")
			r.join("follower", r.write("mine.yaml", string(follower.(*machine.Machine).Source())))
			records, took := r.play(nil, append(specs, "live:follower", "fictitious-play", "reluctant")...)
			r.sameAsOffline(records, "random", "exponential-weights", "negotiator", "follower", "fictitious-play", "reluctant")
			// Were the seats asked in turn, or the matches played in turn, it would take twice as long or more.
			if took > 20*80*time.Millisecond {
				r.Errorf("20 rounds took %v", took)
			}
		})
	}
}

func TestLiveGatherIsTheOfflineOne(t *testing.T) {
	for _, teams := range []string{"single", "mixed"} {
		simulate(t, "", func(r *testServer) {
			r.limit("3s", "15s", 4) // fewer than a team
			r.settings, r.repeats = "n: 5, boards: '7x6,2x9,8x1', max-turns: 12, teams: "+teams, 2
			records, took := r.play(nil, append(r.joinAll("random", "hunter", "champion"), "sweeper")...)
			r.sameAsOffline(records, "random", "hunter", "champion", "sweeper")
			if took > 6*12*80*time.Millisecond {
				r.Errorf("6 games of 12 turns took %v", took)
			}
		})
	}
}

func TestLaptopsPlayOnlyInAClass(t *testing.T) {
	r := onLoopback(t, "bos")
	run := r.begin("x.db", "live:ada", "random")
	defer run.Close()
	err := run.PlayHere(t.Context(), sweep.ExecutorOptions{})
	r.contains(fmt.Sprint(err), `"live:ada" is on a student's laptop`)
	if !input.IsBad(err) {
		t.Errorf("%v is not bad input", err)
	}
}

func TestTheServerKeepsTheTime(t *testing.T) {
	simulate(t, "bos", func(r *testServer) {
		r.limit("3s", "15s", 1)
		r.settings = "rounds: 5, self-play: false"
		r.addAgent("banker", func(v *repeated.View) { time.Sleep(5500 * time.Millisecond) })
		r.addAgent("spender", func(v *repeated.View) {
			if v.Played() < 3 {
				time.Sleep(8500 * time.Millisecond)
			}
		})
		s := r.join("spender", "spender")
		// One that waits for a slow opponent is not on the clock.
		records, _ := r.play(nil, "live:spender", "random")
		r.expect(records, 2, "spender", 2, "timed-out: its laptop sent no answer within the --move-timeout of 3s")
		time.Sleep(time.Minute)
		r.contains(s.heard(), "is forfeited from move 3: timed-out", "2 games played, 0 in progress, 2 faults.")
		records, _ = r.play(nil, r.joinAll("banker", "random")...)
		r.expect(records, 2, "", 0, "")
	})
}

func TestALaptopJustWithinEachMovesLimitCannotStretchTheRound(t *testing.T) {
	simulate(t, "bos", func(r *testServer) {
		r.limit("3s", "15s", 1)
		r.settings = "rounds: 100, self-play: false"
		r.addAgent("dawdler", func(*repeated.View) { time.Sleep(2900 * time.Millisecond) })
		// Each of the two games would take five minutes.
		records, took := r.play(nil, r.joinAll("dawdler", "random")...)
		r.expect(records, 2, "dawdler", 2, "game-timeout of 43s")
		if took > 2*time.Minute {
			r.Errorf("the round took %v", took)
		}
	})
}

func TestAnOutageIsNotChargedToTheGame(t *testing.T) {
	simulate(t, "bos", func(r *testServer) {
		r.competition.Rules[classfile.Live].Settings["game-timeout"] = "3s"
		r.restart()
		s := r.join("ada", "random")
		records, _ := r.play(func() {
			time.Sleep(500 * time.Millisecond)
			s.outage(20*time.Second, true)
		}, "live:ada", "reluctant")
		r.expect(records, 4, "", 0, "")
	})
}

func TestASlowLaptopDoesNotHoldUpTheOthers(t *testing.T) {
	simulate(t, "bos", func(r *testServer) {
		r.limit("3s", "15s", 4)
		r.settings, r.repeats = "rounds: 5", 6
		var quick atomic.Int64
		r.addAgent("quick", func(*repeated.View) { quick.Add(1) })
		r.addAgent("slow", func(*repeated.View) { time.Sleep(700 * time.Millisecond) })
		r.join("slow", "slow")
		r.join("a", "quick")
		r.join("b", "quick")
		records, _ := r.play(func() {
			time.Sleep(12 * time.Second)
			if moves := quick.Load(); moves < 4*6*2*5 {
				r.Errorf("the quick laptops have made only %d moves", moves)
			}
		}, "live:slow", "live:a", "live:b")
		r.expect(records, 9*6, "", 0, "")
	})
}

func TestAPanicCostsOneMatch(t *testing.T) {
	simulate(t, "bos-moods", func(r *testServer) {
		r.addAgent("fragile", func(v *repeated.View) {
			if v.Role() == 1 && v.Played() == 3 {
				panic("oops")
			}
		})
		records, _ := r.play(nil, r.joinAll("fragile", "random")...)
		r.expect(records, 4, "fragile", 2, "crashed: panic: oops")
	})
}

func TestAStoppedRoundStoresNoFault(t *testing.T) {
	simulate(t, "bos", func(r *testServer) {
		r.limit("3s", "15s", 2)
		specs := r.joinAll("random", "negotiator")
		run := r.begin("live.db", specs...)
		ctx, cancel := context.WithTimeout(r.Context(), 2*time.Second)
		defer cancel()
		if err := r.hub.Play(ctx, run); !errors.Is(err, context.DeadlineExceeded) || run.Left() == 0 || run.Left() == 4 {
			r.Errorf("got %v, with %d games left", err, run.Left())
		}
		r.must(run.Close())
		records, _ := r.play(nil, specs...)
		r.sameAsOffline(records, "random", "negotiator")
	})
}

func TestPresenceAndNotes(t *testing.T) {
	simulate(t, "bos", func(r *testServer) {
		b, a := r.join("b", "reluctant"), r.join("a", "random")
		present := func(want string) {
			r.Helper()
			if got := string(testutil.Must(json.Marshal(r.hub.Present()))); got != want {
				r.Errorf("got %s, want %s", got, want)
			}
		}
		r.hub.Tell("a", "Good \x1b[31mluck")
		r.hub.Tell("nobody", "Hello")
		time.Sleep(time.Minute)
		r.contains(a.heard(), input.Line("Good \x1b[31mluck"))
		present(`{"a":{"agent":"random","connected":true,"delay_ms":60},"b":{"agent":"reluctant","connected":true,"delay_ms":60}}`)
		a.fail(true)
		b.quit()
		time.Sleep(2 * time.Second)
		present(`{"a":{"agent":"random","connected":false,"delay_ms":60}}`)
		time.Sleep(30 * time.Second)
		present("{}")
		r.refused(b, context.Canceled.Error())
	})
}

func TestRefusals(t *testing.T) {
	simulate(t, "bos-moods", func(r *testServer) {
		for agent, reason := range map[string]string{
			"hunter":       "it is not for the family \"repeated\"",
			"tit-for-tat":  "cannot play bos-moods",
			"mood-swinger": "plays only one role of bos-moods",
			"relucant":     "reluctant",
			"stdio:me":     "name the agent's file or folder",
		} {
			r.refused(r.arrive("a", agent), reason)
		}
		first := r.join("a", "random")
		second := r.join("a", "random")
		r.refused(first, "has taken this one's place")

		// One that was away hears of it when it is back, and does not take its place again.
		second.fail(true)
		third := r.join("a", "random")
		second.mend()
		r.refused(second, "has taken this one's place")
		third.fail(true)
		r.hub.Dismiss("a", "you are disqualified")
		third.mend()
		r.refused(third, "you are disqualified")

		s := r.join("a", "random")
		r.hub.Dismiss("a", "your token was reissued")
		r.refused(s, "your token was reissued")

		s = r.join("a", "random")
		r.answerAll(http.StatusBadGateway)
		r.refused(r.arrive("b", "random"), "502")
		s.outage(time.Minute, false)
		time.Sleep(time.Minute)
		r.answerAll(http.StatusForbidden)
		r.refused(s, "403 Forbidden: not you")
	})
}

// A class's laptops should all be busy until near the end: here, 6 waves of matches are the least that could do.
func TestSeatsAreKeptFull(t *testing.T) {
	testutil.Long(t)
	simulate(t, "bos", func(r *testServer) {
		r.limit("3s", "15s", 8)
		r.settings, r.delay = "rounds: 2", 200*time.Millisecond
		var specs []string
		for i := range 24 {
			r.join(fmt.Sprint("e", i), "random")
			specs = append(specs, fmt.Sprint("live:e", i))
		}
		records, took := r.play(nil, specs...)
		if wave := 2 * 420 * time.Millisecond; len(records) != 24*24 || took > 8*wave {
			r.Errorf("%d matches took %v, which is %d waves", len(records), took, took/wave)
		}
	})
}
