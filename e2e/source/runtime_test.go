package source

import (
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A runtime with no System refuses every outside agent, which a test with built-ins would never show.
// So code that is able to import internal/proc must set the field, if only to nil.
func TestEveryRuntimeSetsItsSystem(t *testing.T) {
	t.Chdir(root)
	setsSystem := func(e ast.Expr) bool {
		pair, ok := e.(*ast.KeyValueExpr)
		return ok && types.ExprString(pair.Key) == "System"
	}
	positions := token.NewFileSet()
	for path, file := range parseGoFiles(t, positions) {
		if strings.HasSuffix(path, "_test.go") || layerOf(filepath.ToSlash(filepath.Dir(path))) < layerOf("internal/proc") {
			continue
		}
		for node := range ast.Preorder(file) {
			literal, ok := node.(*ast.CompositeLit)
			if ok && types.ExprString(literal.Type) == "experiment.Runtime" && !slices.ContainsFunc(literal.Elts, setsSystem) {
				t.Errorf("%v: set System to proc.System{}, or to nil if no program is to run", positions.Position(node.Pos()))
			}
		}
	}
}
