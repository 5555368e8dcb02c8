package kit_test

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/agon/agon/kit"
)

func TestTheGoKitIsItsPackageWithoutTheTests(t *testing.T) {
	want, _ := fs.Glob(os.DirFS("agent"), "*.go")
	want = slices.DeleteFunc(want, func(name string) bool { return strings.HasSuffix(name, "_test.go") })
	if got, _ := fs.Glob(kit.Files("go"), "*"); !slices.Equal(got, want) {
		t.Errorf("embedded %v, want %v", got, want)
	}
}
