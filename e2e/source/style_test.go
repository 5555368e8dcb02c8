package source

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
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
	for _, path := range sourceFiles(t, ".go") {
		file, err := parser.ParseFile(positions, path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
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
