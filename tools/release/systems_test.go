package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/agon/agon/internal/testutil"
)

// To compile for one more system takes minutes, and to check its types seconds.
func TestTheTypesHoldOnOtherSystems(t *testing.T) {
	testutil.Long(t)
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	ours := func(path string) bool { return strings.HasPrefix(path, root+string(filepath.Separator)) }
	parse := func(files *token.FileSet, path string, text []byte) (*ast.File, error) {
		file, err := parser.ParseFile(files, path, text, parser.SkipObjectResolution)
		for _, declaration := range file.Decls {
			if f, ok := declaration.(*ast.FuncDecl); ok && !ours(path) {
				f.Body = nil // of a dependency only the declarations matter
			}
		}
		return file, err
	}
	for _, system := range []target{{"windows", "amd64"}, {"darwin", "arm64"}, {"linux", "arm64"}} {
		loaded, err := packages.Load(&packages.Config{
			Mode: packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedTypes | packages.NeedSyntax,
			Dir:  root, Env: append(os.Environ(), goEnv(system)...), ParseFile: parse,
		}, mainPackage)
		if err != nil {
			t.Fatal(err)
		}
		checked := 0
		for p := range packages.Postorder(loaded) {
			if len(p.GoFiles) > 0 && !ours(p.GoFiles[0]) {
				continue
			}
			checked++
			if len(p.Errors) > 0 {
				t.Errorf("%v: %v", system, p.Errors)
			}
		}
		if checked < 2 {
			t.Errorf("%v: only %d of agon's packages were found", system, checked)
		}
	}
}
