package kit_test

import (
	"context"
	"fmt"
	"go/build"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/kit"
	"github.com/agon/agon/random"
)

const (
	hello = `{"type":"hello","protocol":1,"news":[{}]}` + "\n"
	start = `{"type":"start","game":%d,"family":"repeated","seed":"%d","name":"g","role":"column","symmetric":false,` +
		`"me":{"actions":["a","b"],"types":[{"name":"good","probability":0.75},{"name":"bad","probability":0.25}]},` +
		`"opponent":{"actions":["c","d"],"types":[{"name":"x","probability":0.5},{"name":"y","probability":0.5}]},"payoffs":[` +
		`[[[[1,2],[3,4]],[[5,6],[7,8]]],[[[9,10],[11,12]],[[13,14],[15,16]]]],` +
		`[[[[17,18],[19,20]],[[21,22],[23,24]]],[[[25,26],[27,28]],[[29,30],[31,32]]]]]}` + "\n"
	move = `{"type":"move","game":%d,"round":%d,"my_type":%q,"last":%s}` + "\n"
	last = `{"action":"a","opponent_action":"d","my_type":"good","opponent_type":"y","payoff":1.5,"opponent_payoff":-2}`
)

// oneMove is the shortest talk that asks for an action.
func oneMove(round int) string {
	return hello + fmt.Sprintf(start, 1, 0) + fmt.Sprintf(move, 1, round, "good", "null")
}

type reply struct {
	stdout, stderr string
	code           int
}

// talk gives a program all of agon's lines at once.
func talk(t *testing.T, lines string, env []string, args ...string) reply {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(lines), &stdout, &stderr
	cmd.Env = append(append(os.Environ(), "AGON_PROTOCOL=1", "PYTHONDONTWRITEBYTECODE=1", "PYTHONUNBUFFERED=1"), env...)
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	unix := strings.NewReplacer("\r\n", "\n")
	return reply{unix.Replace(stdout.String()), unix.Replace(stderr.String()), cmd.ProcessState.ExitCode()}
}

func (r reply) wants(t *testing.T, code int, stdout, stderr string) {
	t.Helper()
	if r.code != code || !strings.Contains(r.stdout, stdout) || !strings.Contains(r.stderr, stderr) {
		t.Errorf("wanted exit code %d, %q and %q, but got %d:\n%s\n%s", code, stdout, stderr, r.code, r.stdout, r.stderr)
	}
}

func TestGoKit(t *testing.T) {
	t.Parallel()
	testutil.NeedProgram(t, "go")
	pkg, err := build.ImportDir("agent", 0)
	if err != nil || strings.Contains(fmt.Sprint(pkg.Imports), ".") {
		t.Fatal("the kit must import only the standard library:", pkg.Imports, err)
	}
	program := filepath.Join(t.TempDir(), "probe.exe")
	talk(t, "", nil, "go", "build", "-o", program, "./testdata/go").wants(t, 0, "", "")
	checkProbe(t, program)
}

// checkProbe holds a language's probe, which calls the kit from its own main, to what every kit must do.
func checkProbe(t *testing.T, probe ...string) {
	t.Run("overlapping matches", func(t *testing.T) { checkMatches(t, probe) })
	t.Run("gather", func(t *testing.T) {
		const none = `{"players":[],"marks":[]}`
		view := strings.Join([]string{`{"players":[1,70],"marks":[]}`, none, `{"players":[],"marks":[4,66]}`, none,
			`{"players":[2,3],"marks":[2,3]}`, none, none, `{"players":[5],"marks":[5]}`, none}, ",")
		r := talk(t, hello+`{"type":"start","game":7,"family":"gather","seed":"1","n":70,"l":20,"w":11,"id":2}
{"type":"move","game":7,"turn":9,"units":[2,3],"view":[`+view+`]}
{"type":"end","game":7,"finished":true}
`, nil, append(probe, "gather")...)
		r.stdout = strings.Replace(r.stdout, `"south-west"`, "[-1,1]", 1)
		r.wants(t, 0, `{"game":7,"move":[-1,1]}`, "70 20 11 2 9 2 3 2 3 4 66 3 0 0 5 0 1 1 -1 -1 70 -1 -1\nend true\n")
		r.wants(t, 0, `"family":"gather"`, "")
	})
	t.Run("made before ready", func(t *testing.T) {
		talk(t, "", nil, append(probe, "repeated")...).wants(t, 0, "", "made\n")
	})
	t.Run("exception", func(t *testing.T) {
		r := talk(t, oneMove(99), nil, append(probe, "repeated")...)
		r.wants(t, 1, `two lines"`, "two\nlines")
		r.wants(t, 1, `"error"`, "robe.")
	})
	t.Run("practice", func(t *testing.T) { checkPractice(t, probe) })
	t.Run("practice slips", func(t *testing.T) {
		lost := []string{"AGON_PROTOCOL=", "AGON=", "PATH=" + t.TempDir()}
		talk(t, "", lost, append(probe, "gather")...).wants(t, 2, "", "cannot find agon")
		talk(t, "", lost, append(probe, "gather", "gather", "play")...).wants(t, 2, "", "needs the word ME")
	})
}

func checkMatches(t *testing.T, probe []string) {
	// A Stream is its state, which is 0 here, and which Skip moves by a known step.
	const step, far = 0x9e3779b97f4a7c15, 3
	streams := map[int]*random.Stream{1: {}, 2: {}}
	streams[2].Skip(far)
	lines := hello + fmt.Sprintf(start, 1, 0) + `{"type":"news","game":"one","view":3}` + "\n" + fmt.Sprintf(start, 2, uint64(far*step%(1<<64)))
	want := ""
	for _, m := range []struct {
		game, round           int
		myType, last, payoffs string
	}{{2, 1, "bad", "null", "25 26"}, {1, 1, "good", "null", "9 10"}, {2, 2, "good", last, "9 10"}} {
		lines += fmt.Sprintf(move, m.game, m.round, m.myType, m.last)
		r, deck := streams[m.game], []int{0, 1, 2, 3, 4}
		r.Shuffle(5, func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
		label := fmt.Sprintf("g false false %d %s a b c d good bad x y 0.25 0.5 %s 11 12 %s %d %d",
			m.round, m.myType, m.payoffs, strings.Trim(fmt.Sprint(deck), "[]"), r.IntN(2e9), int64(r.Float64()*0x1p53))
		want += fmt.Sprintf(`{"game":%d,"action":"%c","state":%q}`+"\n", m.game, "ab"[r.IntN(2)], label)
	}
	lines += `{"type":"end","game":2,"last":` + last + "}\n"
	r := talk(t, lines, nil, append(probe, "repeated")...)
	r.wants(t, 0, want, "made\nmade\nend 2 3 -4 a d good y 1.5 -2\n")
	if strings.Count(r.stdout, "\n") != 4 {
		t.Errorf("wanted only ready and three answers:\n%s", r.stdout)
	}
}

// checkPractice puts a script in agon's place, which says its lines and exits with 7.
func checkPractice(t *testing.T, probe []string) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs a shell script")
	}
	agon, _ := filepath.Abs("testdata/agon.sh")
	practice := func(round int, args ...string) reply {
		env := []string{"AGON_PROTOCOL=", "AGON=" + agon, "TALK=" + oneMove(round)}
		return talk(t, "", env, slices.Concat(probe, []string{"repeated"}, args)...)
	}
	practice(1).wants(t, 7, "made\n", "<repeated><play><bos><stdio:")
	practice(1, "agon", "play", "a b", "ME").wants(t, 7, "", "<play><a b><stdio:")
	if r := practice(99); r.code <= 0 || r.code == 7 || !strings.Contains(r.stderr, "two\n") {
		t.Errorf("the exception was caught: %+v", r)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	os.MkdirAll(filepath.Dir(path), 0o777) // If this fails, so does the write.
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestTheKitsAreEmbeddedWithoutTheirTests(t *testing.T) {
	testutil.Must(fs.Stat(kit.Files("java"), "agon/Launcher.java"))
	testutil.Must(fs.Stat(kit.Files("python"), "agon/py.typed"))
	want, _ := fs.Glob(os.DirFS("agent"), "*.go")
	want = slices.DeleteFunc(want, func(name string) bool { return strings.HasSuffix(name, "_test.go") })
	if got, _ := fs.Glob(kit.Files("go"), "*"); !slices.Equal(got, want) {
		t.Errorf("embedded %v, want %v", got, want)
	}
}
