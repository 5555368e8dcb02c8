package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/agon/agon/internal/protocol/exits"
)

// checkLimits checks what resource limits miss: RLIMIT_NPROC does not bind root, RLIMIT_DATA is for
// one process's private memory, and RLIMIT_FSIZE is for one file. It sets Limit if one is broken.
func checkLimits(s spec) exits.Status {
	processes, tasks := descendants(os.Getpid(), s.Limits.Tasks)
	switch l := s.Limits; {
	case l.Tasks > 0 && tasks > l.Tasks:
		return exits.Status{Limit: fmt.Sprintf("ran more than %d processes and threads", l.Tasks)}
	case l.Memory > 0 && overMemory(processes, l.Memory):
		return memoryExit(l.Memory)
	case l.Temp > 0 && overTemp(s, processes):
		return exits.Status{Limit: fmt.Sprintf("kept more than %d MiB of temporary files", l.Temp>>20)}
	}
	return exits.Status{}
}

func memoryExit(limit int64) exits.Status {
	return exits.Status{Limit: fmt.Sprintf("used more than %d MiB of memory", limit>>20), OutOfMemory: true}
}

// descendants finds the /proc folder of each of the supervisor's descendants, and counts their threads.
// Given a limit, it stops once that is passed.
func descendants(supervisor, limit int) (processes []string, tasks int) {
	children := childFinder()
	for queue := children(supervisor); len(queue) > 0 && (limit == 0 || tasks <= limit); queue = queue[1:] {
		pid := queue[0]
		if ids := threads(pid); len(ids) > 0 {
			// The last thread's folder, since the first thread shows nothing if it has left the others behind.
			processes = append(processes, fmt.Sprintf("/proc/%d/task/%d", pid, ids[len(ids)-1]))
			tasks += len(ids)
			queue = append(queue, children(pid)...)
		}
	}
	return processes, tasks
}

func overMemory(processes []string, limit int64) bool {
	var total int64
	sizes := make([]int64, len(processes))
	for i, process := range processes {
		sizes[i], _ = sumFields(process+"/status", "RssAnon:", "RssShmem:", "VmSwap:")
		total += sizes[i]
	}
	// That counts a page once for each process that shares it. The fair count is slow, so it comes second.
	if total > limit {
		for i, process := range processes {
			fair, ok := sumFields(process+"/smaps_rollup", "Pss_Anon:", "Pss_Shmem:", "SwapPss:")
			if !ok { // the kernel is old, or the process is hiding or has ended
				fair, _ = sumFields(process+"/status", "RssAnon:", "RssShmem:", "VmSwap:")
			}
			total += fair - sizes[i]
		}
	}
	return total > limit
}

// sumFields adds lines of a /proc file that count kB. It reports whether it found them all.
func sumFields(path string, fields ...string) (bytes int64, ok bool) {
	text := readProc(path)
	ok = true
	for _, field := range fields {
		_, rest, _ := strings.Cut(text, "\n"+field)
		var kB int64
		_, err := fmt.Sscan(rest, &kB)
		bytes += kB << 10
		ok = ok && err == nil
	}
	return bytes, ok
}

// entrySize is the least that a file counts for, so that empty ones are limited too.
const entrySize = 4096

func overTemp(s spec, processes []string) bool {
	if s.Level == Bubblewrap { // the folder is a file system of its own
		var stat syscall.Statfs_t
		return syscall.Statfs(s.Temp, &stat) == nil &&
			max(int64(stat.Blocks-stat.Bfree)*int64(stat.Bsize), int64(stat.Files-stat.Ffree)*entrySize) > s.Limits.Temp
	}
	total := unlinkedBytes(s.Temp, processes)
	err := filepath.WalkDir(s.Temp, func(_ string, entry fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil {
			info, err = entry.Info()
		}
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
			return nil // the program has just removed it
		}
		if err != nil {
			return err
		}
		total += max(info.Size(), entrySize)
		if total > s.Limits.Temp {
			return fs.SkipAll
		}
		return nil
	})
	// A folder that cannot be measured could hold anything.
	return total > s.Limits.Temp || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENAMETOOLONG)
}

// unlinkedBytes measures the files that have been removed from a folder and are still open.
func unlinkedBytes(folder string, processes []string) int64 {
	var total int64
	seen := map[uint64]bool{}
	for _, process := range processes {
		for _, fd := range names(process + "/fd") {
			path := process + "/fd/" + fd
			var stat syscall.Stat_t
			if syscall.Stat(path, &stat) != nil || stat.Nlink > 0 || seen[stat.Ino] {
				continue
			}
			// The folder's own name is unique, and unlike its path is not changed by symlinks.
			if target, _ := os.Readlink(path); strings.Contains(target, filepath.Base(folder)) {
				seen[stat.Ino] = true
				total += stat.Size
			}
		}
	}
	return total
}
