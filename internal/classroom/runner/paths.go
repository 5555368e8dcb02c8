package runner

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/agon/agon/internal/proc/toolchain"
)

const pathPart = `[^\s/\\"':,;()\[\]]+`

// absolutePath has what comes before a path, and the path's last part.
var absolutePath = regexp.MustCompile(`(^|[\s"'(\[=]|file:/*)(?:/|[A-Za-z]:[/\\])(?:` + pathPart + `[/\\])+(` + pathPart + `)`)

// pathHider returns a function that leaves the paths of an agent's files as its
// author knows them, and of any other absolute path only the last part.
func pathHider(spec string) func(string) string {
	home := filepath.Dir(spec)
	if info, err := os.Stat(spec); err == nil && info.IsDir() {
		home = spec
	}
	// These are replaced as they are spelt, since they may hold spaces.
	folders := []string{home}
	if resolved, err := filepath.EvalSymlinks(home); err == nil {
		folders = []string{resolved, home}
	}
	var pairs []string
	for _, folder := range folders {
		pairs = append(pairs, folder+string(filepath.Separator), "", folder, ".")
	}
	if cache, err := toolchain.CacheDir(); err == nil {
		pairs = append(pairs, cache, "/cache")
	}
	known := strings.NewReplacer(pairs...)
	return func(text string) string { return absolutePath.ReplaceAllString(known.Replace(text), "$1$2") }
}
