package source

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"
)

// isFamilyName reports whether an expression is a family's name, or a list that holds one.
// It does not import the list of families, which would link every engine into these tests.
func isFamilyName(e ast.Expr) bool {
	if list, ok := e.(*ast.CompositeLit); ok {
		return slices.ContainsFunc(list.Elts, isFamilyName)
	}
	text := strings.TrimPrefix(types.ExprString(ast.Unparen(e)), "protocol.")
	return slices.Contains([]string{`"repeated"`, `"gather"`, `"spatial"`, "Repeated", "Gather"}, text)
}

// comparesAFamily reports whether a node is a comparison, a case or a search with a family's name in it.
func comparesAFamily(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.BinaryExpr:
		return (n.Op == token.EQL || n.Op == token.NEQ) && (isFamilyName(n.X) || isFamilyName(n.Y))
	case *ast.CaseClause:
		return slices.ContainsFunc(n.List, isFamilyName)
	case *ast.SwitchStmt:
		return n.Tag != nil && isFamilyName(n.Tag)
	case *ast.CallExpr:
		searches := []string{"slices.Contains", "slices.Index", "strings.EqualFold"}
		return slices.Contains(searches, types.ExprString(n.Fun)) && slices.ContainsFunc(n.Args, isFamilyName)
	}
	return false
}

func TestOnlyTheFamiliesKnowTheirNames(t *testing.T) {
	t.Chdir(root)
	positions := token.NewFileSet()
	for path, file := range parseGoFiles(t, positions) {
		if strings.HasSuffix(path, "_test.go") || strings.HasPrefix(path, "internal/family/") || strings.HasPrefix(path, "kit/") {
			continue
		}
		for node := range ast.Preorder(file) {
			if comparesAFamily(node) {
				t.Errorf("%v: this compares a family's name; ask the family's value instead", positions.Position(node.Pos()))
			}
		}
		for _, spec := range file.Imports {
			if strings.HasPrefix(path, "internal/classroom/") && strings.Contains(spec.Path.Value, "/internal/family/") {
				t.Errorf("%s imports %s; a class reaches a family only through tournament.Competition", path, spec.Path.Value)
			}
		}
	}
}

func TestComparisonsOfAFamilyAreFound(t *testing.T) {
	for code, want := range map[string]bool{
		`name == "gather"`:                                 true,
		`(protocol.Repeated) != name`:                      true,
		`func() { switch name { case "a", "spatial": } }`:  true,
		`slices.Contains(names, protocol.Gather)`:          true,
		`slices.Contains([]string{"a", "repeated"}, name)`: true,
		`seed.Derive("spatial", "start")`:                  false,
		`name == other`:                                    false,
	} {
		e, err := parser.ParseExpr(code)
		if err != nil {
			t.Fatal(err)
		}
		if got := slices.ContainsFunc(slices.Collect(ast.Preorder(e)), comparesAFamily); got != want {
			t.Errorf("%s gave %v", code, got)
		}
	}
}
