package sandbox

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Places in what statFields returns, and the unit of its times.
const (
	stateField, parentField     = 0, 1
	ownCPUField, reapedCPUField = 11, 13 // each is the user's time, and the next the system's
	threadsField                = 17
	tick                        = 10 * time.Millisecond
)

// statFields returns the fields of a stat file that follow the name, which may itself hold brackets
// and spaces. It returns nil if the process is gone.
func statFields(path string) []string {
	stat := readProc(path)
	fields := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:])
	if len(fields) <= threadsField {
		return nil
	}
	return fields
}

func cpuAt(fields []string, place int) time.Duration {
	user, _ := strconv.ParseInt(fields[place], 10, 64)
	system, _ := strconv.ParseInt(fields[place+1], 10, 64)
	return time.Duration(user+system) * tick
}

// supervisor returns the supervisor's id as agon sees it, or 0 if it is gone.
func (p *Process) supervisor(children func(int) []int) int {
	if p.level != Bubblewrap {
		return p.pid
	}
	if inside := children(p.pid); len(inside) == 1 {
		return inside[0]
	}
	return 0
}

func (p *Process) activity() activity {
	children := childFinder()
	supervisor := p.supervisor(children)
	fields := statFields(fmt.Sprintf("/proc/%d/stat", supervisor))
	if fields == nil {
		return activity{}
	}
	a := activity{cpu: cpuAt(fields, reapedCPUField)}
	for queue := children(supervisor); len(queue) > 0; queue = queue[1:] {
		pid := queue[0]
		a.processes = append(a.processes, pid)
		fields := statFields(fmt.Sprintf("/proc/%d/stat", pid))
		if fields == nil {
			continue
		}
		a.cpu += cpuAt(fields, ownCPUField) + cpuAt(fields, reapedCPUField)
		a.runnable = a.runnable || isRunnable(fields) || fields[threadsField] != "1" && hasRunnableThread(pid)
		queue = append(queue, children(pid)...)
	}
	return a
}

func isRunnable(fields []string) bool {
	return fields != nil && (fields[stateField] == "R" || fields[stateField] == "D")
}

func hasRunnableThread(pid int) bool {
	return slices.ContainsFunc(threads(pid), func(thread int) bool {
		return isRunnable(statFields(fmt.Sprintf("/proc/%d/task/%d/stat", pid, thread)))
	})
}

// pause stops processes, and returns them together with those that were paused before.
func pause(paused, processes []int) []int {
	for _, pid := range processes {
		syscall.Kill(pid, syscall.SIGSTOP)
	}
	paused = append(paused, processes...)
	slices.Sort(paused)
	return slices.Compact(paused)
}

func resume(paused []int) {
	for _, pid := range paused {
		syscall.Kill(pid, syscall.SIGCONT)
	}
}

// hasUnread reports whether a pipe, which may be nil, holds anything.
func hasUnread(pipe *os.File) bool {
	raw, err := pipe.SyscallConn()
	if err != nil {
		return false
	}
	var bytes uint32
	raw.Control(func(fd uintptr) { bytes, _ = unix.IoctlGetUint32(int(fd), unix.TIOCINQ) })
	return bytes > 0
}

// checkMemory ends a program that is over a memory limit which the kernel does not keep for it.
func (p *Process) checkMemory() {
	if p.watchedMemory == 0 || p.ended() {
		return
	}
	supervisor := p.supervisor(childFinder())
	if supervisor == 0 {
		return
	}
	processes, _ := descendants(supervisor, 0)
	if overMemory(processes, p.watchedMemory) {
		p.killFor(memoryExit(p.watchedMemory))
		<-p.done
	}
}

// memoryKills counts the processes that the kernel has killed for want of memory.
func memoryKills() int {
	_, rest, _ := strings.Cut(readProc("/proc/vmstat"), "\noom_kill ")
	var kills int
	fmt.Sscan(rest, &kills)
	return kills
}
