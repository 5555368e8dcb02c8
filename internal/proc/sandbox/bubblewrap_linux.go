package sandbox

import (
	"context"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// startInBubblewrap makes the supervisor process 1 of new namespaces. There it sees the program's
// real status, which bubblewrap would fold into a code, and if it dies the kernel kills the rest.
func startInBubblewrap(ctx context.Context, s spec, streams []*os.File) (*Process, error) {
	bwrap, err := exec.LookPath("bwrap")
	if err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	v := newView(s)
	s.Temp = "/tmp" // Java looks there whatever TMPDIR says
	if _, listed := v.mounts[s.Temp]; listed {
		s.Temp = "/.sandbox/tmp"
	}
	const supervisor = "/.sandbox/supervisor"
	try := func(size ...string) (*Process, error) {
		// There is no --die-with-parent: it follows a thread of agon, and the lifeline does its job.
		options := slices.Concat(
			[]string{"--unshare-all", "--unshare-user", "--as-pid-1", "--cap-drop", "ALL", "--hostname", "sandbox"},
			[]string{"--proc", "/proc", "--dev", "/dev", "--ro-bind", self, supervisor},
			size, []string{"--tmpfs", s.Temp},
			v.options(),
			[]string{"--remount-ro", "/proc", "--remount-ro", "/dev", "--remount-ro", "/"},
			[]string{"--chdir", "/", supervisor, supervisorRole},
		)
		return startSupervisor(ctx, exec.Command(bwrap, options...), s, streams)
	}
	process, err := try("--size", strconv.FormatInt(s.Limits.Temp, 10))
	if err != nil && strings.Contains(err.Error(), "Unknown option --size") {
		return try() // an old bubblewrap leaves the folder's size to the watchdog
	}
	return process, err
}

// A view is the part of the file system that bubblewrap shows. No key has a symlink before its last name.
type view struct {
	mounts  map[string]bool   // true if writable
	links   map[string]string // with their targets
	folders map[string]bool   // needed only to pass through
}

func newView(s spec) view {
	v := view{mounts: map[string]bool{}, links: map[string]string{}, folders: map[string]bool{}}
	for i, path := range slices.Concat(s.Readable, s.Writable) {
		if real, ok := v.follow(path); ok {
			v.mounts[real] = i >= len(s.Readable)
		}
	}
	if s.Dir != "" {
		if real, ok := v.follow(s.Dir); ok {
			v.folders[real] = true
		}
	}
	return v
}

// follow resolves a path, and notes what it takes for the path to resolve alike in the view.
// A virtual environment's python, for one, is a chain of links whose own place matters.
func (v view) follow(path string) (real string, ok bool) {
	const maxLinks = 40 // the kernel's own bound
	real, rest := "/", strings.Split(path, "/")
	for hops := 0; len(rest) > 0; {
		name := rest[0]
		rest = rest[1:]
		if name == ".." {
			v.folders[real] = true
		}
		next := filepath.Join(real, name)
		info, err := os.Lstat(next)
		if err != nil {
			return "", false
		}
		if info.Mode()&os.ModeSymlink == 0 {
			real = next
			continue
		}
		target, err := os.Readlink(next)
		hops++
		if err != nil || hops > maxLinks {
			return "", false
		}
		v.links[next] = target
		if filepath.IsAbs(target) {
			real = "/"
		}
		rest = append(strings.Split(target, "/"), rest...)
	}
	return real, true
}

// inMount reports whether a mount above path shows it already, and whether one lets it be written.
func (v view) inMount(path string) (shown, writable bool) {
	for path != "/" {
		path = filepath.Dir(path)
		w, ok := v.mounts[path]
		shown, writable = shown || ok, writable || w
	}
	return shown, writable
}

// options returns bubblewrap's options for the view, each folder before its contents.
func (v view) options() []string {
	var options []string
	for _, path := range slices.Sorted(maps.Keys(v.mounts)) {
		switch shown, writable := v.inMount(path); {
		case v.mounts[path] && !writable:
			options = append(options, "--bind", path, path)
		case !shown:
			options = append(options, "--ro-bind", path, path)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(v.links)) {
		if shown, _ := v.inMount(path); !shown {
			options = append(options, "--symlink", v.links[path], path)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(v.folders)) {
		_, mounted := v.mounts[path]
		if shown, _ := v.inMount(path); !shown && !mounted {
			options = append(options, "--dir", path)
		}
	}
	return options
}
