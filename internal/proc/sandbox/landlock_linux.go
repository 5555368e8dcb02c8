package sandbox

import (
	"fmt"
	"os"
	"slices"

	"github.com/landlock-lsm/go-landlock/landlock"
	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// The versions of Landlock's ABI before which the seccomp filter has more to stop.
const (
	abiTruncate = 3 // Linux 6.2
	abiSignals  = 6 // Linux 6.12
)

// landlockABI returns the version of the ABI that go-landlock will use on this kernel.
func landlockABI() (int, error) {
	abi, err := ll.LandlockGetABIVersion()
	if err != nil {
		return 0, fmt.Errorf("this kernel has no Landlock (%w)", err)
	}
	// The library does not restrict signals unless the kernel has this fix.
	const signalFix = 1 << 1
	if fixes, err := ll.LandlockGetErrata(); err != nil || fixes&signalFix == 0 {
		abi = min(abi, abiSignals-1)
	}
	return abi, nil
}

// landlockConfig returns what an ABI is asked to deny. Sockets are left to the seccomp filter,
// which stops every kind on every kernel. The library's best-effort mode could silently deny nothing.
func landlockConfig(abi int) landlock.Config {
	versions := []landlock.Config{landlock.V1, landlock.V2, landlock.V3, landlock.V4, landlock.V5}
	config := landlock.Config{HandledAccessFS: versions[min(abi, len(versions))-1].HandledAccessFS}
	if abi >= abiSignals {
		config.Scoped = ll.ScopeSignal
	}
	return config
}

// applyLandlock confines the calling thread to the spec's files.
func applyLandlock(s spec) error {
	const devices = ll.AccessFSMakeChar | ll.AccessFSMakeBlock | ll.AccessFSIoctlDev
	config := landlockConfig(s.LandlockABI)
	// The rest of /proc stays closed: every process's command line is there.
	readFolders, readFiles := splitFolders(slices.Concat(s.Readable, []string{
		"/proc/self", "/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/dev/random", "/dev/urandom",
	}))
	writeFolders, writeFiles := splitFolders(slices.Concat(s.Writable, []string{s.Temp, "/dev/null", "/dev/zero"}))
	ruleset, flags, err := config.NewRulesetFD(
		landlock.RODirs(readFolders...), landlock.ROFiles(readFiles...),
		landlock.PathAccess(config.HandledAccessFS&^devices, writeFolders...), landlock.RWFiles(writeFiles...),
	)
	if err != nil {
		return err
	}
	defer unix.Close(ruleset)
	// Config.Restrict would confine every thread, and exec keeps only this one.
	return ll.LandlockRestrictSelf(ruleset, flags)
}

// splitFolders parts folders from other files, which take other rights. It drops a path that leads nowhere.
func splitFolders(paths []string) (folders, files []string) {
	for _, path := range paths {
		switch info, err := os.Stat(path); {
		case err != nil:
		case info.IsDir():
			folders = append(folders, path)
		default:
			files = append(files, path)
		}
	}
	return folders, files
}
