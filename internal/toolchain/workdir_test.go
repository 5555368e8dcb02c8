//go:build unix

package toolchain

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agon/agon/internal/needs"
	"github.com/agon/agon/internal/sandbox"
)

func TestAWorkdirShowsEverythingAndCopiesWhatIsSmall(t *testing.T) {
	t.Setenv("AGON_CACHE", t.TempDir())
	files := tree{
		"a/me.py": "me", "a/data/table": "table", "a/large": strings.Repeat("x", nearbyBytes), "shared/words": "words",
		"a/x.db": "results", "a/x.db.lock": "", "a/env/pyvenv.cfg": "home",
	}
	dir, _ := filepath.EvalSymlinks(folderOf(t, files))
	os.Symlink("data/table", filepath.Join(dir, "a", "alias"))
	s, _ := Locate(filepath.Join(dir, "a", "me.py"))
	w, err := s.NewWorkdir(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer w.Remove()
	c := w.Command(sandbox.Command{Dir: s.Dir()})
	for name, copied := range map[string]bool{
		"me.py": true, "data/table": true, "alias": true, "large": false, "../shared/words": false, "x.db": false, "env/pyvenv.cfg": false,
	} {
		real, err := filepath.EvalSymlinks(filepath.Join(c.Dir, name))
		if err != nil || within(real, w.root) != copied {
			t.Errorf("%s leads to %q (%v)", name, real, err)
		}
	}
}

func TestGoFindsTheModuleCacheThatItsEnvFileNames(t *testing.T) {
	needs.Program(t, "go")
	dir := folderOf(t, tree{"env": "GOMODCACHE=/my/modules\nGOFLAGS=-mod=mod\n"})
	t.Setenv("GOENV", filepath.Join(dir, "env"))
	t.Setenv("GOMODCACHE", "")
	b := new(Builder)
	tool, err := b.findGo(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	got := ask(t.Context(), b.environment(goEnvironment(tool.caches...)...), tool.Path, "env", "-C", dir, "GOMODCACHE", "GOFLAGS")
	if got != "/my/modules\n\n" {
		t.Errorf("got %q", got)
	}
}
