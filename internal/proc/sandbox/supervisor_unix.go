//go:build unix

package sandbox

import (
	"cmp"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/agon/agon/internal/protocol/exits"
)

// How often the supervisor checks the limits that the kernel does not keep. Checks add up over a
// hundred agents, and outside a sandbox they guard only against accidents.
const (
	sandboxInterval = 200 * time.Millisecond
	memoryInterval  = time.Second
)

const stoppedFromOutside = "its sandbox was stopped by a signal from outside"

// supervise is the supervisor's main function.
func supervise() error {
	var s spec
	if err := gob.NewDecoder(os.Stdin).Decode(&s); err != nil {
		return fmt.Errorf("reading the spec: %w", err)
	}
	if err := becomeSupervisor(); err != nil {
		return err
	}
	ended, stop := make(chan os.Signal, 1), make(chan os.Signal, 1)
	signal.Notify(ended, syscall.SIGCHLD)
	// With SIGPIPE caught, a report to a dead agon fails instead of ending the supervisor.
	signal.Notify(stop, syscall.SIGTERM, syscall.SIGINT, syscall.SIGPIPE)
	if !signal.Ignored(syscall.SIGHUP) { // under nohup agon plays on, so the program must ignore it too
		signal.Notify(stop, syscall.SIGHUP)
	}
	go func() {
		io.Copy(io.Discard, os.Stdin)
		stop <- syscall.SIGPIPE
	}()

	if s.Level == Landlock {
		var err error
		if s.Temp, err = os.MkdirTemp(s.Temp, "agon-sandbox-"); err != nil {
			return err
		}
		defer removeTemp(s.Temp)
	}
	reports := gob.NewEncoder(os.Stdout)
	killsBefore := memoryKills()
	t, err := startLauncher(s, reports)
	if err != nil {
		return err
	}
	exit := t.await(s, ended, stop)
	killed := t.ended && t.status.Signal() == syscall.SIGKILL
	if killed && s.Limits.Memory > 0 && memoryKills() > killsBefore {
		exit.Outside = "the machine ran out of memory"
	}
	t.killAll()

	exit.Code = t.status.ExitStatus()
	if t.status.Signaled() {
		received := t.status.Signal()
		exit.Signal = cmp.Or(unix.SignalName(received), fmt.Sprint("signal ", int(received)))
	}
	if s.Limits.File > 0 && t.status.Signal() == syscall.SIGXFSZ {
		exit.Limit = fmt.Sprintf("wrote a file of more than %d MiB", s.Limits.File>>20)
	}
	var usage syscall.Rusage
	if syscall.Getrusage(syscall.RUSAGE_CHILDREN, &usage) == nil {
		exit.CPU = time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return reports.Encode(exit)
}

// A processTree is the program and its descendants. Only one goroutine reaps and kills them, so the id of
// a child cannot pass to a stranger between being found and being killed.
type processTree struct {
	root   int
	ended  bool // the root has been reaped
	status syscall.WaitStatus
}

// startLauncher makes the first report before it lets the launcher become the program, so that
// nothing the program does can pass for a failure of the host.
func startLauncher(s spec, reports *gob.Encoder) (*processTree, error) {
	self, err := executable()
	if err != nil {
		return nil, err
	}
	if err := closeOnExec(); err != nil {
		return nil, err
	}
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, err
	}
	syscall.CloseOnExec(pair[0])
	syscall.CloseOnExec(pair[1])
	launcher := os.NewFile(uintptr(pair[0]), "launcher")
	defer launcher.Close()

	files := []uintptr{3, 4, 5, uintptr(pair[1])}
	pid, err := syscall.ForkExec(self, []string{"launcher", launcherRole},
		&syscall.ProcAttr{Env: roleEnv(), Files: files, Sys: launcherAttributes()})
	for _, fd := range files {
		syscall.Close(int(fd))
	}
	if err != nil {
		return nil, fmt.Errorf("starting the launcher: %w", err)
	}

	t := &processTree{root: pid}
	gob.NewEncoder(launcher).Encode(s.withTemp()) // a failure shows in the answer
	switch answer, _ := io.ReadAll(launcher); string(answer) {
	case ready:
		err = reports.Encode(started{Group: pid, Temp: s.Temp})
	case "":
		err = errors.New(exits.LauncherEnded)
	default:
		err = errors.New(string(answer))
	}
	if err != nil {
		t.killAll()
		return nil, err
	}
	return t, nil
}

// withTemp points the program at its temporary folder, if it has one.
func (s spec) withTemp() spec {
	if s.Temp == "" {
		return s
	}
	s.Env = slices.DeleteFunc(slices.Clone(s.Env), func(v string) bool {
		return strings.HasPrefix(v, "TMPDIR=") || strings.HasPrefix(v, "HOME=")
	})
	s.Env = append(s.Env, "TMPDIR="+s.Temp, "HOME="+s.Temp)
	s.Dir = cmp.Or(s.Dir, s.Temp)
	return s
}

// await returns when the program has ended or has to, and says which limit it broke, if any.
func (t *processTree) await(s spec, ended, stop <-chan os.Signal) exits.Status {
	var tick <-chan time.Time
	if s.Level != None {
		tick = time.Tick(sandboxInterval)
	} else if s.Limits.Memory > 0 {
		tick = time.Tick(memoryInterval)
	}
	for !t.ended {
		select {
		case <-ended:
			t.reap()
		case received := <-stop:
			// Only Landlock keeps the program from sending the signal itself.
			if received != syscall.SIGPIPE && s.Level == Landlock {
				return exits.Status{Outside: stoppedFromOutside}
			}
			return exits.Status{}
		case <-tick:
			if exit := checkLimits(s); exit.Limit != "" {
				return exit
			}
		}
	}
	return exits.Status{}
}

// reap collects the children that have ended, and reports whether any are left.
func (t *processTree) reap() bool {
	// The bound keeps a stream of short-lived orphans from holding the supervisor here.
	for range 256 {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, syscall.WNOHANG, nil)
		switch {
		case err == syscall.ECHILD:
			return false
		case pid == 0:
			return true
		case pid == t.root && !t.ended:
			t.ended, t.status = true, status
		}
	}
	syscall.Kill(os.Getpid(), syscall.SIGCHLD) // come back for the rest
	return true
}

// killAll returns when the whole tree is gone.
func (t *processTree) killAll() {
	for pause := 100 * time.Microsecond; t.killSome(); pause = min(2*pause, 5*time.Millisecond) {
		time.Sleep(pause)
	}
}

// removeTemp removes a temporary folder, even if its user left folders that deny their owner access.
func removeTemp(path string) {
	if path == "" || os.RemoveAll(path) == nil {
		return
	}
	if root, err := os.OpenRoot(path); err == nil {
		unlock(root)
	}
	os.RemoveAll(path)
}

// unlock gives the owner full access to the folders below root, and closes it.
func unlock(root *os.Root) {
	defer root.Close()
	entries, _ := fs.ReadDir(root.FS(), ".")
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		root.Chmod(entry.Name(), 0o700)
		if sub, err := root.OpenRoot(entry.Name()); err == nil {
			unlock(sub)
		}
	}
}
