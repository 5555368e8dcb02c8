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
	roots, paths := map[string]string{}, map[string][]string{}
	roots["javascript"] = filepath.Join(s.dir, vendoredScripts)
	paths["javascript"] = []string{"codemirror.LICENSE"}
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
		roots[module], paths[module] = root, append(paths[module], found...)
	}

	var all []file
	for _, module := range slices.Sorted(maps.Keys(roots)) {
		files, err := readFiles(roots[module], slices.Compact(slices.Sorted(slices.Values(paths[module])))...)
		if err != nil {
			return nil, err
		} else if len(files) == 0 {
			return nil, fmt.Errorf("found no licence for %s in %s, so it cannot be shipped", module, roots[module])
		}
		for _, f := range files {
			all = append(all, file{name: path.Join("licenses", module, f.name), data: f.data})
		}
	}
	return all, nil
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
