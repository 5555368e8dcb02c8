package study

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/agon/agon/internal/store"
)

// Version returns the version of the running program.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// ThisBuild identifies the running program: by its sources where Go has recorded
// them all, so that builds for other systems match, and else by its own bytes.
func ThisBuild() (store.Build, error) {
	sum := sha256.New()
	if info, ok := debug.ReadBuildInfo(); ok && pinned(info) {
		info.Settings = slices.DeleteFunc(info.Settings, func(s debug.BuildSetting) bool {
			return strings.HasPrefix(s.Key, "GO") || strings.HasPrefix(s.Key, "CGO") || s.Key == "-buildmode" || s.Key == "-trimpath"
		})
		info.Deps = nil // they differ between systems, and the commit pins them
		io.WriteString(sum, info.String())
	} else if err := copyExecutable(sum); err != nil {
		return store.Build{}, fmt.Errorf("cannot identify this build of agon: %w", err)
	}
	return store.Build{Version: Version(), ID: fmt.Sprintf("%x", sum.Sum(nil)[:8])}, nil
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
	if fmt.Fprintf(w, "%d %s", info.Size(), head); err == nil && !regexp.MustCompile(`(Go\x00\x00|Go build ID: ")([\w-]{20}/){3}`).Match(head) {
		_, err = io.Copy(w, f)
	}
	return err
}
