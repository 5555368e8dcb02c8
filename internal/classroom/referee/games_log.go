package referee

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/study"
)

// forAuthor returns a fault without the folders that its agent lay in, or the seed that it was sent.
func forAuthor(f fault.Error, round string, sources []study.Source) *fault.Error {
	for _, s := range sources {
		if !filepath.IsAbs(s.Path) {
			s.Path, _ = filepath.Abs(filepath.Join(round, s.Path))
		}
		f.Detail, f.Log = withoutFolder(f.Detail, s), withoutFolder(f.Log, s)
	}
	f.Sent = regexp.MustCompile(`"seed":"?\d*"?`).ReplaceAllLiteralString(f.Sent, `"seed":null`)
	return &f
}

// withoutFolder makes the paths of an agent's files relative.
func withoutFolder(text string, s study.Source) string {
	path, name, relative := filepath.Clean(s.Path), filepath.Base(s.Path), filepath.Base(s.Path)
	if s.Folder {
		path, name, relative = path+string(filepath.Separator), name+"/", ""
	}
	// A worker has the agent under the same name, in a folder of its own.
	elsewhere := regexp.MustCompile(`\B/[^\s"':]*/` + regexp.QuoteMeta(strings.ToValidUTF8(name, "")))
	return elsewhere.ReplaceAllLiteralString(strings.ReplaceAll(text, path, relative), relative)
}
