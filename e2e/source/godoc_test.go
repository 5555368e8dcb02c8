package source

import (
	"go/ast"
	"go/doc"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestPublicPackagesHaveCommentsAndExamples(t *testing.T) {
	t.Chdir(root)
	positions, folders := token.NewFileSet(), map[string][]*ast.File{}
	for path, f := range parseGoFiles(t, positions, "internal", "e2e") {
		if strings.TrimSuffix(f.Name.Name, "_test") != "main" {
			folders[filepath.Dir(path)] = append(folders[filepath.Dir(path)], f)
		}
	}
	for folder, files := range folders {
		checked := slices.ContainsFunc(doc.Examples(files...), func(e *doc.Example) bool { return e.Output != "" })
		p, err := doc.NewFromFiles(positions, files, folder)
		if err != nil {
			t.Fatal(err)
		} else if len(p.Filenames) == 0 { // only tests
			continue
		}
		if !strings.HasPrefix(p.Doc, "Package "+p.Name+" ") {
			t.Errorf("%s has no package comment", folder)
		}
		if !checked {
			t.Errorf("%s has no example with an output", folder)
		}
		if names := uncommented(p); len(names) > 0 {
			t.Errorf("%s has no comment on %v", folder, names)
		}
	}
}

func uncommented(p *doc.Package) (names []string) {
	funcs, values := p.Funcs, slices.Concat(p.Consts, p.Vars)
	for _, t := range p.Types {
		funcs, values = slices.Concat(funcs, t.Funcs, t.Methods), slices.Concat(values, t.Consts, t.Vars)
		if t.Doc == "" {
			names = append(names, t.Name)
		}
	}
	for _, f := range funcs {
		if standard := f.Recv != "" && (f.Name == "String" || f.Name == "Error"); f.Doc == "" && !standard {
			names = append(names, strings.TrimPrefix(f.Recv+"."+f.Name, "."))
		}
	}
	for _, v := range values {
		for _, spec := range v.Decl.Specs {
			if spec := spec.(*ast.ValueSpec); v.Doc == "" && spec.Doc == nil && spec.Comment == nil {
				names = append(names, spec.Names[0].Name)
			}
		}
	}
	return names
}
