package toolchain

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/proc/sandbox"
	"github.com/agon/agon/internal/testutil"
)

func folderOf(t *testing.T, files fileSet) string {
	dir := filepath.Join(t.TempDir(), "an agent")
	if err := files.write(dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestFoldersFindTheirEntry(t *testing.T) {
	for _, c := range []struct {
		files        fileSet
		language     string
		entry, class string
	}{
		{fileSet{"a.py": "", "agon/_launch.py": "", ".git/x.go": "", "env/pyvenv.cfg": "", "env/x.py": "", "__MACOSX/b.py": "", "._a.py": ""}, python, "a.py", ""},
		{fileSet{"a.py": "", "b.py": "from agon import Agent", "test_b.py": "import agon", "agon.yaml": "# nothing yet"}, python, "b.py", ""},
		{fileSet{"src/a.py": "", "b.go": "", "Agon.YML": "\ufeffEntry: src\\a.py:Mine\r\n"}, python, filepath.Join("src", "a.py"), "Mine"},
		{fileSet{"src/main/java/p/A.java": "", "src/test/x.py": "", "agon.yaml": "entry: p.A"}, java, "", "p.A"},
		{fileSet{"main.go": "", "notes.txt": ""}, golang, "", ""},
		{fileSet{"a.js": "", "agon.yaml": "entry: a.js\ninterpreter: node --no-warnings"}, other, "a.js", ""},
	} {
		s, err := Locate(folderOf(t, c.files))
		if err != nil || s.language != c.language || s.entry != c.entry || s.class != c.class || s.Name != "an agent" {
			t.Errorf("%v: got %+v, %v", c.files, s, err)
		}
	}
}

func TestFoldersThatLeaveDoubtAreRefused(t *testing.T) {
	for want, files := range map[string]fileSet{
		"no .java, .py or .go":     {"notes.txt": ""},
		"several languages":        {"a.py": "", "A.java": ""},
		"cannot tell which":        {"a.py": "import agon", "b.py": "import agon"},
		`did you mean "agent.py"`:  {"agent.py": "", "agon.yaml": "entry: agnet.py"},
		`did you mean "jars"`:      {"A.java": "", "agon.yaml": "jar: x.jar"},
		"outside the folder":       {"a.py": "", "agon.yaml": "entry: ../b.py"},
		"use a newer agon":         {"a.py": "", "agon.yaml": "version: 2"},
		"agon.yaml:1:7: unknown r": {"a.py": "", "agon.yaml": "role: alice"},
	} {
		if _, err := Locate(folderOf(t, files)); !input.IsBad(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAManifestCannotWidenItsSandbox(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "python3")
	os.WriteFile(outside, []byte("private"), 0o777)
	b := &Builder{Level: sandbox.Bubblewrap}
	s := testutil.Must(Locate(folderOf(t, fileSet{"A.java": "", "agon.yaml": fmt.Sprintf("interpreter: '%s'\njars: ['%[1]s']", outside)})))
	if _, _, err := b.interpreter(s); !strings.Contains(fmt.Sprint(err), "in a sandbox") {
		t.Errorf("an outside interpreter gave %v", err)
	}
	if _, _, err := b.findJars(s); !strings.Contains(fmt.Sprint(err), "in a sandbox") {
		t.Errorf("an outside jar gave %v", err)
	}
	if os.Symlink(outside, filepath.Join(s.dir, "B.java")) == nil {
		if sources, err := s.collect(func(string) bool { return true }); !input.IsBad(err) {
			t.Errorf("a link out of the folder gave %v, %v", sources, err)
		}
	}
}

func TestTheCacheBuildsOnceAndKeepsNoFailure(t *testing.T) {
	t.Setenv("AGON_CACHE", t.TempDir())
	builds := 0
	build := func(source string) error {
		_, err := new(Builder).cached("test", fileSet{"a": source}, nil, func(src, out string) error {
			builds++
			if source == "broken" {
				return os.ErrInvalid
			}
			return os.Rename(filepath.Join(src, "a"), filepath.Join(out, "a"))
		})
		return err
	}
	for _, source := range []string{"one", "one", "two", "broken", "broken", "one"} {
		if err := build(source); (err != nil) != (source == "broken") {
			t.Errorf("%s gave %v", source, err)
		}
	}
	if entries, _ := os.ReadDir(os.Getenv("AGON_CACHE")); builds != 4 || len(entries) != 2 {
		t.Errorf("%d builds left %v", builds, entries)
	}
	files, _ := filepath.Glob(filepath.Join(os.Getenv("AGON_CACHE"), "*", "a"))
	for _, file := range files {
		os.Remove(file)
	}
	if err := build("one"); err != nil || builds != 5 {
		t.Errorf("a damaged entry was not built again: %v", err)
	}
}

func TestVersions(t *testing.T) {
	for version, want := range map[string]bool{"3.9.0": true, "3.10.1": true, "3.8.18": false, "4": true, "3": false, "": false} {
		if atLeast(version, 3, 9) != want {
			t.Errorf("%q should give %v", version, want)
		}
	}
}

func FuzzSplitWords(f *testing.F) {
	f.Add("node", "my agent.js", "")
	f.Add(`C:\Program Files\x`, `say "$HOME"; *`, "é")
	f.Fuzz(func(t *testing.T, a, b, c string) {
		splitWords(a)
		want := []string{"x" + a, b, c}
		var command string
		for i := range want {
			want[i] = string([]rune(want[i]))
			command += " \t'" + strings.ReplaceAll(want[i], "'", `'"'"'`) + "'"
		}
		if got, err := splitWords(command); err != nil || !slices.Equal(got, want) {
			t.Fatalf("%s gave %q, %v", command, got, err)
		}
	})
}

func FuzzManifest(f *testing.F) {
	f.Add([]byte("name: x\nentry: a.py:B\ninterpreter: python3 -O\njars: [lib/*.jar]\nrole: Row\ngame: bos"))
	f.Fuzz(func(t *testing.T, data []byte) {
		var m Manifest
		if err := m.parse("agon.yaml", data); err != nil && !input.IsBad(err) || err == nil && m.entry != "" && !filepath.IsLocal(m.entry) {
			t.Fatalf("got %+v, %v", m, err)
		}
	})
}
