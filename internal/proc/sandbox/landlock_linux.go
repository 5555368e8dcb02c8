package sandbox

import (
	"fmt"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The versions of Landlock's ABI that brought what this package uses.
const (
	abiRefer    = 2 // Linux 5.19: moving files between folders can be allowed
	abiTruncate = 3 // Linux 6.2
	abiIoctl    = 5 // Linux 6.10
	abiSignals  = 6 // Linux 6.12
)

const (
	accessRead = unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_READ_DIR | unix.LANDLOCK_ACCESS_FS_EXECUTE
	// accessFile is all that a rule may allow on something other than a folder.
	accessFile = unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_EXECUTE |
		unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_TRUNCATE
	accessDevices = unix.LANDLOCK_ACCESS_FS_MAKE_CHAR | unix.LANDLOCK_ACCESS_FS_MAKE_BLOCK | unix.LANDLOCK_ACCESS_FS_IOCTL_DEV
)

func landlockABI() (int, error) {
	abi, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return 0, fmt.Errorf("this kernel has no Landlock (%w)", errno)
	}
	return int(abi), nil
}

// landlockRuleset returns what an ABI is asked to deny. Sockets are left to the seccomp filter,
// which stops every kind on every kernel.
func landlockRuleset(abi int) unix.LandlockRulesetAttr {
	attr := unix.LandlockRulesetAttr{Handled_access_fs: unix.LANDLOCK_ACCESS_FS_REFER - 1} // the first ABI's rights
	if abi >= abiRefer {
		attr.Handled_access_fs |= unix.LANDLOCK_ACCESS_FS_REFER
	}
	if abi >= abiTruncate {
		attr.Handled_access_fs |= unix.LANDLOCK_ACCESS_FS_TRUNCATE
	}
	if abi >= abiIoctl {
		attr.Handled_access_fs |= unix.LANDLOCK_ACCESS_FS_IOCTL_DEV
	}
	if abi >= abiSignals {
		attr.Scoped = unix.LANDLOCK_SCOPE_SIGNAL
	}
	return attr
}

// applyLandlock confines the calling thread to the plan's files.
func applyLandlock(p plan) error {
	attr := landlockRuleset(p.LandlockABI)
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attr)), unsafe.Sizeof(attr), 0)
	if errno != 0 {
		return errno
	}
	defer unix.Close(int(ruleset))

	// The rest of /proc stays closed: every process's command line is there.
	readable := slices.Concat(p.Readable, []string{
		"/proc/self", "/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/dev/random", "/dev/urandom",
	})
	writable := slices.Concat(p.Writable, []string{p.Temp, "/dev/null", "/dev/zero"})
	for i, path := range slices.Concat(readable, writable) {
		access := uint64(accessRead)
		if i >= len(readable) {
			access = attr.Handled_access_fs &^ accessDevices
		}
		if err := allow(ruleset, path, access); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0); errno != 0 {
		return errno
	}
	return nil
}

// allow grants access to a file, or to everything in a folder. It skips a path that leads nowhere.
func allow(ruleset uintptr, path string, access uint64) error {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return nil
	}
	if stat.Mode&unix.S_IFMT != unix.S_IFDIR {
		access &= accessFile
	}
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	rule := unix.LandlockPathBeneathAttr{Allowed_access: access, Parent_fd: int32(fd)}
	_, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, ruleset, unix.LANDLOCK_RULE_PATH_BENEATH,
		uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
	if errno != 0 {
		return errno
	}
	return nil
}
