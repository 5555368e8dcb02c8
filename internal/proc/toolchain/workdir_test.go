//go:build unix

package toolchain

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agon/agon/internal/proc/sandbox"
	"github.com/agon/agon/internal/testutil"
)

func TestAWorkdirShowsEverythingAndCopiesWhatIsSmall(t *testing.T) {
	t.Setenv("AGON_CACHE", t.TempDir())
	files := fileSet{
		"a/me.py": "me", "a/data/table": "table", "a/large": strings.Repeat("x", nearbyBytes), "common/words": "words",
		"a/x.db": "results", "a/x.db.lock": "", "a/env/pyvenv.cfg": "home",
	}
	dir, _ := filepath.EvalSymlinks(folderOf(t, files))
	os.Symlink("data/table", filepath.Join(dir, "a", "alias"))
	s, _ := Locate(filepath.Join(dir, "a", "me.py"))
	w := testutil.Must(s.NewWorkdir(t.Context()))
	defer w.Remove()
	c := w.Command(sandbox.Command{Dir: s.Dir()})
	for name, copied := range map[string]bool{
		"me.py": true, "data/table": true, "alias": true, "large": false, "../common/words": false, "x.db": false, "env/pyvenv.cfg": false,
	} {
		real, err := filepath.EvalSymlinks(filepath.Join(c.Dir, name))
		if err != nil || within(real, w.root) != copied {
			t.Errorf("%s leads to %q (%v)", name, real, err)
		}
	}
}

func TestACrowdedParentIsLinkedForAnAgentThatLooksThere(t *testing.T) {
	t.Setenv("AGON_CACHE", t.TempDir())
	files := fileSet{"dots/me.py": `open("../0")`, "helped/me.py": "import data", "helped/data.py": "Path.cwd().parent", "plain/me.py": "...", "plain/agon/kit.py": "dirname"}
	for i := range aboveEntries {
		files[fmt.Sprint(i)] = "data"
	}
	dir := folderOf(t, files)
	for agent, linked := range map[string]bool{"dots": true, "helped": true, "plain": false} {
		s, _ := Locate(filepath.Join(dir, agent, "me.py"))
		w := testutil.Must(s.NewWorkdir(t.Context()))
		_, err := os.Stat(w.path(s.Dir()) + "/../0")
		if (err == nil) != linked {
			t.Errorf("for %s, a file above gives %v", agent, err)
		}
		w.Remove()
	}
}

func TestAWorkdirNeedsNoCache(t *testing.T) {
	dir := folderOf(t, fileSet{"me.py": "me"})
	t.Setenv("AGON_CACHE", filepath.Join(dir, "me.py", "cache"))
	t.Setenv("TMPDIR", t.TempDir())
	s, _ := Locate(filepath.Join(dir, "me.py"))
	w := testutil.Must(s.NewWorkdir(t.Context()))
	defer w.Remove()
	if text, _ := os.ReadFile(w.path(s.entryPath())); string(text) != "me" {
		t.Errorf("the copy holds %q", text)
	}
}

func TestGoFindsTheModuleCacheThatItsEnvFileNames(t *testing.T) {
	testutil.NeedProgram(t, "go")
	dir := folderOf(t, fileSet{"env": "GOMODCACHE=/my/modules\nGOFLAGS=-mod=mod\n"})
	t.Setenv("GOENV", filepath.Join(dir, "env"))
	t.Setenv("GOMODCACHE", "")
	b := new(Builder)
	tool := testutil.Must(b.findGo(t.Context()))
	got := toolOutput(t.Context(), b.environment(goEnvironment(tool.caches...)...), tool.Path, "env", "-C", dir, "GOMODCACHE", "GOFLAGS")
	if got != "/my/modules\n\n" {
		t.Errorf("got %q", got)
	}
}
