//go:build unix

package cluster_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/agon/agon/internal/cluster"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/proc"
	"github.com/agon/agon/internal/proc/sandbox"
	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/internal/testutil"
)

func TestAClassPlaysRunsAtOnceWithinItsThreads(t *testing.T) {
	t.Parallel()
	c := newClass(t, nil)
	var calls []*playCall
	for i := range 6 {
		calls = append(calls, c.play(newWorkDir(t, tournament(10+i)), false))
	}
	a, b := c.startGatedWorker("a", c.url, 3), c.startGatedWorker("b", c.url, 2)
	c.until("five matches", func() bool { return a.now.Load()+b.now.Load() == 5 })
	calls[1].cancel()
	if err := calls[1].wait(); !errors.Is(err, context.Canceled) {
		t.Error("a cancelled run:", err)
	}
	a.release()
	b.release()
	calls[1] = c.play(calls[1].workDir, false)
	for _, call := range calls {
		call.succeeds()
	}
	if a.most.Load() != 3 || b.most.Load() != 2 {
		t.Errorf("the workers played %d and %d at once", a.most.Load(), b.most.Load())
	}
	if a.count("Joined") != 1 || c.count("\n") != 2 || !slices.Equal(c.coordinator.Workers(), []string{"a", "b"}) {
		t.Error(a.said(), c.said(), c.coordinator.Workers())
	}
}

func TestRoundsTakeTurns(t *testing.T) {
	t.Parallel()
	c := newClass(t, nil)
	h := c.startGatedWorker("only", c.url, 1)
	c.play(newWorkDir(t, tournament(100_000)), false)
	c.until("a match", func() bool { return h.now.Load() == 1 })
	second := c.play(newWorkDir(t, strings.Replace(tournament(2), "moody", "hasty", 1)), false)
	c.until("the end of the second round", func() bool {
		select {
		case h.gate <- struct{}{}:
		default:
		}
		return len(second.ended) > 0
	})
	c.must(second.wait())
}

func TestACheckWaitsOnlyForMemory(t *testing.T) {
	t.Parallel()
	c := newClass(t, nil)
	h := c.startGatedWorker("only", c.url, 1)
	stuck := []*playCall{c.play(newWorkDir(t, tournament(5)), false)}
	for range mostChecks - 1 {
		stuck = append(stuck, c.play(newWorkDir(t, tournament(5)), true))
	}
	c.until("a match of each", func() bool { return h.now.Load() == mostChecks })
	for range 2 {
		c.play(newWorkDir(t, "{family: spatial, seed: 7, repeats: 3, settings: {size: 10, steps: 3}}"), true).succeeds()
	}
	for range 2 {
		stuck = append(stuck, c.play(newWorkDir(t, tournament(5)), true))
	}
	c.until("one more", func() bool { return h.now.Load() > mostChecks })
	time.Sleep(300 * time.Millisecond)
	if now := h.now.Load(); now != mostChecks+1 {
		t.Errorf("%d matches are played, with one thread and the memory for %d checks", now, mostChecks)
	}
	h.release()
	for _, call := range stuck {
		call.succeeds()
	}
}

func TestAClassOutlivesAWorker(t *testing.T) {
	t.Parallel()
	c := newClass(t, shortLease)
	line := c.proxy()
	doomed := c.startGatedWorker("doomed", line.url, 2)
	round, check := c.play(newWorkDir(t, tournament(20)), false), c.play(newWorkDir(t, tournament(1)), true)
	c.until("three matches", func() bool { return doomed.now.Load() == 3 })
	line.cut()
	heir := c.startGatedWorker("heir", c.url, 2)
	heir.release()
	round.succeeds()
	check.succeeds()
	if c.count("doomed was lost") != 1 {
		t.Error(c.said())
	}
}

func TestACheckDoesNotWaitOutTheLeaseOfADeadWorker(t *testing.T) {
	t.Parallel()
	c := newClass(t, func(p *cluster.Coordinator) { p.Lease = time.Hour })
	line := c.proxy()
	c.startGatedWorker("dead", line.url, 1)
	line.cut()
	check := c.play(newWorkDir(t, tournament(1)), true)
	c.startGatedWorker("heir", c.url, 1).release()
	check.succeeds()
}

func TestAWorkerOutlivesItsCoordinator(t *testing.T) {
	t.Parallel()
	c := newClass(t, nil)
	h := c.startGatedWorker("only", c.url, 1)
	round := c.play(newWorkDir(t, tournament(30)), false)
	c.until("a match", func() bool { return h.now.Load() == 1 })
	c.coordinator.Close()
	if err := round.wait(); !errors.Is(err, cluster.ErrClosed) {
		t.Error("a run whose coordinator closed:", err)
	}
	if err := c.play(round.workDir, false).wait(); !errors.Is(err, cluster.ErrClosed) || c.coordinator.Workers() != nil {
		t.Error("a closed coordinator:", err)
	}
	h.release()
	c.open(c.address(), nil)
	c.play(round.workDir, false).succeeds()
}

func TestAClassPlaysHere(t *testing.T) {
	t.Parallel()
	c := newClass(t, func(p *cluster.Coordinator) {
		p.Here = &cluster.Worker{Name: "here", Sandbox: true, Runtime: experiment.Runtime{Catalog: testCatalog(), System: proc.System{}, Threads: 2}}
	})
	c.play(newWorkDir(t, tournament(5)), true).succeeds()
	c.play(newWorkDir(t, "{family: spatial, seed: 7, repeats: 3, settings: {size: 10, steps: 3}}"), false).succeeds()
}

func TestARunThatDiffersByOneFileFetchesOne(t *testing.T) {
	t.Parallel()
	const files, size = 10, 50_000
	c := newClass(t, nil)
	line := c.proxy()
	c.startGatedWorker("only", line.url, 1)
	l := newWorkDir(t, "{family: spatial, seed: 7, settings: {steps: 1}, sweep: {init: [0.txt, 1.txt, 2.txt, 3.txt, 4.txt, 5.txt, 6.txt, 7.txt, 8.txt, 9.txt]}}")
	write := func(file, defectors int) {
		l.write(fmt.Sprint(file, ".txt"), strings.Repeat(strings.Repeat("D", defectors)+strings.Repeat("C", 499-defectors)+"\n", size/500))
	}
	for file := range files {
		write(file, file+1)
	}
	c.must(c.play(l, false).wait())
	write(1, 99)
	first := line.bytes.Load()
	c.play(l, false).succeeds()
	// On a busy machine a request may be repeated, and its file come more than once.
	if second := line.bytes.Load() - first; first/size < files || second/size < 1 || second/size > files/2 {
		t.Errorf("it fetched %d bytes, and then %d", first, second)
	}
}

// worker starts the real command.
func (c *class) worker(flags string, env ...string) *process {
	return c.start("worker "+c.url+" --threads 2 --token "+string(c.coordinator.Network.Token)+flags, env...)
}

// submit makes a check of a folder with a manifest and some Python.
func submit(t *testing.T, manifest, assertions string) *workDir {
	l := newWorkDir(t, "{family: repeated, seed: 7, repeats: 1, settings: {game: bos, agents: [entrant, reluctant], rounds: 5, self-play: false, move-timeout: 30s, sandbox: false}}")
	l.write("entrant/agon.yaml", manifest)
	l.write("entrant/a.py", `import glob, os
from agon import Agent, Match

class Entrant(Agent):
    def act(self, match: Match) -> str:
        `+assertions+`
        return match.my_actions[0]
`)
	return l
}

func TestAWorkerRefusesOneRunAndServesTheOthers(t *testing.T) {
	t.Parallel()
	c := newClass(t, nil)
	w := c.worker("", "AGON_SANDBOX=none")
	for range 2 {
		if err := c.play(submit(t, "", "pass"), true).wait(); !errors.Is(err, cluster.ErrRefused) || !strings.Contains(err.Error(), "no sandbox works") {
			t.Error("a program with no sandbox:", err)
		}
	}
	if strings.Count(w.await("(?s).*no sandbox works.*"), "no sandbox works") != 1 || c.count("no sandbox works") != 1 {
		t.Error("each side should say so once:", c.said())
	}
	disguise := func(s *sweep.Definition) { s.Inputs["entrant"].Program = false }
	if err := c.play(submit(t, "", "pass"), false, disguise).wait(); !errors.Is(err, cluster.ErrRefused) || !strings.Contains(err.Error(), "no sandbox works") {
		t.Error("a program that its sweep does not declare:", err)
	}
	c.play(newWorkDir(t, tournament(3)), false).succeeds()
	w.signal(syscall.SIGTERM)
	w.exits(130, "played 6 jobs")
}

func TestAnIdleClassIsAnAnswer(t *testing.T) {
	t.Parallel()
	testutil.Long(t)
	c := newClass(t, shortLease)
	w := c.worker(" --wait 3s")
	w.await("Joined")
	time.Sleep(4 * time.Second)
	c.play(newWorkDir(t, tournament(1)), true).succeeds()
	c.coordinator.Close()
	w.exits(1, "no coordinator with this token answered")
}

func needSandboxedPython(t *testing.T) {
	testutil.Long(t)
	testutil.NeedProgram(t, "python3")
	if sandbox.Probe(t.Context()).Level == sandbox.None {
		testutil.Skip(t, "no sandbox works here")
	}
}

func TestAClassConfinesProgramsAndBlamesThemForTheirManifests(t *testing.T) {
	t.Parallel()
	needSandboxedPython(t)
	c := newClass(t, nil)
	c.worker(" --unsafe-no-sandbox", "PATH=", "VIRTUAL_ENV=").await("Joined")
	if err := c.play(submit(t, "", "pass"), true).wait(); !errors.Is(err, cluster.ErrRefused) || !strings.Contains(err.Error(), "Python 3.9 or later is needed") || c.count("has --unsafe-no-sandbox") != 1 {
		t.Error("a worker with no Python:", err, c.said())
	}

	c = newClass(t, nil)
	c.worker("", "PATH=", "VIRTUAL_ENV=").await("Joined")
	c.worker("").await("Joined")
	c.until("both", func() bool { return len(c.coordinator.Workers()) == 2 })
	// The agent's folder is WORKERS/agon-worker-*/0/entrant, and the cache is beside it.
	const blind = `own = os.path.dirname(__file__); assert "TEST_AS_AGON" not in os.environ and not [f for f in glob.glob(os.path.dirname(os.path.dirname(os.path.dirname(own))) + "/*/*") if os.path.isfile(f)]`
	for _, one := range []struct{ manifest, fault string }{
		{"interpreter: no-such-interpreter\n", "cannot find the interpreter"},
		{"interpreter: /etc/passwd\n", "must be on the PATH"},
		{"", ""},
	} {
		l := submit(t, one.manifest, blind)
		c.must(c.play(l, true).wait())
		if raw := l.raw("e.db"); !strings.Contains(raw, one.fault) || one.fault == "" && strings.Contains(raw, "Error") {
			t.Errorf("%q gave\n%s", one.manifest, raw)
		}
	}
	if len(c.coordinator.Workers()) != 2 {
		t.Error(c.said())
	}
}

func TestAWorkerThatLacksAPackageDoesNotJoin(t *testing.T) {
	t.Parallel()
	needSandboxedPython(t)
	c := newClass(t, func(p *cluster.Coordinator) { p.Python = []string{"json", "no_such_package"} })
	c.worker("").exits(1, "cannot import.*no_such_package")
	c.until("the reason", func() bool { return c.count("no_such_package") > 0 })
	if c.count("joined") > 0 {
		t.Error(c.said())
	}
	c = newClass(t, func(p *cluster.Coordinator) { p.Python = []string{"json"} })
	c.worker("")
	c.play(submit(t, "", "import json"), true).succeeds()
}
