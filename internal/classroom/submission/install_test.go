package submission

import (
	"archive/zip"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/proc"
	"github.com/agon/agon/internal/proc/scaffold"
	"github.com/agon/agon/internal/proc/toolchain"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/repeated/machine"
)

// install returns a spec that is plain, and that a tournament would understand.
func install(t *testing.T, b Files, offer classfile.Offer) string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "agents", "entrant")
	spec, err := b.Install(folder, offer)
	if err == nil && protocol.IsLocal(spec) {
		_, _, err = toolchain.Contents(spec)
	} else if err == nil {
		_, err = machine.Load(spec)
	}
	if below, _ := strings.CutPrefix(spec, folder); err != nil || !regexp.MustCompile(`^([/\\][\w.-]+)?$`).MatchString(below) {
		t.Fatalf("%s was installed as %s, %v", b.list(), spec, err)
	}
	return spec
}

// start fails unless an agent builds and greets agon.
func start(t *testing.T, spec, family string) {
	t.Helper()
	p := testutil.Must(protocol.Locate(proc.System{}, spec))
	host := &protocol.Host{Options: protocol.DefaultOptions(), System: proc.System{}, Note: func(string) {}}
	err := host.Build(t.Context(), []*protocol.Program{p}, 1, 1)
	if err == nil && p.Failure == nil {
		err = host.Try(t.Context(), p, family)
	}
	if err != nil || p.Failure != nil {
		t.Fatalf("got %v, %#v", err, p.Failure)
	}
}

func needsLanguage(t *testing.T, language string) {
	if language != "python" {
		testutil.Long(t)
	}
	testutil.NeedProgram(t, map[string]string{"python": "python3", "java": "javac", "go": "go"}[language])
}

func TestStarterProjectsAreTakenAsTheyAre(t *testing.T) {
	for _, language := range []string{"python", "java", "go"} {
		for _, family := range []string{"repeated", "gather"} {
			t.Run(language+" "+family, func(t *testing.T) {
				parent := t.TempDir()
				if _, err := scaffold.New(filepath.Join(parent, "my agent"), language, family, "/home/me/agon"); err != nil {
					t.Fatal(err)
				}
				b, err := Read(filepath.Join(parent, "my agent", "agon.yaml"), limits())
				if err != nil {
					t.Fatal(err)
				}
				zipped, err := Receive(zipOf(func(w *zip.Writer) { w.AddFS(os.DirFS(parent)) }), limits())
				if err != nil || !reflect.DeepEqual(zipped, b) {
					t.Fatalf("the folder gave %s, and its zip %s, %v", b.list(), zipped.list(), err)
				}
				if agent, err := b.Inspect(offer()); err != nil || agent.Language != language {
					t.Fatalf("got %v, %v", agent, err)
				}
				spec := install(t, b, offer())
				needsLanguage(t, language)
				start(t, spec, family)
			})
		}
	}
}

func TestOddlyNamedFilesPlay(t *testing.T) {
	testutil.Long(t)
	const python = "import agon\nclass A(agon.Agent):\n    def act(self, match): return 'movie'"
	starter := testutil.Must(os.ReadFile("../../proc/scaffold/starters/go/repeated/main.go"))
	for _, f := range []files{
		{"エージェント, *: (2).PY": python},
		{"a:b.py": "import hélper\n" + python, "he\u0301lper.py": ""},
		{"Agent (1).java": javaAgent},
		{"_my agent_test.go": string(starter)},
		{"report.md": "", "code/main (1).go": string(starter), "code/go.mod": "module x\ngo 1.22.99\ntoolchain go1.99.0\nrequire a.b/c v1.0.0\nreplace a.b/c => /etc"},
	} {
		b := receive(t, f)
		t.Run(b.list(), func(t *testing.T) {
			agent, err := b.Inspect(offer())
			if err != nil {
				t.Fatal(err)
			}
			needsLanguage(t, agent.Language)
			start(t, install(t, b, offer()), "repeated")
		})
	}
}

func TestOfferedJarsReplaceTheStudentsOwn(t *testing.T) {
	o := offer()
	o.Jars = []string{filepath.Join(write(t, []File{{"math.jar", named("offered.txt").zipped()[0].Data}}), "math.jar")}
	b := receive(t, files{
		"agon.yaml": "jars: [/home/me/math.jar]\ngame: ../../class.db\nrole: Row", "lib/math.jar": "the student's",
		"Mine.java": strings.Replace(javaAgent, "{", `{ static { Mine.class.getResource("/offered.txt").toString(); }`, 1),
	})
	if _, err := b.Inspect(o); err != nil {
		t.Fatal(err)
	}
	folder := install(t, b, o)
	got, err := Read(folder, limits())
	if err != nil || got.list() != "Mine.java|agon.yaml|offered-jars/1.jar" || string(got[1].Data) != "version: 1\nrole: row\njars: [offered-jars/1.jar]\n" {
		t.Fatalf("got %q, %v", got, err)
	}
	p, _ := b.project(o)
	if !p.layout(o).isIn(folder) {
		t.Error("it would be installed again")
	}
	os.Chtimes(o.Jars[0], time.Time{}, time.Unix(1e9, 0))
	if p.layout(o).isIn(folder) {
		t.Error("a changed jar would not be installed")
	}
	needsLanguage(t, "java")
	start(t, folder, "repeated")
}

func TestInstallChangesOnlyWhatIsWrong(t *testing.T) {
	b, parent := receive(t, files{"a.py": "import agon", "data/t.txt": "right"}), t.TempDir()
	var group sync.WaitGroup
	for name, damage := range map[string]func(folder string){
		"kept":    func(string) {},
		"changed": func(folder string) { os.WriteFile(filepath.Join(folder, "data", "t.txt"), []byte("wrong"), 0o666) },
		"lost":    func(folder string) { os.RemoveAll(filepath.Join(folder, "data")) },
		"added":   func(folder string) { os.WriteFile(filepath.Join(folder, "b.py"), nil, 0o666) },
	} {
		group.Go(func() {
			folder, old := filepath.Join(parent, name), time.Unix(1e9, 0)
			b.Install(folder, offer())
			want, _ := Read(folder, limits())
			os.Chtimes(filepath.Join(folder, "a.py"), old, old)
			damage(folder)
			_, err := b.Install(folder, offer())
			got, _ := Read(folder, limits())
			info, _ := os.Stat(filepath.Join(folder, "a.py"))
			if err != nil || !reflect.DeepEqual(got, want) || info.ModTime().Equal(old) != (name == "kept") {
				t.Errorf("%s: got %q, %v", name, got, err)
			}
		})
	}
	group.Wait()
	broken := offer()
	broken.Jars = []string{filepath.Join(parent, "missing.jar")}
	_, err := receive(t, named("A.java")).Install(filepath.Join(parent, "kept"), broken)
	entries, _ := os.ReadDir(parent)
	if got, _ := Read(filepath.Join(parent, "kept"), limits()); err == nil || len(entries) != 4 || got.list() != "a.py|agon.yaml|data/t.txt" {
		t.Errorf("a failure gave %v, and left %v and %s", err, entries, got.list())
	}
	if _, err := (Files{{Path: "../a.py"}}).Install(filepath.Join(parent, "out"), offer()); err == nil {
		t.Error("a path out of the folder was installed")
	}
}

func TestReadyNamesWhatIsMissing(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	t.Setenv("JAVA_HOME", "")
	t.Setenv("AGON_SANDBOX", "none")
	for _, c := range []struct {
		language  string
		sandboxed bool
		want      string
	}{{"machine", true, "<nil>"}, {"java", false, "a JDK of version 17"}, {"go", false, "Go 1.22"}, {"go", true, "no sandbox works"}} {
		if err := Ready(t.Context(), classfile.Offer{Languages: []string{c.language}}, c.sandboxed); !strings.HasPrefix(fmt.Sprint(err), c.want) {
			t.Errorf("%v gave %v", c, err)
		}
	}
}
