// Package version says what a build of agon was made from, and tells builds apart.
package version

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
)

const (
	module = "github.com/agon/agon"
	// Devel is Go's word for a version that it does not know.
	Devel = "(devel)"
)

// Info is what Go recorded of a build.
type Info struct {
	// Version is agon's own, even inside another program.
	Version string
	// Program is the main module and its version, unless that module is agon.
	Program string
	// Commit, its Date and Modified are of the main module. Go records none under go run.
	Commit, Date string
	Modified     bool
	// Go is as in "go1.26.0", and System as in "linux/amd64".
	Go, System string
}

// This describes the running program.
func This() Info {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return Info{Version: Devel, Go: runtime.Version(), System: runtime.GOOS + "/" + runtime.GOARCH}
	}
	return Of(info)
}

// Of describes any program.
func Of(info *debug.BuildInfo) Info {
	settings := map[string]string{}
	for _, s := range info.Settings {
		settings[s.Key] = s.Value
	}
	v := Info{
		Version: info.Main.Version,
		Commit:  settings["vcs.revision"], Date: settings["vcs.time"], Modified: settings["vcs.modified"] == "true",
		Go: info.GoVersion, System: settings["GOOS"] + "/" + settings["GOARCH"],
	}
	for _, m := range info.Deps {
		if m.Path != module {
			continue
		}
		// What go.mod requires says nothing of the clone that replaces it.
		v.Version = cmp.Or(m.Replace, m).Version
		if info.Main.Path != "" { // as it is not for "go run FILE.go"
			v.Program = info.Main.Path + " " + cmp.Or(info.Main.Version, Devel)
		}
	}
	v.Version = cmp.Or(v.Version, Devel)
	return v
}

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
	committed := slices.Contains(info.Settings, debug.BuildSetting{Key: "vcs.modified", Value: "false"})
	isUnpinned := func(m *debug.Module) bool { return m.Replace != nil || m.Sum == "" }
	if !committed || slices.ContainsFunc(info.Deps, isUnpinned) {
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

// copyExecutable writes enough of this program to tell it from any other.
func copyExecutable(w io.Writer) error {
	path, err := os.Executable()
	if err != nil {
		return err
	}
	if runtime.GOOS == "linux" {
		path = "/proc/self/exe" // which is still this program after a new one has taken its name
	}
	f, err := os.Open(path)
	if err != nil {
		return err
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
