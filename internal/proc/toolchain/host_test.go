package toolchain

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agon/agon/internal/proc/sandbox"
	"github.com/agon/agon/internal/testutil"
)

func TestPackagesAreImportedAsAnAgentWould(t *testing.T) {
	testutil.NeedProgram(t, "python3")
	level := sandbox.Probe(t.Context()).Level
	if err := HasPackages(t.Context(), level, []string{"math", "os.path"}); err != nil {
		t.Error(err)
	}
	// A module in the server's own folder is not one that agents have.
	t.Chdir(folderOf(t, fileSet{"beside.py": ""}))
	if err := HasPackages(t.Context(), level, []string{"math", "beside"}); !strings.Contains(fmt.Sprint(err), `package "beside"`) {
		t.Errorf("got %v", err)
	}
}

func TestFoldersThatAgentsAreShownAreNotHidden(t *testing.T) {
	testutil.NeedProgram(t, "python3")
	if sandbox.SystemPaths() == nil {
		t.Skip("there is no sandbox here")
	}
	python := testutil.Must(new(Builder).findPython(t.Context()))
	dir := folderOf(t, fileSet{"env/pyvenv.cfg": "home = " + filepath.Dir(python.Path), "env/bin/activate": ""})
	os.Symlink(python.Path, filepath.Join(dir, "env/bin/python"))
	os.Symlink("/usr/share", filepath.Join(dir, "link"))
	t.Setenv("VIRTUAL_ENV", filepath.Join(dir, "env"))
	for folder, want := range map[string]string{"link/new/class": "/usr as part of the system", "env/class": "part of Python", "env-class": "<nil>"} {
		if err := Hidden(t.Context(), filepath.Join(dir, folder)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s gave %v, want %s", folder, err, want)
		}
	}
}

func TestJavaSourcesAreNamedAfterTheirClasses(t *testing.T) {
	sources := fileSet{
		"Agent (1).java": "// public class No\n@Note(\"public class No {\") class Helper { public class Inner {} char c = '}'; }\npublic final class /* x */ Agent {}",
		"b.JAVA":         "class B {}",
		"C.java":         "public record C(int x) {}",
		"C copy.java":    "public record C(int x) {}",
		"é.java":         "public enum Émile {}",
	}
	entry := nameAfterClasses(sources, "Agent (1).java")
	if got := slices.Sorted(maps.Keys(sources)); entry != "Agent.java" || !slices.Equal(got, []string{"Agent.java", "C copy.java", "C.java", "b.java", "Émile.java"}) {
		t.Errorf("got %q, with the entry %q", got, entry)
	}
}
