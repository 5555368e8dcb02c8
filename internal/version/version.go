// Package version says what a build of agon was made from, and tells builds apart.
package version

import (
	"cmp"
	"runtime"
	"runtime/debug"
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
