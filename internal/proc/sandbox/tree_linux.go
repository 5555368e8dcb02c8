package sandbox

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

const descriptorFolder = "/proc/self/fd"

// executable returns a path that works even after the file has been replaced or removed.
func executable() (string, error) { return "/proc/self/exe", nil }

func becomeSupervisor() error {
	// Orphans come to a subreaper, not to init, so neither setsid nor a double fork leaves the tree.
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("becoming a subreaper: %w", err)
	}
	// The program has the same user, and could otherwise open the supervisor's pipes through /proc.
	return unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0)
}

func launcherAttributes() *syscall.SysProcAttr {
	// The signal follows the forking thread. During init that is the main one, which lasts.
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
}

// killSome kills the supervisor's children, whose own children are then the supervisor's, and
// reports whether to go on. Killing their groups too is what outruns a program that keeps forking.
func (t *processTree) killSome() bool {
	if !t.reap() {
		return false
	}
	children := childFinder()(os.Getpid())
	refused := 0
	for _, pid := range children {
		// The launcher began a session, so no group in the tree has members outside it.
		if group, err := syscall.Getpgid(pid); err == nil {
			killGroup(group)
		}
		if syscall.Kill(pid, syscall.SIGKILL) == syscall.EPERM {
			refused++ // it became another user, as through sudo; waiting for it could take for ever
		}
	}
	return refused == 0 || refused < len(children)
}

// childFinder returns a function that lists a process's children.
func childFinder() func(pid int) []int {
	if _, err := os.Stat("/proc/thread-self/children"); err != nil {
		return scanForChildren()
	}
	return func(pid int) []int {
		var children []int
		for _, thread := range threads(pid) {
			text := readProc(fmt.Sprintf("/proc/%d/task/%d/children", pid, thread))
			children = append(children, numbers(strings.Fields(text))...)
		}
		return children
	}
}

// scanForChildren reads every process's parent, for kernels built without lists of children.
func scanForChildren() func(pid int) []int {
	children := map[int][]int{}
	for _, pid := range numbers(names("/proc")) {
		if fields := statFields(fmt.Sprintf("/proc/%d/stat", pid)); fields != nil {
			parent, _ := strconv.Atoi(fields[parentField])
			children[parent] = append(children[parent], pid)
		}
	}
	return func(pid int) []int { return children[pid] }
}

func threads(pid int) []int { return numbers(names(fmt.Sprintf("/proc/%d/task", pid))) }

// names lists a folder of /proc, which may vanish at any moment.
func names(path string) []string {
	dir, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer dir.Close()
	list, _ := dir.Readdirnames(-1)
	return list
}

// readProc returns a file of /proc, or "" if it has vanished. The watchdog reads one for every
// thread, so it does without the extra system calls of os.ReadFile.
func readProc(path string) string {
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return ""
	}
	defer syscall.Close(fd)
	var text strings.Builder
	var buffer [4096]byte
	for {
		n, _ := syscall.Read(fd, buffer[:])
		if n <= 0 {
			return text.String()
		}
		text.Write(buffer[:n])
	}
}

// numbers returns those words that are positive numbers.
func numbers(words []string) []int {
	var list []int
	for _, word := range words {
		if n, err := strconv.Atoi(word); err == nil && n > 0 {
			list = append(list, n)
		}
	}
	return list
}
