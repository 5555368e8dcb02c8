package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// probe describes a level if it works, and else the best one below it.
func probe(ctx context.Context, level Level) Support {
	if level == None {
		return Support{Stops: "An agent's memory is limited, and processes that it starts end with it.", Gaps: unconfined}
	}
	err := tryLevel(ctx, level)
	if err == nil {
		return describe(level)
	}
	support := probe(ctx, level-1)
	support.Advice = explainFailure(level, err) + " " + support.Advice
	return support
}

// tryLevel runs a shell that must be able to write to its own folder, and unable to read outside it.
func tryLevel(ctx context.Context, level Level) error {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	const script = `true > "$TMPDIR/file" && ! true < /etc/passwd`
	p, err := start(ctx, Command{Args: []string{"/bin/sh", "-c", script}, Level: level})
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, p.Kill)()
	if exit := p.Exit(); exit.Code != 0 {
		return errors.Join(ctx.Err(), fmt.Errorf("a trial of /bin/sh ended with code %d", exit.Code))
	}
	return nil
}

// explainFailure says why a level failed and what to do about it.
func explainFailure(level Level, err error) string {
	reason := strings.TrimSuffix(strings.ReplaceAll(err.Error(), "\n", "; "), ".")
	if level == Landlock {
		return fmt.Sprintf("Landlock does not work (%s): it needs Linux 5.13 or later, with landlock among its security modules.", reason)
	}
	if errors.Is(err, exec.ErrNotFound) {
		return "Bubblewrap is not installed: install the package bubblewrap, as with \"sudo apt install bubblewrap\"."
	}
	advice := "it needs user namespaces, which most containers and some systems turn off"
	if readProc("/proc/sys/kernel/apparmor_restrict_unprivileged_userns") == "1\n" {
		advice = "AppArmor restricts user namespaces here, so load the profile bwrap-userns-restrict as docs/instructors/sandbox.md shows"
	}
	return fmt.Sprintf("Bubblewrap does not work (%s): %s.", reason, advice)
}

// describe says what a sandbox stops.
func describe(level Level) Support {
	s := Support{Level: level}
	s.Stops = "An agent has no network, reads only its own files and the system's programs, writes only to a " +
		"private temporary folder, and cannot signal, trace or read other processes. Its memory, processes and files are limited."
	polled := "Total memory, processes and temporary files are"
	if level == Bubblewrap && os.Getuid() != 0 && countsTasksByNamespace() { // The kernel limits the processes.
		polled = "Total memory and temporary files are"
	}
	s.Gaps = polled + " checked five times a second, so an agent can overshoot briefly; " +
		"the kernel's own memory is not limited, and a flaw in the kernel is a way out."
	if level == Landlock {
		s.Gaps += " An agent can learn whether a path or a process exists, and a file's size and times."
		s.Gaps += " A determined one can hide disk use in deleted files."
	}
	if abi, _ := landlockABI(); level == Landlock && abi < abiSignals {
		s.Gaps += " On this kernel it cannot signal even its own children."
	}
	if os.Getuid() == 0 {
		s.Gaps += " Here agon runs as root, so an agent does too, though without root's privileges: prefer an ordinary user."
	}
	return s
}
