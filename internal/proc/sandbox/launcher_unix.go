//go:build unix

package sandbox

import (
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"runtime"
	"strconv"
	"syscall"
)

// ready is the launcher's answer when it has no error to report.
const ready = "ready"

// launch is the launcher's main function. It returns an exit code if it cannot become the program.
// Descriptor 3 brings the spec and takes the answer. The launcher goes on when the other end closes.
func launch() int {
	runtime.LockOSThread() // restrictions bind the thread that asks for them, and exec keeps that one
	supervisor := os.NewFile(3, "supervisor")
	syscall.CloseOnExec(3)

	var s spec
	err := gob.NewDecoder(supervisor).Decode(&s)
	if err == nil {
		err = confine(s)
	}
	if err != nil {
		fmt.Fprint(supervisor, err)
		return 1
	}
	fmt.Fprint(supervisor, ready)
	syscall.Shutdown(3, syscall.SHUT_WR)
	io.ReadAll(supervisor)

	if s.Dir != "" {
		err = os.Chdir(s.Dir)
	}
	if err == nil {
		err = execute(s)
	}
	return cannotRun(os.Stderr, s.Args[0], err)
}

// closeOnExec keeps the program from inheriting what agon's own parent left open, such as a terminal.
func closeOnExec() error {
	dir, err := os.Open(descriptorFolder)
	if err != nil {
		return err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(-1)
	for _, name := range names {
		if fd, err := strconv.Atoi(name); err == nil && fd > 2 {
			syscall.CloseOnExec(fd)
		}
	}
	return err
}
