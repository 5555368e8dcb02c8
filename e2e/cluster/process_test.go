//go:build unix

package cluster_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/agon/agon"
	"github.com/agon/agon/catalog"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
	"github.com/agon/agon/spatial"
)

// TestMain makes the test program agon too, so that tests can start it.
func TestMain(m *testing.M) {
	if os.Getenv("TEST_AS_AGON") != "" {
		agon.Main(testCatalog())
	}
	if config := os.Getenv("TEST_AS_NATS"); config != "" {
		serveNATS(config)
	}
	os.Unsetenv("AGON_TOKEN")
	flag.Set("test.parallel", "16") // they mostly wait
	m.Run()
}

// slowDown is slow for as long as the file that TEST_HOLD names is there, so that a test decides when
// a run may end. Each call is slower than the last, so a few hundred outlast any delay on a busy machine.
// With TEST_STEADY, every call is as slow as the third.
func slowDown() {
	naps := slowCalls.Add(1)
	if os.Getenv("TEST_STEADY") != "" {
		naps = 3
	}
	for range naps {
		if _, err := os.Stat(os.Getenv("TEST_HOLD")); err != nil {
			return
		}
		sayHeld()
		time.Sleep(20 * time.Millisecond)
	}
}

var (
	slowCalls atomic.Int64
	sayHeld   = sync.OnceFunc(func() { fmt.Fprintln(os.Stderr, "held") })
)

// drew reports whether a draw is the number in a variable, by which a test picks out one job.
func drew(draws *random.Stream, n int, variable string) bool {
	return strconv.Itoa(draws.IntN(n)) == os.Getenv(variable)
}

// testCatalog has entries that play as usual unless the environment says otherwise.
func testCatalog() *catalog.Catalog {
	c := catalog.Builtin()
	c.Agents.Add("moody", "", repeated.StrategyFunc(func(game.Side) repeated.Agent {
		return repeated.AgentFunc(func(v *repeated.View) int {
			if v.Played() == 0 && drew(v.Random(), 60, "TEST_DIE") {
				os.Exit(9)
			}
			if v.Played() == 1 { // planning a tournament tries the first round, up to a draw
				slowDown()
			}
			return v.Random().IntN(2)
		})
	}))
	c.Rules.AddFunc("moody", "", func(*catalog.Params) spatial.Rule { return moodyRule{} })
	return c
}

type moodyRule struct{}

func (moodyRule) String() string { return "moody" }

func (moodyRule) Next(c spatial.Cell, draws *random.Stream) spatial.Strategy {
	if draws.IntN(100) == 0 {
		slowDown()
	}
	if drew(draws, 5000, "TEST_PANIC") {
		panic("out of sorts")
	}
	return spatial.Strategy(draws.IntN(2))
}

// A workDir is a folder with an experiment in it.
type workDir struct {
	*testing.T
	dir, program string
}

func newWorkDir(t *testing.T, experiment string) *workDir {
	l := &workDir{t, t.TempDir(), testutil.Must(os.Executable())}
	l.write("e.yaml", experiment)
	return l
}

func (l *workDir) must(err error) {
	l.Helper()
	if err != nil {
		l.Fatal(err)
	}
}

func (l *workDir) path(name string) string { return filepath.Join(l.dir, name) }

func (l *workDir) write(name, content string) {
	l.must(os.MkdirAll(filepath.Dir(l.path(name)), 0o777))
	l.must(os.WriteFile(l.path(name), []byte(content), 0o777))
}

// hold returns the setting that makes a process slow until release.
func (l *workDir) hold() string {
	l.write("hold", "")
	return "TEST_HOLD=" + l.path("hold")
}

func (l *workDir) release() { l.must(os.Remove(l.path("hold"))) }

// here runs a command in this process, and returns what it prints.
func (l *workDir) here(args ...string) string {
	l.Helper()
	var stdout, stderr strings.Builder
	if code := agon.Run(l.Context(), testCatalog(), args, &stdout, &stderr); code != 0 {
		l.Fatalf("agon %v: exit code %d\n%s", args, code, &stderr)
	}
	return stdout.String()
}

func (l *workDir) raw(db string) string {
	return l.here("results", l.path(db), "--raw", "--format", "csv")
}

func (l *workDir) rawOfLocalRun() string {
	l.here("run", l.path("e.yaml"), "--db", l.path("local.db"), "--threads", "1")
	return l.raw("local.db")
}

func (l *workDir) wantLocalResults() {
	l.Helper()
	if got, want := l.raw("e.db"), l.rawOfLocalRun(); got != want || strings.Count(want, "\n") < 2 {
		l.Errorf("the workers gave\n%.1000s\nand one computer\n%.1000s", got, want)
	}
}

// A noteLog keeps what a coordinator or a worker says.
type noteLog struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (n *noteLog) Write(text []byte) (int, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.text.Write(text)
}

func (n *noteLog) said() string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.text.String()
}

func (n *noteLog) note(line string)       { fmt.Fprintln(n, line) }
func (n *noteLog) count(words string) int { return strings.Count(n.said(), words) }

// A process is this program, running as agon or as a NATS server.
type process struct {
	*workDir
	noteLog
	cmd   *exec.Cmd
	ended chan struct{}
}

// start starts a command line. A worker gets a folder of its own, so it has none of the files.
func (l *workDir) start(line string, env ...string) *process {
	l.Helper()
	p := &process{workDir: l, cmd: exec.Command(l.program, strings.Fields(line)...), ended: make(chan struct{})}
	own := l.TempDir()
	p.cmd.Dir = l.dir
	if strings.HasPrefix(line, "worker") {
		p.cmd.Dir = own
	}
	p.cmd.Env = append(append(os.Environ(), "TEST_AS_AGON=1", "GOGC=400", "GORACE=halt_on_error=1", "TMPDIR="+own), env...)
	p.cmd.Stderr = p
	l.must(p.cmd.Start())
	go func() { p.cmd.Wait(); close(p.ended) }()
	l.Cleanup(func() {
		p.kill()
		if l.Failed() {
			l.Logf("agon %s\n%s", line, p.said())
		}
	})
	return p
}

func (p *process) signal(s os.Signal) { p.must(p.cmd.Process.Signal(s)) }

func (p *process) kill() {
	p.cmd.Process.Kill()
	<-p.ended
}

func (p *process) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

func (l *workDir) until(what string, done func() bool) {
	l.Helper()
	for began := time.Now(); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Since(began) > 3*time.Minute {
			l.Fatal("still waiting for " + what)
		}
	}
}

// await waits for the process to say something, and returns it.
func (p *process) await(pattern string) (found string) {
	p.Helper()
	re := regexp.MustCompile(pattern)
	p.until(pattern, func() bool {
		ended := p.hasEnded()
		found = re.FindString(p.said())
		return found != "" || ended
	})
	if found == "" {
		p.Fatalf("it ended without saying %q", pattern)
	}
	return found
}

// invitation returns the command that a coordinator prints for its workers.
func (p *process) invitation() string {
	p.Helper()
	return strings.NewReplacer("agon worker", "worker", "'", "", "\n", " --threads 2").Replace(p.await(`agon worker .*\n`))
}

func (p *process) exits(code int, patterns ...string) {
	p.Helper()
	p.until("an exit", p.hasEnded)
	if got := p.cmd.ProcessState.ExitCode(); got != code {
		p.Fatalf("exit code %d, not %d", got, code)
	}
	for _, pattern := range patterns {
		p.await(pattern)
	}
}
