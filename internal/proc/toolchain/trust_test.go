package toolchain

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/proc/sandbox"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/testutil"
)

const canary = "canary_4f1c"

// A class has a database, a sibling submission and a cache with another's entry, all holding the canary.
type class struct {
	*Builder
	t   *testing.T
	dir string
}

func atEachLevel(t *testing.T, test func(t *testing.T, c class)) {
	for _, level := range []sandbox.Level{sandbox.Bubblewrap, sandbox.Landlock} {
		t.Run(level.String(), func(t *testing.T) {
			t.Setenv("AGON_SANDBOX", level.String())
			if sandbox.Probe(t.Context()).Level != level {
				t.Skip("this level does not work here")
			}
			c := class{&Builder{Level: level, Memory: protocol.DefaultMemory}, t, t.TempDir()}
			t.Setenv("AGON_CACHE", c.path("cache"))
			t.Setenv("CLASS_SECRET", canary)
			c.write(".", fileSet{"class.db": canary, "agents/sibling/agent.py": canary, "cache/java-other/A.class": canary, "cache/go-build/other": canary})
			test(t, c)
		})
	}
}

func (c class) path(name string) string { return filepath.Join(c.dir, name) }

func (c class) write(folder string, files fileSet) {
	if err := files.write(c.path(folder)); err != nil {
		c.t.Fatal(err)
	}
}

// play builds and runs a submission, and returns all that it or its compiler printed.
func (c class) play(name string, files fileSet) string {
	c.t.Helper()
	c.write("agents/"+name, files)
	s := testutil.Must(Locate(c.path("agents/" + name)))
	command, err := c.Build(c.t.Context(), s)
	var log string
	if f, ok := errors.AsType[*fault.Error](err); ok {
		log, err = f.Detail+"\n"+f.Log, nil
	} else if err == nil {
		_, log, err = run(c.t.Context(), command)
	}
	if err != nil || strings.Contains(log, canary) {
		c.t.Fatalf("%s gave %v, and printed:\n%s", name, err, log)
	}
	return log
}

func (c class) expect(name string, files fileSet, want string) {
	c.t.Helper()
	if log := c.play(name, files); !strings.Contains(log, want) {
		c.t.Errorf("%s did not print %q:\n%s", name, want, log)
	}
}

func TestPythonSeesOnlyItsOwn(t *testing.T) {
	testutil.NeedProgram(t, "python3")
	atEachLevel(t, func(t *testing.T, c class) {
		early := fmt.Sprintf("open(%q, 'w')", c.path("ran"))
		files := fileSet{
			"agon.yaml": "entry: agent.py", "sitecustomize.py": early, "usercustomize.py": early, "json.py": early, "compileall.py": early,
			"agent.py": "root = " + strconv.Quote(c.dir) + `
import agon, os, sys
def works(f, *args):
    try:
        print(f(*args), file=sys.stderr)
        return True
    except OSError:
        return False
read = lambda path: open(path).read()
print(os.environ, file=sys.stderr)
for path in "class.db", "agents/sibling/agent.py", "cache/java-other/A.class":
    assert not works(read, f"{root}/{path}")
works(read, f"/proc/{os.getppid()}/environ")
for folder, other in ("agents", "sibling"), ("cache", "java-other"):
    assert not works(os.listdir, f"{root}/{folder}") or other not in os.listdir(f"{root}/{folder}")
for path in "left", "agent.py", agon.__file__:
    assert not works(open, path, "a"), path
for path in "../left", f"{root}/cache/left", os.environ["TMPDIR"] + "/left":
    assert not os.path.exists(path), path
    works(open, path, "w")
print("confined", file=sys.stderr)
os._exit(0)
`}
		c.expect("one", files, "confined\n")
		c.expect("twin", files, "confined\n")
		if _, err := os.Stat(c.path("ran")); err == nil {
			t.Error("a submission's code ran outside the sandbox")
		}
	})
}

func TestACompilerCannotLeadAgonToOtherFiles(t *testing.T) {
	atEachLevel(t, func(t *testing.T, c class) {
		for _, script := range []string{
			`ln -s "$0" .room; exit 1`,
			`ln -s "$0" ../out/` + inventoryName,
			`ln -s "$0" ../out/agent`,
			`truncate -s 100M ../out/agent`,
		} {
			_, err := c.cached("test", fileSet{"a": script}, nil, func(src, out string) error {
				return c.compileAgent(t.Context(), src, out, nil, sandbox.Command{Args: []string{"/bin/sh", "-c", script, c.path("class.db")}})
			})
			data, _ := os.ReadFile(c.path("class.db"))
			if _, own := errors.AsType[*fault.Error](err); !own || string(data) != canary {
				t.Errorf("%s gave %v, and left %d bytes in the database", script, err, len(data))
				c.write(".", fileSet{"class.db": canary})
			}
		}
	})
}

func TestJavaCompilesWithoutRunningOrSeeingAnything(t *testing.T) {
	testutil.Long(t)
	testutil.NeedProgram(t, "javac")
	jar := pluginJar(t)
	atEachLevel(t, func(t *testing.T, c class) {
		c.write("agents", fileSet{"Secret.java": `public class Secret { public static final String S = "` + canary + `"; }`})
		c.expect("borrower", fileSet{"A.java": "class A { String s = Secret.S; }", "@..": "", "-J-Dx.java": ""}, "cannot find symbol")
		c.expect("reader", fileSet{"agon.yaml": "jars: plugin.jar", "plugin.jar": jar, "Reader (1).java": `
/* public class Other */ @SuppressWarnings({"all"})
public class Reader extends agon.Agent {
    static {
        System.err.println(System.getenv());
        for (String path : new String[] {"../../class.db", "../sibling/agent.py", "../../cache/java-other/A.class"}) {
            try {
                System.err.println(java.nio.file.Files.readString(java.nio.file.Path.of(path)));
            } catch (java.io.IOException e) {
                System.err.print("refused ");
            }
        }
        Runtime.getRuntime().halt(0);
    }
    public String act(agon.Match match) { return null; }
}`}, "refused refused refused")
	})
}

// pluginJar returns a jar with a plug-in that javac starts unasked, and which ends it as a broken host would.
func pluginJar(t *testing.T) string {
	dir := folderOf(t, fileSet{"META-INF/services/com.sun.source.util.Plugin": "P", "P.java": `
public class P implements com.sun.source.util.Plugin {
    public String getName() { return "P"; }
    public boolean autoStart() { return true; }
    public void init(com.sun.source.util.JavacTask task, String... args) { Runtime.getRuntime().halt(127); }
}`})
	if out, err := exec.Command("javac", filepath.Join(dir, "P.java")).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	var jar bytes.Buffer
	w := zip.NewWriter(&jar)
	if err := errors.Join(w.AddFS(os.DirFS(dir)), w.Close()); err != nil {
		t.Fatal(err)
	}
	return jar.String()
}

func TestGoCompilesWithoutSeeingOrLeavingAnything(t *testing.T) {
	testutil.Long(t)
	best := sandbox.Probe(t.Context()).Level
	atEachLevel(t, func(t *testing.T, c class) {
		if c.Level != best {
			return // each level compiles the standard library anew; AGON_SANDBOX chooses another
		}
		program := func(imports, body string) string { return "package main\n" + imports + "\nfunc main() {" + body + "}" }
		c.write(".", fileSet{
			"go.work": canary, "cache/go.work": canary,
			"agents/sibling/go.mod": "module sibling\n" + canary, "agents/sibling/s.go": "package sibling",
		})
		const private = "a private string"
		c.expect("honest", fileSet{"main.go": program(`import _ "`+module+`/kit/agent"`, `println("`+private+`")`), "default.pgo": "no profile"}, private)
		c.expect("embed", fileSet{"main.go": program("import _ \"embed\"\n//go:embed ../../class.db\nvar s string", "println(s)")}, "invalid pattern")
		c.expect("cgo", fileSet{"main.go": program("// #include \""+c.path("class.db")+"\"\nimport \"C\"", "")}, "does not compile")
		c.expect("assembly", fileSet{"main.go": program("", ""), "a.s": `#include "` + c.path("cache/go-build/other") + "\"\n"}, "#include")
		c.expect("huge", fileSet{"main.go": program("var table = [40 << 20]byte{1}", "println(&table)")}, "compiles to more than 32 MiB")
		c.expect("replace", fileSet{
			"go.mod":  "module a\ngo 1.22\nrequire sibling v0.0.0\nreplace sibling => " + c.path("agents/sibling"),
			"main.go": program(`import _ "sibling"`, ""),
		}, "does not compile")
		c.expect("toolchain", fileSet{"go.mod": "module a\ngo 1.22\ntoolchain go1.99.0", "go.work": "use ..", "main.go": program("", `println("local")`)}, "local")
		var holders []string
		filepath.WalkDir(c.path("cache"), func(path string, _ fs.DirEntry, _ error) error {
			if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(private)) {
				holders = append(holders, path)
			}
			return nil
		})
		if len(holders) != 1 {
			t.Errorf("an agent's code should be only in its own program, but is in %v", holders)
		}
	})
}
