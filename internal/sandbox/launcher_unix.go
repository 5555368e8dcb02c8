//go:build unix

package sandbox

import (
	"encoding/gob"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"syscall"
)

// launch is the launcher's main function. It returns an exit code if it cannot become the program.
// Descriptor 3 brings the plan and takes back a failure of the host; its closing tells of success.
func launch() int {
	runtime.LockOSThread() // restrictions bind the thread that asks for them, and exec keeps that one
	supervisor := os.NewFile(3, "supervisor")
	defer supervisor.Close()
	syscall.CloseOnExec(3)

	var p plan
	err := gob.NewDecoder(supervisor).Decode(&p)
	if err == nil {
		err = confine(p)
	}
	if err != nil {
		fmt.Fprint(supervisor, err)
		return 1
	}
	if p.Dir != "" {
		err = os.Chdir(p.Dir)
	}
	if err == nil {
		err = execute(p)
	}
	supervisor.Close() // or Start would wait on a write to a full Stderr
	return cannotRun(os.Stderr, p.Args[0], err)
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
