package source

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	codeBlock  = regexp.MustCompile("(?ms)^ *```.*?^ *```")
	codeSpan   = regexp.MustCompile("`[^`]*`")
	link       = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading    = regexp.MustCompile(`(?m)^#+ +(.*\S)`)
	notInLabel = regexp.MustCompile(`\]\(.*?\)|[^\pL\p{Nd} _-]`)
)

// anchors returns the anchors that GitHub gives to a page's headings.
func anchors(page string) (all []string) {
	for _, h := range heading.FindAllStringSubmatch(page, -1) {
		label := strings.ReplaceAll(strings.ToLower(notInLabel.ReplaceAllString(h[1], "")), " ", "-")
		anchor := label
		for n := 1; slices.Contains(all, anchor); n++ {
			anchor = fmt.Sprint(label, "-", n)
		}
		all = append(all, anchor)
	}
	return all
}

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	t.Chdir(root)
	pages := map[string]string{}
	for _, name := range sourceFiles(t, ".md") {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		pages[filepath.ToSlash(name)] = codeBlock.ReplaceAllString(string(text), "")
	}
	for name, page := range pages {
		for _, l := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(page, ""), -1) {
			if strings.Contains(l[1], ":") {
				continue
			}
			file, anchor, _ := strings.Cut(l[1], "#")
			target := name
			if file != "" {
				target = path.Join(path.Dir(name), file)
			}
			if _, err := fs.Stat(os.DirFS("."), target); err != nil {
				t.Errorf("%s links to %s: %v", name, l[1], err)
			} else if text, isPage := pages[target]; isPage && anchor != "" && !slices.Contains(anchors(text), anchor) {
				t.Errorf("%s links to %s, but that page has only %v", name, l[1], anchors(text))
			}
		}
	}
}
