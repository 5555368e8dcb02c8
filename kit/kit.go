// Package kit holds the sources of the kits with which agents are written in
// Java, Python and Go, which [Files] returns. The Go kit is also the package
// kit/agent.
package kit

import (
	"embed"
	"io/fs"
)

// The last pattern leaves out the Go kit's tests.
//
//go:embed java/agon/*.java python/agon/*.py python/agon/py.typed agent/*[^t].go
var sources embed.FS

// Files returns the kit for "java" or "python", which is a folder named agon,
// or for "go", whose files are at the root. It returns nil for any other language.
func Files(language string) fs.FS {
	dir := map[string]string{"java": "java", "python": "python", "go": "agent"}[language]
	files, err := fs.Sub(sources, dir)
	if err != nil {
		return nil
	}
	return files
}
