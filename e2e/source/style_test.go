package source

import (
	"bytes"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// hidesAStep reports whether the first clause of an if or a switch does more than
// declare variables, or set what the condition tests.
func hidesAStep(first ast.Stmt, condition ast.Node) bool {
	assignment, ok := first.(*ast.AssignStmt)
	if !ok {
		return first != nil
	}
	if assignment.Tok != token.ASSIGN {
		return assignment.Tok != token.DEFINE
	}
	tested := func(target ast.Expr) bool {
		for node := range ast.Preorder(condition) {
			if e, ok := node.(ast.Expr); ok && types.ExprString(e) == types.ExprString(target) {
				return true
			}
		}
		return false
	}
	return len(assignment.Rhs) > 1 || !slices.ContainsFunc(assignment.Lhs, tested)
}

func TestNoConditionHidesAStep(t *testing.T) {
	t.Chdir(root)
	positions := token.NewFileSet()
	for _, file := range parseGoFiles(t, positions) {
		for node := range ast.Preorder(file) {
			hides := false
			switch s := node.(type) {
			case *ast.IfStmt:
				hides = hidesAStep(s.Init, s.Cond)
			case *ast.SwitchStmt:
				hides = hidesAStep(s.Init, s.Body)
			}
			if hides {
				t.Errorf("%v: put the first clause on a line of its own", positions.Position(node.Pos()))
			}
		}
	}
}

func TestEveryPackageAndTypeHasAComment(t *testing.T) {
	t.Chdir(root)
	positions, described := token.NewFileSet(), map[string]bool{}
	for path, file := range parseGoFiles(t, positions, "starters") {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		described[filepath.Dir(path)] = described[filepath.Dir(path)] || file.Doc != nil
		for _, declaration := range file.Decls {
			if d, ok := declaration.(*ast.GenDecl); ok && d.Tok == token.TYPE && d.Doc == nil && d.Specs[0].(*ast.TypeSpec).Doc == nil {
				t.Errorf("%v: say what this type is", positions.Position(d.Pos()))
			}
		}
	}
	for folder, has := range described {
		if !has {
			t.Errorf("%s has no package comment", folder)
		}
	}
}

func TestNoPackageIsTooLargeToRead(t *testing.T) {
	t.Chdir(root)
	const most = 4000
	lines := map[string]int{}
	for _, path := range sourceFiles(t, ".go") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if !strings.HasSuffix(path, "_test.go") {
			lines[filepath.Dir(path)] += bytes.Count(text, []byte("\n"))
		}
	}
	for folder, n := range lines {
		if n > most {
			t.Errorf("%s has %d lines; split it, to keep it under %d", folder, n, most)
		}
	}
}
