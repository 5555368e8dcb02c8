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
func (s *spec) prepareSandbox(compiler bool) error {
	s.Limits = sandboxLimits(s.Limits.Memory, compiler)
	s.TaskCeiling = s.taskCeiling()
	s.Readable = slices.Concat(SystemPaths(), s.Readable)
	if info, err := os.Stat(s.Args[0]); err == nil && !info.IsDir() {
		s.Readable = append(s.Readable, s.Args[0])
	}
	for _, path := range s.Writable {
		if _, err := os.Stat(path); err != nil {
			return err
		}
	}
	if s.Level != Landlock {
		return nil
	}
	var err error
	if s.LandlockABI, err = landlockABI(); err != nil {
		return err
	}
	s.Temp, err = filepath.Abs(os.TempDir())
	return err
}

// confine restricts the calling thread for good, in every way but the resource limits.
func confine(s spec) error {
	if s.Level == None {
		return nil
	}
	// This also keeps root from regaining its capabilities through exec.
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("giving up new privileges: %w", err)
	}
	if s.Level == Landlock {
		if err := applyLandlock(s); err != nil {
			return fmt.Errorf("applying Landlock: %w", err)
		}
	}
	var none [2]unix.CapUserData
	if err := unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0]); err != nil {
		return fmt.Errorf("dropping capabilities: %w", err)
	}
	if err := applySeccomp(s); err != nil {
		return fmt.Errorf("applying the seccomp filter: %w", err)
	}
	return nil
}

// execute sets the resource limits and becomes the program.
func execute(s spec) error {
	args, err := syscall.SlicePtrFromStrings(s.Args)
	if err != nil {
		return err
	}
	env, err := syscall.SlicePtrFromStrings(s.Env)
	if err != nil {
		return err
	}
	if s.Level != None {
		lower(unix.RLIMIT_CORE, 1) // unlike 0, this also stops a dump that is piped to a crash reporter
		lower(unix.RLIMIT_NOFILE, 1024)
		lower(unix.RLIMIT_FSIZE, s.Limits.File)
		lower(unix.RLIMIT_NPROC, int64(s.TaskCeiling))
	}
	// The launcher may already be over this limit, so from here on it must not allocate, as
	// syscall.Exec would. RLIMIT_AS is no use: Java and Go reserve far more than they touch.
	if s.Limits.Memory > 0 {
		lower(unix.RLIMIT_DATA, s.Limits.Memory+s.Untouched)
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
func (s spec) taskCeiling() int {
	if s.Level == Bubblewrap && countsTasksByNamespace() {
		return s.Limits.Tasks + 32 // the supervisor's threads count too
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

// SystemPaths lists what programs and runtimes need of the system. Some of it will not exist.
func SystemPaths() []string {
	paths := []string{
		"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store",
		"/etc/alternatives", "/etc/ld.so.cache", "/etc/localtime", "/etc/crypto-policies", "/etc/ssl/openssl.cnf",
		"/sys/devices/system/cpu",
	}
	// Debian and Fedora keep part of each JDK and Python in /etc.
	for _, name := range names("/etc") {
		if strings.HasPrefix(name, "java") || strings.HasPrefix(name, "python3") || strings.HasPrefix(name, "ld-musl-") {
			paths = append(paths, "/etc/"+name)
		}
	}
	return paths
}
