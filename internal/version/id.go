package version

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
)

const idBytes = 8

// ID identifies the running program: by its sources where Go has recorded
// them all, so that builds for other systems match, and else by its own bytes.
func ID() (id string, portable bool, err error) {
	if info, ok := debug.ReadBuildInfo(); ok {
		if id, ok := SourceID(info); ok {
			return id, true, nil
		}
	}
	sum := sha256.New()
	if err := copyExecutable(sum); err != nil {
		return "", false, fmt.Errorf("cannot identify this build of agon: %w", err)
	}
	return fmt.Sprintf("%x", sum.Sum(nil)[:idBytes]), false, nil
}

// SourceID returns the [ID] of a program, if a commit pins all of its sources.
func SourceID(info *debug.BuildInfo) (id string, ok bool) {
	if !pinned(info) {
		return "", false
	}
	// Left out are the dependencies, which differ between systems and which the
	// commit pins, and the version, which depends on the tags that a clone has.
	sources := debug.BuildInfo{GoVersion: info.GoVersion, Path: info.Path, Main: debug.Module{Path: info.Main.Path}}
	sources.Settings = slices.DeleteFunc(slices.Clone(info.Settings), func(s debug.BuildSetting) bool {
		return strings.HasPrefix(s.Key, "GO") || strings.HasPrefix(s.Key, "CGO") || s.Key == "-buildmode" || s.Key == "-trimpath"
	})
	sum := sha256.Sum256([]byte(sources.String()))
	return fmt.Sprintf("%x", sum[:idBytes]), true
}

func pinned(info *debug.BuildInfo) bool {
	return slices.Contains(info.Settings, debug.BuildSetting{Key: "vcs.modified", Value: "false"}) &&
		!slices.ContainsFunc(info.Deps, func(m *debug.Module) bool { return m.Replace != nil || m.Sum == "" })
}

func copyExecutable(w io.Writer) error {
	f, err := os.Open("/proc/self/exe") // which is still this program after a new one has taken its name
	if err != nil {
		var path string
		if path, err = os.Executable(); err != nil {
			return err
		}
		if f, err = os.Open(path); err != nil {
			return err
		}
	}
	defer f.Close()
	// The linker puts a hash of the whole program near its start, unless it was told not to.
	info, err := f.Stat()
	if err != nil {
		return err
	}
	head, err := io.ReadAll(io.LimitReader(f, 32<<10))
	fmt.Fprintf(w, "%d %s", info.Size(), head)
	if err == nil && !regexp.MustCompile(`(Go\x00\x00|Go build ID: ")([\w-]{20}/){3}`).Match(head) {
		_, err = io.Copy(w, f)
	}
	return err
}
