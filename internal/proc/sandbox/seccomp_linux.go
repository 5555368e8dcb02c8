//go:build amd64 || arm64

package sandbox

import (
	"os"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// applySeccomp closes the ways out that do not go through the file system.
func applySeccomp(s spec) error {
	f := newFilter(unix.SYS_FCHMODAT2)

	// No sockets but a connected pair of streams: a datagram could be sent to any address.
	f.refuse(unix.EACCES, unix.SYS_SOCKET)
	const socketType = 0xf
	f.refuseUnless(unix.SYS_SOCKETPAIR, argument{0, whole}, unix.AF_UNIX)
	f.refuseUnless(unix.SYS_SOCKETPAIR, argument{1, socketType}, unix.SOCK_STREAM, unix.SOCK_SEQPACKET)

	// Runtimes do without these when told that they are missing. The first three hide their
	// arguments from the filter; the others hold memory or disk where no limit counts it.
	f.refuse(unix.ENOSYS, unix.SYS_IO_URING_SETUP, unix.SYS_CLONE3, unix.SYS_OPENAT2,
		unix.SYS_MEMFD_CREATE, unix.SYS_MEMFD_SECRET)
	f.refuse(unix.EOPNOTSUPP, unix.SYS_FALLOCATE)

	// What all of a user's processes share.
	f.refuse(unix.EPERM,
		unix.SYS_SHMGET, unix.SYS_SHMAT, unix.SYS_SHMCTL, unix.SYS_MSGGET, unix.SYS_MSGSND, unix.SYS_MSGRCV,
		unix.SYS_MSGCTL, unix.SYS_SEMGET, unix.SYS_SEMOP, unix.SYS_SEMTIMEDOP, unix.SYS_SEMCTL,
		unix.SYS_MQ_OPEN, unix.SYS_MQ_UNLINK, unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY,
		unix.SYS_INOTIFY_ADD_WATCH, unix.SYS_FANOTIFY_INIT, unix.SYS_SYSLOG)

	// Ways into other processes, and parts of the kernel that no agent needs.
	f.refuse(unix.EPERM,
		unix.SYS_PTRACE, unix.SYS_PROCESS_VM_READV, unix.SYS_PROCESS_VM_WRITEV, unix.SYS_PIDFD_GETFD,
		unix.SYS_PERF_EVENT_OPEN, unix.SYS_BPF, unix.SYS_USERFAULTFD, unix.SYS_UNSHARE, unix.SYS_SETNS,
		unix.SYS_SETPRIORITY, unix.SYS_IOPRIO_SET)
	f.refuseIf(unix.SYS_CLONE, argument{0, unix.CLONE_NEWUSER}, unix.CLONE_NEWUSER)
	f.refuseIf(unix.SYS_IOCTL, argument{1, whole}, unix.TIOCSTI, unix.TIOCLINUX, unix.TIOCSCTTY)

	// With another process's id, these could starve it or have the kernel kill it. 0 is the caller.
	for _, call := range []uint32{unix.SYS_PRLIMIT64, unix.SYS_SCHED_SETAFFINITY, unix.SYS_SCHED_SETSCHEDULER,
		unix.SYS_SCHED_SETPARAM, unix.SYS_SCHED_SETATTR} {
		f.refuseUnless(call, argument{0, whole}, 0)
	}

	// Landlock does not guard a file's mode, owner, times or attributes, and under bubblewrap root
	// owns the real /dev/null. These calls succeed and do nothing, so that copying a file still works.
	f.refuse(0, oldMetadataCalls()...)
	f.refuse(0, unix.SYS_FCHMOD, unix.SYS_FCHMODAT, unix.SYS_FCHMODAT2, unix.SYS_FCHOWN, unix.SYS_FCHOWNAT,
		unix.SYS_UTIMENSAT, unix.SYS_SETXATTR, unix.SYS_LSETXATTR, unix.SYS_FSETXATTR,
		unix.SYS_REMOVEXATTR, unix.SYS_LREMOVEXATTR, unix.SYS_FREMOVEXATTR)

	if s.Level == Landlock {
		f.completeLandlock(s.LandlockABI)
	}
	return f.apply()
}

// completeLandlock stops what this ABI of Landlock lets through.
func (f *filter) completeLandlock(abi int) {
	const setFileAttributes = 0x401c5820 // FS_IOC_FSSETXATTR
	f.refuseIf(unix.SYS_IOCTL, argument{1, whole}, unix.FS_IOC_SETFLAGS, setFileAttributes)
	for call, flags := range openCalls() {
		// An open that asks neither to read nor to write needs no right at all.
		f.refuseIf(call, argument{flags, unix.O_ACCMODE}, unix.O_ACCMODE)
		if abi < abiTruncate {
			f.refuseIf(call, argument{flags, unix.O_ACCMODE | unix.O_TRUNC}, unix.O_RDONLY|unix.O_TRUNC)
		}
	}
	if abi < abiTruncate {
		f.refuse(unix.EPERM, unix.SYS_TRUNCATE)
	}
	if abi < abiSignals {
		// A filter cannot tell descendants from strangers, so only the program and its group may be signalled.
		self := uint32(os.Getpid())
		f.refuseUnless(unix.SYS_KILL, argument{0, whole}, self, -self, 0)
		for _, call := range []uint32{unix.SYS_TKILL, unix.SYS_TGKILL, unix.SYS_RT_SIGQUEUEINFO, unix.SYS_RT_TGSIGQUEUEINFO} {
			f.refuseUnless(call, argument{0, whole}, self)
		}
		f.refuse(unix.ENOSYS, unix.SYS_PIDFD_SEND_SIGNAL)
		// The owner of a descriptor is sent a signal when it is ready.
		const setOwner = 0x8901 // FIOSETOWN
		f.refuseIf(unix.SYS_FCNTL, argument{1, whole}, unix.F_SETOWN, unix.F_SETOWN_EX)
		f.refuseIf(unix.SYS_IOCTL, argument{1, whole}, setOwner, unix.SIOCSPGRP)
	}
}

// A filter is a classic BPF program over struct seccomp_data. It allows what no rule refuses.
type filter []unix.SockFilter

// An argument picks some of the low 32 bits of one argument of a system call.
type argument struct{ index, mask uint32 }

const whole = 1<<32 - 1

// Offsets in struct seccomp_data, on a little-endian machine.
const callOffset, architectureOffset, argumentsOffset = 0, 4, 16

// newFilter begins by refusing another architecture's calls, which have other numbers, and those
// after the newest one known, which might do the work of one that is refused.
func newFilter(newest uint32) filter {
	return filter{
		load(architectureOffset), jump(unix.BPF_JEQ, architecture, 1, 0), fail(unix.ENOSYS),
		load(callOffset), jump(unix.BPF_JGT, newest, 0, 1), fail(unix.ENOSYS),
	}
}

// refuse makes the calls return errno without running.
func (f *filter) refuse(errno unix.Errno, calls ...uint32) {
	*f = append(*f, load(callOffset))
	for _, call := range calls {
		*f = append(*f, jump(unix.BPF_JEQ, call, 0, 1), fail(errno))
	}
}

// refuseIf fails a call with EPERM if the argument has one of the values.
func (f *filter) refuseIf(call uint32, a argument, values ...uint32) {
	var body filter
	for _, value := range values {
		body = append(body, jump(unix.BPF_JEQ, value, 0, 1), fail(unix.EPERM))
	}
	f.examine(call, a, body)
}

// refuseUnless fails a call with EPERM if the argument has none of the values.
func (f *filter) refuseUnless(call uint32, a argument, values ...uint32) {
	var body filter
	for i, value := range values {
		body = append(body, jump(unix.BPF_JEQ, value, len(values)-i, 0))
	}
	f.examine(call, a, append(body, fail(unix.EPERM)))
}

// examine runs body on an argument of one call.
func (f *filter) examine(call uint32, a argument, body filter) {
	*f = slices.Concat(*f, filter{
		load(callOffset), jump(unix.BPF_JEQ, call, 0, 2+len(body)),
		load(argumentsOffset + 8*a.index), {Code: unix.BPF_ALU | unix.BPF_AND | unix.BPF_K, K: a.mask},
	}, body)
}

func (f filter) apply() error {
	f = append(f, unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW})
	program := unix.SockFprog{Len: uint16(len(f)), Filter: &f[0]}
	_, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return errno
	}
	return nil
}

func load(offset uint32) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}
}

// jump compares with value, and skips yes or no instructions.
func jump(test uint16, value uint32, yes, no int) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_JMP | test | unix.BPF_K, K: value, Jt: uint8(yes), Jf: uint8(no)}
}

func fail(errno unix.Errno) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(errno)}
}
