package agents

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/agon/agon"
	"github.com/agon/agon/catalog"
	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/testutil"
)

// The test binary is also agon, so that it can be signalled, limited and run as another user.
func init() {
	if len(os.Args) > 1 && os.Args[1] == "as-agon" {
		os.Args = os.Args[1:]
		agon.Main(catalog.Builtin())
	}
}

// A workplace is a project in which an ordinary user runs agon at one level of the sandbox.
type workplace struct {
	project
	level string
	env   []string
	user  *syscall.Credential // nil unless the tests run as root
}

func newWorkplace(t *testing.T, level string) *workplace {
	w := &workplace{project: newProject(t), level: level}
	path := os.Getenv("PATH")
	if os.Getuid() == 0 {
		// A user with no other processes, who cannot reach root's own Python.
		id := uint32(50000 + os.Getpid()%10000)
		w.user, path = &syscall.Credential{Uid: id, Gid: id}, "/usr/bin:/bin"
		testutil.NeedProgram(t, "/usr/bin/python3")
		w.must(os.Chmod(filepath.Dir(w.dir), 0o755))
		w.must(os.Chown(w.dir, int(id), int(id)))
	}
	w.env = []string{"PATH=" + path, "HOME=" + w.dir, "AGON_SANDBOX=" + level}
	syscall.ForkLock.RLock() // a child that was forked now would hold the file open, and so keep it from running
	defer syscall.ForkLock.RUnlock()
	w.must(os.WriteFile(filepath.Join(w.dir, "agon"), testutil.Must(os.ReadFile(os.Args[0])), 0o755))
	return w
}

func atEveryLevel(t *testing.T, test func(*workplace)) {
	testutil.Long(t)
	for _, level := range []string{"none", "landlock", "bubblewrap"} {
		t.Run(level, func(t *testing.T) {
			t.Parallel()
			w := newWorkplace(t, level)
			w.agent("calm", "pass")
			if r := w.run("repeated play bos calm.py calm.py --rounds 1"); level != "none" && !strings.Contains(r.stderr, "Sandbox: "+level) {
				testutil.Skip(t, level+" does not work: "+r.stderr)
			}
			test(w)
		})
	}
}

func (w *workplace) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// agent writes NAME.py, which runs some lines before each move.
func (w *workplace) agent(name string, lines ...string) {
	w.write(name+".py", "import agon, os, time\nclass A(agon.Agent):\n    def act(self, match):\n        "+
		strings.Join(lines, "\n        ")+"\n        return 'stubborn'\n")
}

// start starts agon, through another program if one is given.
func (w *workplace) start(line string, through ...string) *exec.Cmd {
	args := slices.Concat(through, []string{filepath.Join(w.dir, "agon"), "as-agon"}, strings.Fields(line+" --format json"))
	if w.level != "none" {
		args = append(args, "--sandbox")
	}
	cmd := exec.CommandContext(w.Context(), args[0], args[1:]...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = w.dir, w.env, &syscall.SysProcAttr{Credential: w.user}
	cmd.Stdout, cmd.Stderr = &strings.Builder{}, &strings.Builder{}
	w.must(cmd.Start())
	return cmd
}

func (w *workplace) run(line string, through ...string) result {
	return await(w.start(line, through...))
}

func await(cmd *exec.Cmd) result {
	cmd.Wait()
	return newResult(cmd.ProcessState.ExitCode(), cmd.Stdout.(fmt.Stringer), cmd.Stderr.(fmt.Stringer))
}

// descendants lists them with each parent before its children.
func descendants(pid int) (all []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		text, _ := os.ReadFile(list)
		for _, word := range strings.Fields(string(text)) {
			child, _ := strconv.Atoi(word)
			all = slices.Concat(all, []int{child}, descendants(child))
		}
	}
	return all
}

// awaitDescendant waits for one that has this name.
func (w *workplace) awaitDescendant(of int, name string) int {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		for _, pid := range descendants(of) {
			if comm, _ := os.ReadFile(fmt.Sprintf("/proc/%d/comm", pid)); string(comm) == name+"\n" {
				return pid
			}
		}
	}
	w.Fatalf("no process is called %s", name)
	return 0
}

func TestIsolationFromABusyRival(t *testing.T) {
	t.Parallel()
	atEveryLevel(t, func(w *workplace) {
		const oneCore = "os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])"
		w.agent("thinks", oneCore, "began = time.thread_time()", "while time.thread_time() - began < 0.1: pass")
		w.agent("busy", oneCore, "until = time.time() + 8",
			"for _ in range(16 if match.round == 1 else 0):",
			"    if os.fork() == 0:",
			"        os.setsid()",
			"        while time.time() < until: pass",
			"        os._exit(0)")
		const line = "repeated tournament bos thinks.py %s --names A,B --rounds 3 --repeats 1 --seed 1 --move-timeout 300ms --game-timeout 900ms"
		control, beside := w.run(fmt.Sprintf(line, "calm.py")), w.run(fmt.Sprintf(line, "busy.py"))
		if len(control.Standings) != 2 || control.Standings[0].Faults+control.Standings[1].Faults > 0 {
			w.Fatalf("the control gave %s%s", control.stdout, control.stderr)
		}
		if !slices.Equal(control.Standings, beside.Standings) {
			w.Errorf("got %+v, want %+v\n%s", beside.Standings, control.Standings, beside.stderr)
		}
	})
}

// This test is not parallel, since its last signal must come while agon waits for one.
func TestIsolationFromAStopOfTheService(t *testing.T) {
	atEveryLevel(t, func(w *workplace) {
		w.agent("plays", "import ctypes; ctypes.CDLL(None).prctl(15, b'playing')", "time.sleep(0.01)") // PR_SET_NAME
		for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP} {
			for _, childrenFirst := range []bool{true, false} {
				cmd := w.start("repeated play bos plays.py reluctant --rounds 5000")
				w.awaitDescendant(cmd.Process.Pid, "playing")
				order := descendants(cmd.Process.Pid)
				if childrenFirst {
					slices.Reverse(order)
				}
				for _, pid := range order {
					syscall.Kill(pid, signal)
					time.Sleep(20 * time.Millisecond)
				}
				time.Sleep(400 * time.Millisecond)
				cmd.Process.Signal(signal)
				if r := await(cmd); r.code != 130 || r.Faults[0] != nil {
					w.Errorf("%v, children first = %v: exit code %d\n%s", signal, childrenFirst, r.code, r.stderr)
				}
			}
		}
	})
}

func TestIsolationBlamesAnAgentThatSignalsItself(t *testing.T) {
	t.Parallel()
	atEveryLevel(t, func(w *workplace) {
		w.agent("self", "os.kill(os.getpid(), 15)", "time.sleep(9)")
		w.agent("parent", "os.kill(os.getppid(), 15)", "time.sleep(9)")
		r := w.run("repeated tournament bos self.py parent.py --rounds 2 --repeats 2")
		if r.code != 0 || len(r.Standings) != 2 {
			w.Fatalf("exit code %d\n%s", r.code, r.stderr)
		}
		for _, s := range r.Standings {
			if s.First == nil || s.First.Kind != fault.Crashed {
				w.Errorf("%s has the fault %+v", s.Agent, s.First)
			}
		}
	})
}

func TestIsolationFromAKilledCompiler(t *testing.T) {
	testutil.Long(t)
	testutil.NeedProgram(t, "javac")
	w := newWorkplace(t, "none")
	w.write("A.java", `public class A extends agon.Agent { public String act(agon.Match m) { return "stubborn"; } }`)
	const line = "repeated tournament bos A.java reluctant --rounds 2 --repeats 1"
	w.run(line) // which compiles the kit
	w.write("A.java", `public class A extends agon.Agent { public String act(agon.Match m) { return "compromise"; } }`)
	cmd := w.start(line)
	syscall.Kill(w.awaitDescendant(cmd.Process.Pid, "javac"), syscall.SIGTERM)
	if r := await(cmd); r.code != 0 || r.Standings[0].Faults+r.Standings[1].Faults > 0 {
		t.Errorf("exit code %d\n%s%s", r.code, r.stdout, r.stderr)
	}
}

// This test is not parallel, since the limit on processes counts those of the other workplaces.
func TestIsolationFromAShortage(t *testing.T) {
	testutil.Long(t)
	testutil.NeedProgram(t, "prlimit")
	w := newWorkplace(t, "none")
	w.agent("calm", "time.sleep(0.02)")
	w.write("crowd.py", `import agon, threading
for _ in range(30): threading.Thread(target=threading.Event().wait, daemon=True).start()
class A(agon.Agent):
    def act(self, match): return "stubborn"`)
	// Each limit has room for one game, and not for all that the threads would play at once.
	for limit, agent := range map[string]string{"--nofile=40": "calm.py", "--nproc=100": "crowd.py"} {
		if strings.Contains(limit, "nproc") && w.user == nil {
			continue // the user's other processes would count
		}
		r := w.run("repeated tournament bos "+agent+" reluctant punitive random --self-play=false --rounds 10 --repeats 1 --threads 8", "prlimit", limit)
		if r.code != 0 || len(r.Standings) != 4 {
			t.Errorf("%s: exit code %d\n%s", limit, r.code, r.stderr)
		}
		for _, s := range r.Standings {
			if s.Faults > 0 {
				t.Errorf("%s: %+v", limit, s.First)
			}
		}
	}
}

func TestIsolationAllowsThreadsAndNoMoreMemory(t *testing.T) {
	t.Parallel()
	atEveryLevel(t, func(w *workplace) {
		const threads = "for _ in range(60 if match.round == 1 else 0): threading.Thread(target=threading.Event().wait, daemon=True).start()"
		w.agent("threads", "import threading", threads)
		w.agent("hoards", "import threading", "if match.round == 1: self.hoard = b'x' * (400 << 20)")
		w.agent("pretends", "raise MemoryError('Resource temporarily unavailable')")
		if r := w.run("repeated play bos threads.py reluctant --rounds 3"); r.code != 0 {
			w.Errorf("exit code %d\n%s", r.code, r.stderr)
		}
		for _, agent := range []string{"hoards.py", "pretends.py"} {
			r := w.run("repeated play bos " + agent + " reluctant --rounds 3 --move-timeout 20s")
			if r.Faults[0] == nil || r.Faults[0].Kind != fault.OutOfMemory {
				w.Errorf("%s: exit code %d\n%s", agent, r.code, r.stderr)
			}
		}
	})
}

func TestAgentsInheritNoSecrets(t *testing.T) {
	for _, name := range []string{"AGON_TOKEN", "AGON_CLASS_TOKEN", "AGON_NEW_SECRET", "NATS_PASSWORD"} {
		t.Setenv(name, "the-secret")
	}
	t.Setenv("COURSE", "kept")
	file := filepath.Join(t.TempDir(), "environment")
	r := call(t.Context(), "repeated", "play", "bos", "reluctant", `exec:sh -c 'env > "`+file+`"; echo ready'`)
	seen := lines(file)
	if !slices.Contains(seen, "COURSE=kept") || !slices.Contains(seen, "AGON_PROTOCOL=1") {
		t.Fatalf("the agent lacks its environment\n%s", r.stderr)
	}
	for _, variable := range seen {
		if strings.HasSuffix(variable, "the-secret") {
			t.Errorf("the agent saw %s", variable)
		}
	}
}
