package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// sandboxLimits returns the limits in a sandbox. Runtimes start threads by the number of cores.
func sandboxLimits(memory int64, compiler bool) limits {
	if compiler {
		return limits{Memory: memory, Tasks: 512 + 64*runtime.NumCPU(), File: 512 << 20, Temp: 1 << 30}
	}
	return limits{Memory: memory, Tasks: 64 + 2*runtime.NumCPU(), File: 16 << 20, Temp: 64 << 20}
}

// stackRoom returns the size of the stacks of all the threads that an agent may have. RLIMIT_DATA counts
// each in full, used or not, and the C library makes each as large as the main thread's may grow.
func stackRoom() int64 {
	size := uint64(8 << 20)
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_STACK, &limit) == nil && limit.Cur != unix.RLIM_INFINITY {
		size = max(size, limit.Cur)
	}
	return int64(size) * int64(sandboxLimits(0, false).Tasks)
}

// prepareSandbox adds what both kinds of sandbox need to the spec.
func (p *spec) prepareSandbox(compiler bool) error {
	p.Limits = sandboxLimits(p.Limits.Memory, compiler)
	p.TaskCeiling = p.taskCeiling()
	p.Readable = slices.Concat(SystemPaths(), p.Readable)
	if info, err := os.Stat(p.Args[0]); err == nil && !info.IsDir() {
		p.Readable = append(p.Readable, p.Args[0])
	}
	for _, path := range p.Writable {
		if _, err := os.Stat(path); err != nil {
			return err
		}
	}
	if p.Level != Landlock {
		return nil
	}
	var err error
	if p.LandlockABI, err = landlockABI(); err != nil {
		return err
	}
	p.Temp, err = filepath.Abs(os.TempDir())
	return err
}

// confine restricts the calling thread for good, in every way but the resource limits.
func confine(p spec) error {
	if p.Level == None {
		return nil
	}
	// This also keeps root from regaining its capabilities through exec.
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("giving up new privileges: %w", err)
	}
	if p.Level == Landlock {
		if err := applyLandlock(p); err != nil {
			return fmt.Errorf("applying Landlock: %w", err)
		}
	}
	var none [2]unix.CapUserData
	if err := unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0]); err != nil {
		return fmt.Errorf("dropping capabilities: %w", err)
	}
	if err := applySeccomp(p); err != nil {
		return fmt.Errorf("applying the seccomp filter: %w", err)
	}
	return nil
}

// execute sets the resource limits and becomes the program.
func execute(p spec) error {
	args, err := syscall.SlicePtrFromStrings(p.Args)
	if err != nil {
		return err
	}
	env, err := syscall.SlicePtrFromStrings(p.Env)
	if err != nil {
		return err
	}
	if p.Level != None {
		lower(unix.RLIMIT_CORE, 1) // unlike 0, this also stops a dump that is piped to a crash reporter
		lower(unix.RLIMIT_NOFILE, 1024)
		lower(unix.RLIMIT_FSIZE, p.Limits.File)
		lower(unix.RLIMIT_NPROC, int64(p.TaskCeiling))
	}
	// The launcher may already be over this limit, so from here on it must not allocate, as
	// syscall.Exec would. RLIMIT_AS is no use: Java and Go reserve far more than they touch.
	if p.Limits.Memory > 0 {
		lower(unix.RLIMIT_DATA, p.Limits.Memory+p.Untouched)
	}
	_, _, errno := syscall.RawSyscall(syscall.SYS_EXECVE,
		uintptr(unsafe.Pointer(args[0])), uintptr(unsafe.Pointer(&args[0])), uintptr(unsafe.Pointer(&env[0])))
	return errno
}

// lower sets a resource limit unless it is 0. It never raises one, so it needs no privilege.
func lower(resource int, to int64) {
	var limit unix.Rlimit
	if to > 0 && unix.Getrlimit(resource, &limit) == nil {
		limit.Max = min(limit.Max, uint64(to))
		limit.Cur = limit.Max
		unix.Setrlimit(resource, &limit)
	}
}

// taskCeiling returns an RLIMIT_NPROC that holds a runaway program until the watchdog sees it.
func (p spec) taskCeiling() int {
	if p.Level == Bubblewrap && countsTasksByNamespace() {
		return p.Limits.Tasks + 32 // the supervisor's threads count too
	}
	// All the user's tasks count, so leave room for those that exist and for agents yet to start.
	_, rest, _ := strings.Cut(readProc("/proc/loadavg"), "/")
	var existing int
	if _, err := fmt.Sscan(rest, &existing); err != nil {
		return 0
	}
	return existing + 8192 + 256*runtime.NumCPU()
}

// countsTasksByNamespace reports whether each user namespace has its own count, as from Linux 5.14.
func countsTasksByNamespace() bool {
	var system unix.Utsname
	var major, minor int
	if unix.Uname(&system) == nil {
		fmt.Sscanf(unix.ByteSliceToString(system.Release[:]), "%d.%d", &major, &minor)
	}
	return major > 5 || major == 5 && minor >= 14
}
