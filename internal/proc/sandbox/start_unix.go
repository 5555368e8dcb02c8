//go:build unix

package sandbox

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/agon/agon/internal/protocol/exits"
)

func start(ctx context.Context, c Command) (*Process, error) {
	s, err := newSpec(c)
	if err != nil {
		return nil, err
	}
	return startSpec(ctx, s, c)
}

// startSpec carries out a spec with the streams of c.
func startSpec(ctx context.Context, s spec, c Command) (*Process, error) {
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	defer null.Close()
	if s.Level == Bubblewrap {
		return startInBubblewrap(ctx, s, c.streams(null))
	}
	self, err := executable()
	if err != nil {
		return nil, err
	}
	// Without agon in its name, the supervisor survives "pkill -9 agon" and cleans up.
	cmd := &exec.Cmd{Path: self, Args: []string{"supervisor", supervisorRole}}
	return startSupervisor(ctx, cmd, s, c.streams(null))
}

// startSupervisor runs cmd, which is the supervisor or leads to it, and waits for its first report.
// Its standard streams are the lifeline, its reports and its error messages. The program's follow them.
func startSupervisor(ctx context.Context, cmd *exec.Cmd, s spec, streams []*os.File) (*Process, error) {
	var stderr bytes.Buffer
	cmd.Env, cmd.ExtraFiles, cmd.Stderr = roleEnv(), streams, &stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // out of reach of the terminal's Ctrl-C
	cmd.WaitDelay = time.Second
	lifeline, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		lifeline.Close()
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	kill := func() {
		lifeline.Close()
		cmd.Process.Signal(syscall.SIGCONT) // a stopped supervisor would not notice
	}

	keep := context.AfterFunc(ctx, func() {
		lifeline.Close()
		stdout.Close()
	})
	reports := gob.NewDecoder(stdout)
	var first started
	if err = gob.NewEncoder(lifeline).Encode(s); err == nil {
		err = reports.Decode(&first)
	}
	if !keep() || err != nil {
		kill()
		// A supervisor that is merely slow gets a moment to clean up.
		defer time.AfterFunc(time.Second, func() { cmd.Process.Kill() }).Stop()
		cmd.Wait()
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if text := strings.TrimSpace(stderr.String()); text != "" {
			return nil, errors.New(text)
		}
		return nil, fmt.Errorf("the supervisor ended early: %v", cmd.ProcessState)
	}

	process := &Process{kill: kill, done: make(chan struct{}), pid: cmd.Process.Pid, level: s.Level}
	if s.Untouched > 0 {
		process.watchedMemory = s.Limits.Memory
	}
	go func() {
		defer close(process.done)
		if reports.Decode(&process.exit) != nil {
			process.exit = exits.Status{Code: -1, Signal: "SIGKILL"}
			// The supervisor was killed. Under bubblewrap it took its namespace with it.
			if s.Level != Bubblewrap {
				killGroup(first.Group)
				removeTemp(first.Temp)
			}
		}
		cmd.Wait()
		if exits.MentionsShortage(stderr.String()) {
			process.exit.Outside = exits.ErrShortage.Error()
		}
		// No program in a sandbox can signal the process that agon started.
		if s.Level != None && cmd.ProcessState != nil && !cmd.ProcessState.Exited() {
			process.exit.Outside = stoppedFromOutside
		}
	}()
	return process, nil
}

func killGroup(group int) error {
	if group <= 1 { // these numbers would mean our own group, or everyone
		return syscall.ESRCH
	}
	return syscall.Kill(-group, syscall.SIGKILL)
}
