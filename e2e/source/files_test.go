package source

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// root is the repository's folder, in which each test runs.
const root = "../.."

// sourceFiles returns the checkout's files that end in suffix, outside the folders named.
func sourceFiles(t *testing.T, suffix string, skip ...string) (paths []string) {
	skip = append(skip, "testdata", "node_modules", "dist")
	err := filepath.WalkDir(".", func(path string, e fs.DirEntry, err error) error {
		switch {
		case err != nil || path == ".":
			return err
		case e.IsDir() && (slices.Contains(skip, e.Name()) || strings.HasPrefix(e.Name(), ".")):
			return fs.SkipDir
		case strings.HasSuffix(path, suffix):
			paths = append(paths, path)
		}
		return nil
	})
	if err != nil || len(paths) == 0 {
		t.Fatalf("found %d files: %v", len(paths), err)
	}
	return paths
}

// parseGoFiles yields each Go file outside the folders named, with its path in forward slashes.
func parseGoFiles(t *testing.T, positions *token.FileSet, skip ...string) iter.Seq2[string, *ast.File] {
	return func(yield func(string, *ast.File) bool) {
		for _, path := range sourceFiles(t, ".go", skip...) {
			file, err := parser.ParseFile(positions, path, nil, parser.ParseComments|parser.SkipObjectResolution)
			if err != nil {
				t.Fatal(err)
			}
			if !yield(filepath.ToSlash(path), file) {
				return
			}
		}
	}
}
