package sandbox

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/agon/agon/internal/protocol/exits"
	"github.com/agon/agon/internal/testutil"
)

// strays leaves three processes that hold standard output: a child, an orphan, and an orphan with
// a session of its own. They sleep for longer than a test's patience.
const strays = `
sleep 100 &
(sleep 100 &)
mkfifo "$TMPDIR/ready"
(setsid sh -c 'echo > "$TMPDIR/ready"; exec sleep 100' &)
read line < "$TMPDIR/ready"
echo "$TMPDIR"
`

func withStrays(temp, then string) Command {
	c := shell(strays + then)
	c.Env = append(c.Env, "TMPDIR="+temp)
	return c
}

// TestMain lets the test binary stand in for agon, so that a test can kill it.
func TestMain(m *testing.M) {
	level, err := strconv.Atoi(os.Getenv("SANDBOX_TEST_HOST"))
	if err != nil {
		os.Exit(m.Run())
	}
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	c := withStrays(os.TempDir(), `read line; echo "$line"; ls /proc/$$/fd/3 /proc/$$/fd/9 2>/dev/null; echo end; sleep 100`)
	c.Level, c.Stdin, c.Stdout = Level(level), os.Stdin, os.Stdout
	p, err := Start(c)
	if err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
	<-p.Done()
}

func TestExit(t *testing.T) {
	atEveryLevel(t, func(t *testing.T, s setup) {
		dir := t.TempDir()
		text := write(t, filepath.Join(dir, "text"), "not a program")
		for _, test := range []struct {
			command Command
			want    exits.Status
			output  string
		}{
			{shell("echo hello"), exits.Status{}, "hello"},
			{shell("exit 139"), exits.Status{Code: 139}, ""},
			{shell("kill -TERM $$"), exits.Status{Code: -1, Signal: "SIGTERM"}, ""},
			{shell("kill -KILL 0"), exits.Status{Code: -1, Signal: "SIGKILL"}, ""},
			{Command{Args: []string{filepath.Join(dir, "missing")}}, exits.Status{Code: 127}, "cannot run"},
			{Command{Args: []string{text}}, exits.Status{Code: 126}, "permission denied"},
			{Command{Args: []string{"/bin/sh"}, Dir: filepath.Join(dir, "missing")}, exits.Status{Code: 127}, "chdir"},
		} {
			out, exit := s.run(t, test.command)
			if exit.CPU <= 0 {
				t.Errorf("%q used no CPU", test.command.Args)
			}
			exit.CPU = 0
			if exit != test.want || !strings.Contains(out, test.output) {
				t.Errorf("%q gave %+v and %q, want %+v and %q", test.command.Args, exit, out, test.want, test.output)
			}
		}
	})
}

func TestEnvironment(t *testing.T) {
	atEveryLevel(t, func(t *testing.T, s setup) {
		out, _ := s.run(t, Command{Args: []string{"/usr/bin/env"}, Env: []string{"HOME=/given", "A=caf\xe9"}})
		want := "HOME=/given\nA=caf\xe9"
		if s.level != None {
			_, temp, _ := strings.Cut(out, "\nHOME=")
			want = "A=caf\xe9\nTMPDIR=" + temp + "\nHOME=" + temp
		}
		if out != want {
			t.Errorf("got %q, want %q", out, want)
		}
	})
}

func TestClosedOutputIsSeen(t *testing.T) {
	atEveryLevel(t, func(t *testing.T, s setup) {
		testutil.Must(io.ReadAll(s.start(t, shell("exec sleep 100 >&- 2>&-")).output))
	})
}

func TestNothingOutlivesTheProgram(t *testing.T) {
	atEveryLevel(t, func(t *testing.T, s setup) {
		temp, exit := s.run(t, withStrays(t.TempDir(), "exit 5"))
		if _, err := os.Stat(temp); exit.Code != 5 || s.level == Landlock && err == nil {
			t.Errorf("exit = %+v; looking for %s gave %v", exit, temp, err)
		}
	})
}

func TestRemoveLockedTemp(t *testing.T) {
	temp := filepath.Join(t.TempDir(), "temp")
	write(t, temp+"/a/b/file", "")
	must(t, os.Chmod(temp+"/a/b", 0o500))
	must(t, os.Chmod(temp+"/a", 0o300))
	removeTemp(temp)
	if _, err := os.Stat(temp); err == nil {
		t.Error("the folder is still there")
	}
}

func TestKill(t *testing.T) {
	atEveryLevel(t, func(t *testing.T, s setup) {
		r := s.start(t, withStrays(t.TempDir(), "trap '' TERM; kill -STOP $$"))
		r.line(t)
		var killers sync.WaitGroup
		for range 3 {
			killers.Go(r.Kill)
		}
		killers.Wait()
		if _, exit := r.finish(t); exit.Signal != "SIGKILL" {
			t.Errorf("exit = %+v", exit)
		}
	})
}

func TestSupervisorInTrouble(t *testing.T) {
	t.Parallel()
	for _, signal := range []string{"KILL", "TERM", "STOP"} {
		r := setup{}.start(t, shell("sleep 100 & kill -"+signal+" $PPID; echo sent; wait"))
		if signal == "STOP" {
			r.line(t)
			r.Kill()
		}
		if _, exit := r.finish(t); exit.Signal != "SIGKILL" {
			t.Errorf("after SIG%s, exit = %+v", signal, exit)
		}
	}
}

func TestHostInterruptedAndKilled(t *testing.T) {
	atEveryLevel(t, func(t *testing.T, s setup) {
		r, w, err := os.Pipe()
		must(t, err)
		defer r.Close()
		must(t, r.SetReadDeadline(time.Now().Add(patience)))
		host := exec.Command("/proc/self/exe")
		host.Env = append(os.Environ(), fmt.Sprintf("SANDBOX_TEST_HOST=%d", s.level), "TMPDIR="+t.TempDir())
		host.Stdout, host.SysProcAttr = w, &syscall.SysProcAttr{Setpgid: true}
		host.ExtraFiles = slices.Repeat([]*os.File{w}, 7) // as a careless shell might leave them
		input := testutil.Must(host.StdinPipe())
		must(t, host.Start())
		defer host.Wait()
		defer host.Process.Kill()
		w.Close()
		agent := running{output: bufio.NewReader(r)}
		temp := agent.line(t)

		must(t, syscall.Kill(-host.Process.Pid, syscall.SIGINT)) // what a terminal does on Ctrl-C
		fmt.Fprintln(input, "alive")
		if got := agent.line(t) + " " + agent.line(t); got != "alive end" {
			t.Errorf("the agent said %q", got)
		}

		must(t, syscall.Kill(-host.Process.Pid, syscall.SIGKILL))
		testutil.Must(io.ReadAll(agent.output))
		for deadline := time.Now().Add(patience); s.level == Landlock; time.Sleep(time.Millisecond) {
			if _, err := os.Stat(temp); err != nil {
				break
			} else if time.Now().After(deadline) {
				t.Fatalf("%s is still there", temp)
			}
		}
	})
}

func TestScanForChildren(t *testing.T) {
	child := exec.Command("sleep", "100")
	must(t, child.Start())
	defer child.Wait()
	defer child.Process.Kill()
	if got := scanForChildren()(os.Getpid()); !slices.Contains(got, child.Process.Pid) {
		t.Errorf("children = %v, want %d among them", got, child.Process.Pid)
	}
}

// BenchmarkStart measures starting /bin/true and waiting for its end.
func BenchmarkStart(b *testing.B) {
	b.Run("bare", func(b *testing.B) {
		for b.Loop() {
			must(b, exec.Command("/bin/true").Run())
		}
	})
	for level := None; level <= Bubblewrap; level++ {
		b.Run(level.String(), func(b *testing.B) {
			for b.Loop() {
				p, err := Start(Command{Args: []string{"/bin/true"}, Level: level, Memory: 256 << 20})
				if err != nil {
					b.Skip(err)
				}
				<-p.Done()
			}
		})
	}
}
