package sandbox

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/agon/agon/internal/testutil"
)

// onOneCore keeps a script, and so all the load of these tests, to one core. Its work stops by itself.
const onOneCore = `
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
def think(seconds):
    began = time.thread_time()
    while time.thread_time() - began < seconds: pass
def spin(seconds=10):
    until = time.time() + seconds
    while time.time() < until: pass
def stray(work):
    if os.fork() == 0:
        os.setsid()
        if os.fork() == 0: work()
        os._exit(0)
`

// timed runs a script on the clock, from its first line of output to its second.
func (s setup) timed(t *testing.T, limit time.Duration, script string) (took time.Duration, expired bool) {
	r := s.start(t, findPython(t).script(onOneCore+"print('ready')\n"+script+"\nprint('done'); time.sleep(60)"))
	r.line(t)
	clock := &Clock{Process: r.Process, Expire: r.Kill}
	defer clock.Close()
	clock.Start(limit)
	if line, _ := r.output.ReadString('\n'); line != "" && line != "done\n" {
		t.Fatalf("the script said %q", line)
	}
	return clock.Stop()
}

func atEachLevelInTurn(t *testing.T, test func(*testing.T, setup)) {
	for level := None; level <= Bubblewrap; level++ {
		t.Run(level.String(), func(t *testing.T) {
			needLevel(t, level)
			test(t, setup{level: level})
		})
	}
}

func TestClockDoesNotChargeForWaitingForACore(t *testing.T) {
	testutil.Long(t)
	atEachLevelInTurn(t, func(t *testing.T, s setup) {
		load := setup{}.start(t, findPython(t).script(onOneCore+"for _ in range(8): stray(spin)\nprint('busy'); time.sleep(60)"))
		load.line(t)
		for name, script := range map[string]string{
			"itself":      "think(0.12)",
			"in a thread": "import threading; t = threading.Thread(target=think, args=[0.12]); t.start(); t.join()",
			"in a child":  "if os.fork() == 0: think(0.12); os._exit(0)\nos.wait()",
		} {
			if took, expired := s.timed(t, 500*time.Millisecond, script); expired || took < 80*time.Millisecond {
				t.Errorf("120 ms of thinking %s was charged %v; expired = %v", name, took, expired)
			}
		}
	})
}

func TestClockCannotBeCheated(t *testing.T) {
	testutil.Long(t)
	atEachLevelInTurn(t, func(t *testing.T, s setup) {
		for name, script := range map[string]string{
			"sleeping":               "time.sleep(30)",
			"napping":                "for _ in range(9000): time.sleep(0.003)",
			"stopped":                "os.kill(os.getpid(), 19)",
			"behind its own orphans": "for _ in range(12): stray(spin)\nthink(0.2)",
			"behind its own threads": "import threading, hashlib\nfor _ in range(12): threading.Thread(target=hashlib.pbkdf2_hmac, args=['sha1', b'', b'', 10**7]).start()\nthink(0.2)",
			"in children that nobody waits for": `
import signal; signal.signal(signal.SIGCHLD, signal.SIG_IGN)
for _ in range(100):
    r, w = os.pipe()
    if os.fork() == 0: think(0.02); os._exit(0)
    os.close(w); os.read(r, 1); os.close(r)`,
		} {
			if took, expired := s.timed(t, 300*time.Millisecond, script); !expired {
				t.Errorf("%s, it was charged only %v", name, took)
			}
		}
	})
}

func TestClockPausesWorkBetweenMoves(t *testing.T) {
	t.Parallel()
	atEachLevelInTurn(t, func(t *testing.T, s setup) {
		input, moves, err := os.Pipe()
		must(t, err)
		defer input.Close()
		defer moves.Close()
		c := findPython(t).script(onOneCore + "for _ in range(3): stray(lambda: spin(200))\nprint('ready')\nfor line in sys.stdin: print(line.strip())")
		c.Stdin = input
		r := s.start(t, c)
		clock := &Clock{Process: r.Process, Expire: r.Kill, Pause: true}
		defer clock.Close()
		for _, word := range []string{"ready", "again"} {
			clock.Start(patience)
			if word != "ready" {
				moves.WriteString(word + "\n")
			}
			if got := r.line(t); got != word {
				t.Fatalf("got %q, want %q", got, word)
			}
			clock.Stop()
			// The strays would stop by themselves only after this deadline.
			for deadline := time.Now().Add(patience); r.activity().runnable; time.Sleep(5 * time.Millisecond) {
				if time.Now().After(deadline) {
					t.Fatalf("it still runs after %q", word)
				}
			}
		}
	})
}

func TestClockEndsAProgramThatUndoesItsPause(t *testing.T) {
	testutil.Long(t)
	r := setup{}.start(t, findPython(t).script(onOneCore+"print('ready'); think(4)"))
	r.line(t)
	clock := &Clock{Process: r.Process, Expire: r.Kill, Pause: true}
	defer clock.Close()
	clock.Start(0)
	clock.Stop()
	// This stands for any way in which a program could have itself continued.
	for !r.ended() {
		resume(r.activity().processes)
		time.Sleep(time.Millisecond)
	}
	if out, exit := r.finish(t); !strings.Contains(exit.Limit, "while it was paused") {
		t.Errorf("exit = %+v\n%s", exit, out)
	}
}

func TestClockCharges(t *testing.T) {
	const ms = time.Millisecond
	one, two := []int{1}, []int{1, 2}
	for name, c := range map[string]struct {
		before          []int
		sample          activity
		charged, refund time.Duration
	}{
		"waiting for a core": {one, activity{10 * ms, true, one}, 10 * ms, 30 * ms},
		"on several cores":   {one, activity{400 * ms, true, two}, 100 * ms, 0},
		"asleep":             {one, activity{0, false, one}, 100 * ms, 0},
		"a child has gone":   {two, activity{0, true, one}, 100 * ms, 0},
		"nothing is known":   {nil, activity{}, 100 * ms, 0},
	} {
		began := time.Now()
		clock := Clock{timing: timing{began: began, sampled: began}, sample: activity{processes: c.before}, unsampled: 30 * ms}
		clock.charge(began.Add(100*ms), c.sample)
		if refund := clock.Refund(); clock.timing.charged != c.charged || refund != c.refund {
			t.Errorf("%s: charged %v and refunded %v, want %v and %v", name, clock.timing.charged, refund, c.charged, c.refund)
		}
	}
}

func TestClockBoundsTheRealTime(t *testing.T) {
	for waited, want := range map[time.Duration]bool{39 * time.Second: false, 41 * time.Second: true} {
		began := time.Now()
		clock := Clock{Expire: func() {}, timing: timing{limit: time.Second, began: began, sampled: began.Add(waited)}}
		clock.enforce()
		clock.enforce() // after readGrace
		if clock.expired != want {
			t.Errorf("after waiting %v for a core, expired = %v", waited, clock.expired)
		}
	}
}
