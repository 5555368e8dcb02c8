package sandbox

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/agon/agon/internal/testutil"
)

func TestFiles(t *testing.T) {
	py := findPython(t)
	inSandboxes(t, func(t *testing.T, s setup) {
		dir := t.TempDir()
		secret := write(t, filepath.Join(dir, "secret"), "secret")
		own := write(t, filepath.Join(dir, "my agent", "own"), "own")
		write(t, filepath.Join(dir, "my agent", "out", "old"), "")
		write(t, filepath.Join(dir, "deep", "real", "file"), "linked")
		write(t, filepath.Join(dir, "deep", "aside", "other"), "")
		must(t, os.Symlink("deep/aside/../real", filepath.Join(dir, "link")))
		must(t, os.Symlink("loop", filepath.Join(dir, "loop")))
		must(t, os.Symlink(secret, filepath.Join(dir, "my agent", "leak")))
		before := testutil.Must(os.Stat(own))

		c := py.script(`
print(open("my agent/own").read(), open("link/file").read())
open("my agent/out/new", "w").write("new")
open(os.environ["TMPDIR"] + "/scratch", "w").write("x")
open("/dev/null", "w").write("x")
for path in "secret", "my agent/leak", "deep/aside/other", "/etc/passwd":
    refused(path, lambda: open(path))
refused("write", lambda: open("my agent/own", "a"))
refused("create", lambda: open("my agent/new", "w"))
refused("remove", lambda: os.remove("my agent/own"))
refused("rename", lambda: os.rename("my agent/own", "my agent/out/own"))
refused("link", lambda: os.link("secret", "my agent/out/secret"))
refused("truncate", lambda: os.truncate("my agent/own", 0))
refused("open to truncate", lambda: os.open("my agent/own", os.O_RDONLY | os.O_TRUNC))
refused("shared memory", lambda: os.open("/dev/shm", os.O_TMPFILE | os.O_RDWR))
os.chmod("my agent/own", 0)
os.utime("my agent/own", (0, 0))
`)
		c.Dir, c.Writable = dir, []string{dir + "/my agent/out"}
		c.Readable = append(c.Readable, dir+"/my agent", dir+"/link/file", dir+"/missing", dir+"/loop")
		s.expect(t, c, "own linked")

		after := testutil.Must(os.Stat(own))
		if after.Mode() != before.Mode() || after.Size() != before.Size() || !after.ModTime().Equal(before.ModTime()) {
			t.Errorf("a read-only file became %v, %d bytes, of %v", after.Mode(), after.Size(), after.ModTime())
		}
		if text, _ := os.ReadFile(dir + "/my agent/out/new"); string(text) != "new" {
			t.Errorf("the output holds %q", text)
		}
	})
}

func TestAllOfTmpListed(t *testing.T) {
	inSandboxes(t, func(t *testing.T, s setup) {
		c := shell(`echo private > "$TMPDIR/f" && cat "$TMPDIR/f"`)
		c.Readable = []string{"/tmp"}
		s.expect(t, c, "private")
	})
}

func TestNetwork(t *testing.T) {
	py := findPython(t)
	atEveryLevel(t, func(t *testing.T, s setup) {
		tcp := testutil.Must(net.Listen("tcp", "127.0.0.1:0"))
		defer tcp.Close()
		udp := testutil.Must(net.ListenPacket("udp", "127.0.0.1:0"))
		defer udp.Close()
		dir := t.TempDir()
		local := testutil.Must(net.ListenPacket("unixgram", dir+"/s"))
		defer local.Close()

		c := py.script(`
from _socket import *
address = lambda text: ("127.0.0.1", int(text.split(":")[1]))
refused("tcp", lambda: socket().connect(address(sys.argv[1])))
refused("udp", lambda: socket(type=SOCK_DGRAM).sendto(b"x", address(sys.argv[2])))
refused("unix", lambda: socket(AF_UNIX, SOCK_DGRAM).sendto(b"x", "s"))
refused("pair", lambda: socketpair(AF_UNIX, SOCK_DGRAM)[0].sendto(b"x", "s"))
socketpair()
`, tcp.Addr().String(), udp.LocalAddr().String())
		c.Dir, c.Readable = dir, append(c.Readable, dir)
		want := ""
		if s.level == None {
			want = "allowed: tcp\nallowed: udp\nallowed: unix\nallowed: pair"
		}
		s.expect(t, c, want)
	})
}

func TestOtherProcesses(t *testing.T) {
	py := findPython(t)
	inSandboxes(t, func(t *testing.T, s setup) {
		other := s.start(t, shell(`echo secret > "$TMPDIR/theirs"; echo $$ "$TMPDIR"; exec sleep 100`))
		pid, temp, _ := strings.Cut(other.line(t), " ")
		targets := []string{strconv.Itoa(os.Getpid())}
		if s.level == Landlock { // under bubblewrap its id means nothing outside
			targets = append(targets, pid)
		}
		s.expect(t, py.script(`
import resource
refused("their file", lambda: open(sys.argv[1] + "/theirs"))
for pid in map(int, sys.argv[2:]):
    if pid > 20 or os.getppid() != 1:  # a small id may also be in use in a new namespace
        refused("signal", lambda: os.kill(pid, 0))
        refused("command line", lambda: open(f"/proc/{pid}/cmdline"))
        refused("limits", lambda: resource.prlimit(pid, resource.RLIMIT_CPU))
refused("supervisor's limits", lambda: resource.prlimit(os.getppid(), resource.RLIMIT_CPU))
refused("supervisor's memory", lambda: open(f"/proc/{os.getppid()}/mem"))
refused("supervisor's pipe", lambda: open(f"/proc/{os.getppid()}/fd/1", "w"))
print(*[line.split()[1] for line in open("/proc/self/status") if line.startswith("CapPrm")])
print(resource.getrlimit(resource.RLIMIT_CORE)[1] <= 1, os.getsid(0) == os.getpid())
`, append([]string{temp}, targets...)...), "0000000000000000\nTrue True")
	})
}

func TestMemory(t *testing.T) {
	py := findPython(t)
	atEveryLevel(t, func(t *testing.T, s setup) {
		c := py.script(`
import mmap
try:
    bytearray(80 << 20)
except MemoryError:
    print("refused")
shared = mmap.mmap(-1, 48 << 20)
for page in range(0, len(shared), 4096):
    shared[page] = 1
time.sleep(100)
`)
		c.Memory = 40 << 20
		if out, exit := s.run(t, c); out != "refused" || !exit.OutOfMemory || exit.Limit != "used more than 40 MiB of memory" {
			t.Errorf("got %+v and %q", exit, out)
		}
	})
}

func TestProcessLimit(t *testing.T) {
	inSandboxes(t, func(t *testing.T, s setup) {
		s.limits = func(l *limits) { l.Tasks = 4 }
		_, exit := s.run(t, shell("for i in 1 2 3 4 5 6; do sleep 100 & done; wait"))
		if exit.Limit != "ran more than 4 processes and threads" || exit.OutOfMemory {
			t.Errorf("exit = %+v", exit)
		}
	})
}

func TestFileLimits(t *testing.T) {
	inSandboxes(t, func(t *testing.T, s setup) {
		s.limits = func(l *limits) { l.File, l.Temp = 1<<20, 2<<20 }
		if _, exit := s.run(t, shell("exec head -c 1500000 /dev/zero > big")); exit.Signal != "SIGXFSZ" || exit.Limit == "" {
			t.Errorf("one large file: %+v", exit)
		}
		const fill = "for i in 3 4 5; do head -c 1000000 /dev/zero > $i || exit 9; %s done; sleep 100"
		for _, script := range []string{
			fmt.Sprintf(fill, ""),
			fmt.Sprintf(fill, `eval "exec $i< $i"; rm $i;`),
			"touch $(seq 600); sleep 100",
		} {
			out, exit := s.run(t, shell(script))
			if exit.Code != 9 && exit.Limit != "kept more than 2 MiB of temporary files" {
				t.Errorf("%s: %+v, %s", script, exit, out)
			}
		}
	})
}

func TestVirtualEnvironment(t *testing.T) {
	py := findPython(t)
	venv := filepath.Join(t.TempDir(), "my venv")
	must(t, exec.Command(py.program, "-m", "venv", "--without-pip", venv).Run())
	packages, _ := filepath.Glob(venv + "/lib/*/site-packages")
	write(t, packages[0]+"/extra.py", "print('found')")
	inSandboxes(t, func(t *testing.T, s setup) {
		s.expect(t, Command{Args: []string{venv + "/bin/python", "-c", "import extra"}, Readable: []string{venv, py.prefix}}, "found")
	})
}

func TestJava(t *testing.T) {
	testutil.Long(t)
	testutil.NeedProgram(t, "javac")
	javac := testutil.Must(filepath.EvalSymlinks(testutil.Must(exec.LookPath("javac"))))
	jdk := filepath.Dir(filepath.Dir(javac))
	inSandboxes(t, func(t *testing.T, s setup) {
		source := write(t, filepath.Join(t.TempDir(), "A.java"), `class A {
			public static void main(String[] a) { System.out.println(new java.security.SecureRandom().nextInt(1)); } }`)
		out := t.TempDir()
		s.expect(t, Command{
			Args:     []string{javac, "-J-Xmx128m", "-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1", "-d", out, source},
			Readable: []string{jdk, source}, Writable: []string{out}, Compiler: true, Memory: 512 << 20,
		}, "")
		s.expect(t, Command{
			Args:     []string{jdk + "/bin/java", "-Xmx128m", "-XX:+UseSerialGC", "-cp", out, "A"},
			Readable: []string{jdk, out}, Memory: 256 << 20,
		}, "0")
	})
}
