package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// licenceName matches a licence, or a folder of them such as the licenses/ to which FreeType's LICENSE points.
var licenceName = regexp.MustCompile(`(?i)^(third.party.)?((un)?licen[cs]es?|copying|notice|patents)([-_][\w-]+)?(\.md|\.txt)?$`)

// goFonts is a package whose licence is in a file that no rule would find.
const goFonts = "golang.org/x/image/font/gofont/"

// vendoredScripts is the folder of other people's JavaScript that the program embeds, with its licences.
const vendoredScripts = "internal/web/static/vendor"

// licences returns the licences of the vendored JavaScript, of Go, and of the modules that a target
// links in: those in each linked package's folder, and in the folders above it.
func (s source) licences(ctx context.Context, t target) ([]file, error) {
	goRoot, err := s.output(ctx, goEnv(t), "go", "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	columns := "{{.ImportPath}}\t{{.Dir}}\t{{with .Module}}{{if not .Main}}{{.Path}}\t{{.Dir}}{{end}}{{else}}go\t" + goRoot + "{{end}}"
	packages, err := s.output(ctx, goEnv(t), "go", "list", "-deps", "-f", columns, mainPackage)
	if err != nil {
		return nil, err
	}
	byName := map[string]file{}
	add := func(module, root string, names ...string) error {
		if len(names) == 0 {
			return fmt.Errorf("found no licence for %s in %s, so it cannot be shipped", module, root)
		}
		files, err := readFiles(root, names...)
		for _, f := range files {
			f.name = path.Join("licenses", module, f.name)
			byName[f.name] = f
		}
		return err
	}
	for line := range strings.SplitSeq(packages, "\n") {
		fields := strings.Split(line, "\t")
		if len(fields) < 4 { // one of our own
			continue
		}
		importPath, dir, module, root := fields[0], fields[1], fields[2], fields[3]
		found, err := licencesAbove(root, dir)
		if err != nil {
			return nil, err
		}
		if strings.HasPrefix(importPath, goFonts) {
			found = append(found, "font/gofont/ttfs/README")
		}
		if err := add(module, root, found...); err != nil {
			return nil, err
		}
	}
	err = add("javascript", filepath.Join(s.dir, vendoredScripts), "codemirror.LICENSE")
	return slices.Collect(maps.Values(byName)), err
}

// licencesAbove returns the paths, from root, of the licences in dir and its parents as far as root.
func licencesAbove(root, dir string) (found []string, err error) {
	if dir, err = filepath.Rel(root, dir); err != nil {
		return nil, err
	}
	for ; ; dir = filepath.Dir(dir) {
		entries, err := os.ReadDir(filepath.Join(root, dir))
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			if licenceName.MatchString(e.Name()) {
				found = append(found, filepath.ToSlash(filepath.Join(dir, e.Name())))
			}
		}
		if dir == "." {
			return found, nil
		}
	}
}
