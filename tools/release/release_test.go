package main

import (
	"crypto/sha256"
	"debug/buildinfo"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/testutil"
)

// A project is a tiny module in a git clone, laid out like agon.
type project struct {
	*testing.T
	source
}

func newProject(t *testing.T) project {
	testutil.NeedProgram(t, "git")
	p := project{t, source{dir: t.TempDir()}}
	p.git("init")
	p.commit(map[string]string{
		"go.mod": "module example.com/tiny\n\ngo 1.26.0\n", "cmd/agon/main.go": "package main\n\nfunc main() {}\n",
		"README.md": "read me\n", "LICENSE": "terms", "docs/page.md": "page", "examples/a/b.yaml": "b", ".gitignore": "/dist/\n*.db\n",
		vendoredScripts + "/codemirror.LICENSE": "terms",
	})
	return p
}

func (p project) git(args ...string) {
	testutil.Must(p.output(p.Context(), []string{"GIT_CONFIG_GLOBAL=" + os.DevNull}, "git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...))
}

func (p project) write(files map[string]string) {
	for name, text := range files {
		if err := os.CopyFS(p.dir, fstest.MapFS{name: {Data: []byte(text)}}); err != nil {
			p.Fatal(err)
		}
	}
}

func (p project) commit(files map[string]string) {
	p.write(files)
	p.git("add", ".")
	p.git("commit", "-m", "Change")
}

func (p project) refuses(r release, want string) {
	p.Helper()
	r.clone, r.log = p.dir, io.Discard
	if err := r.run(p.Context()); !input.IsBad(err) || !strings.Contains(err.Error(), want) {
		p.Errorf("got %v, want %q", err, want)
	}
	if left, _ := os.ReadDir(filepath.Join(p.dir, "dist")); len(left) > 0 {
		p.Errorf("left %v", left)
	}
}

func TestRefusals(t *testing.T) {
	p := newProject(t)
	p.git("tag", "v0.1.0")
	p.commit(map[string]string{"docs/new.md": ""})
	p.git("tag", "nightly")
	p.refuses(release{targets: "linux/amd64,darwin/arm46"}, `did you mean "darwin/arm64"`)
	p.refuses(release{targets: allTargets}, "has no tag")
	p.refuses(release{targets: allTargets, version: "1.2"}, "not a version")
	p.refuses(release{targets: allTargets, version: "v0.1.0"}, "another commit")
	p.refuses(release{targets: allTargets, version: "v0.2.0", out: t.TempDir()}, "exists")
	p.git("tag", "v0.2.0-rc.1")
	p.git("tag", "v0.2.0")
	p.refuses(release{targets: allTargets}, "choose one")
	p.write(map[string]string{"docs/draft.md": ""})
	p.refuses(release{targets: allTargets, version: "v0.2.0"}, "docs/draft.md")
}

func TestAReleaseIsItsCommitAndNothingElse(t *testing.T) {
	testutil.Long(t)
	testutil.NeedProgram(t, "go")
	p, host := newProject(t), runtime.GOOS+"/"+runtime.GOARCH
	p.refuses(release{targets: host, version: "v2.0.0"}, "major version")

	out := filepath.Join(t.TempDir(), "first")
	if err := (release{clone: p.dir, version: "v0.3.0", targets: host, out: out, log: io.Discard}).run(t.Context()); err != nil {
		t.Fatal(err)
	}
	sums := string(testutil.Must(os.ReadFile(filepath.Join(out, sumsFile))))
	name := strings.Fields(sums)[1]
	data := testutil.Must(os.ReadFile(filepath.Join(out, name)))
	if want := fmt.Sprintf("%x  %s\n", sha256.Sum256(data), name); sums != want {
		t.Errorf("the sums are %q, want %q", sums, want)
	}
	members := map[string]string{}
	for name, m := range unpack(name, data) {
		_, name, _ = strings.Cut(strings.TrimSuffix(name, ".exe"), "/")
		members[name] = m.text
	}
	want := []string{"LICENSE", "README.md", "agon", "docs/page.md", "examples/a/b.yaml", "licenses/go/LICENSE", "licenses/go/PATENTS", "licenses/javascript/codemirror.LICENSE"}
	if got := slices.Sorted(maps.Keys(members)); !slices.Equal(got, want) {
		t.Errorf("the archive holds %v, want %v", got, want)
	}
	if got := testutil.Must(buildinfo.Read(strings.NewReader(members["agon"]))).Main.Version; got != "v0.3.0" {
		t.Errorf("the program's version is %s", got)
	}

	p.git("tag", "-a", "-m", "Release", "v0.3.0")
	p.write(map[string]string{"examples/ignored.db": ""})
	if err := (release{clone: filepath.Join(p.dir, "docs"), targets: host, log: io.Discard}).run(t.Context()); err != nil {
		t.Fatal(err)
	}
	if again := string(testutil.Must(os.ReadFile(filepath.Join(p.dir, "dist", "v0.3.0", sumsFile)))); again != sums {
		t.Errorf("the sums were %q, and now are %q", sums, again)
	}
}

func TestEveryModuleOfAgonHasALicence(t *testing.T) {
	testutil.Long(t)
	testutil.NeedProgram(t, "go")
	for _, target := range testutil.Must(parseTargets("linux/amd64,darwin/arm64,windows/amd64")) {
		files := testutil.Must(source{dir: "../.."}.licences(t.Context(), target))
		for _, want := range []string{
			"go/LICENSE", "javascript/codemirror.LICENSE", "modernc.org/sqlite/LICENSE",
			"golang.org/x/image/font/gofont/ttfs/README", "github.com/golang/freetype/licenses/ftl.txt",
		} {
			if !slices.ContainsFunc(files, func(f file) bool { return f.name == "licenses/"+want && len(f.data) > 0 }) {
				t.Errorf("%v lacks %s", target, want)
			}
		}
	}
}
