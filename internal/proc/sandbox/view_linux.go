package sandbox

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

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

// A view is the part of the file system that bubblewrap shows. No key has a symlink before its last name.
type view struct {
	mounts  map[string]bool   // true if writable
	links   map[string]string // with their targets
	folders map[string]bool   // needed only to pass through
}

func newView(p spec) view {
	v := view{mounts: map[string]bool{}, links: map[string]string{}, folders: map[string]bool{}}
	for i, path := range slices.Concat(p.Readable, p.Writable) {
		if real, ok := v.follow(path); ok {
			v.mounts[real] = i >= len(p.Readable)
		}
	}
	if p.Dir != "" {
		if real, ok := v.follow(p.Dir); ok {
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
