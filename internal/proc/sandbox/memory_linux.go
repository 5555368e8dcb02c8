package sandbox

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// PhysicalMemory returns the bytes of RAM, or the cgroup's limit if that is lower, or 0 if unknown.
func PhysicalMemory() int64 {
	var info syscall.Sysinfo_t
	if syscall.Sysinfo(&info) != nil {
		return 0
	}
	return withinCgroup(os.DirFS("/"), int64(info.Totalram)*int64(info.Unit))
}

// withinCgroup lowers memory to the limits of this process's cgroup and of those above it.
func withinCgroup(root fs.FS, memory int64) int64 {
	groups, _ := fs.ReadFile(root, "proc/self/cgroup")
	for line := range strings.Lines(string(groups)) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(fields) < 3 {
			continue
		}
		mount, file := "sys/fs/cgroup", "memory.max"
		if slices.Contains(strings.Split(fields[1], ","), "memory") { // cgroup version 1
			mount, file = "sys/fs/cgroup/memory", "memory.limit_in_bytes"
		} else if fields[1] != "" {
			continue
		}
		// A container may see its own group at the top, under a path that does not exist there.
		for group := path.Join("/", fields[2]); ; group = path.Dir(group) {
			text, _ := fs.ReadFile(root, path.Join(mount, group, file))
			if limit, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err == nil {
				memory = min(memory, limit)
			}
			if group == "/" {
				break
			}
		}
	}
	return memory
}
