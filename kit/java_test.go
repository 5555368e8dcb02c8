package kit_test

import (
	"encoding/json"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/agon/agon/internal/testutil"
)

func TestJavaKit(t *testing.T) {
	testutil.Long(t)
	t.Parallel()
	testutil.NeedProgram(t, "java", "javac")
	classes := t.TempDir()
	sources, _ := filepath.Glob("java/agon/*.java")
	fixtures, _ := filepath.Glob("testdata/java/*/*.java")
	javac := []string{"javac", "-J-XX:TieredStopAtLevel=1", "-Xlint:all", "-Werror", "-d", classes}
	if r := talk(t, "", nil, slices.Concat(javac, sources, fixtures)...); r.code != 0 {
		t.Fatal(r.stderr)
	}
	java := []string{"java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx32m", "-cp", classes}
	checkProbe(t, slices.Concat(java, []string{"probe.Probe"})...)
	t.Run("launcher", func(t *testing.T) { checkLauncher(t, java) })
	t.Run("JSON", func(t *testing.T) { checkJSON(t, append(java, "agon.JsonEcho")) })
}

func checkLauncher(t *testing.T, java []string) {
	for _, c := range []struct {
		classes, entry string
		code           int
		stdout, stderr string
	}{
		{"Base First", "", 0, `"First"`, ""},
		{"First Needy", "?Main", 0, `"First"`, ""},
		{"First Second WithMain", "", 0, `"WithMain"`, ""},
		{"First Second WithMain", "?Second", 0, `"Second"`, ""},
		{"First Second", "slips.Second", 0, `"Second"`, ""},
		{"First Second", "?Main", 1, "several agents (slips.First, slips.Second); choose one in agon.yaml", ""},
		{"First", "Third", 1, "no agent class Third", ""},
		{"Base", "", 1, "found no class that extends", ""},
		{"Needy", "", 1, "needs a constructor with no arguments", ""},
		{"Outer$Inner", "", 1, "must be declared static", ""},
		{"BadStatic", "", 1, "NumberFormatException", "BadStatic.<clinit>"},
		{"Hoarder", "", 1, "OutOfMemoryError", "OutOfMemoryError"},
		{"Bottomless", "", 1, "StackOverflowError", "Bottomless.act"},
		{"Stateless", "", 1, "start() returned null", ""},
	} {
		// The launcher takes only names from this folder, and loads them from the class path.
		folder := t.TempDir()
		for class := range strings.FieldsSeq(c.classes) {
			write(t, filepath.Join(folder, "slips", class+".class"), "")
		}
		r := talk(t, oneMove(1), nil, slices.Concat(java, []string{"agon.Launcher", folder, c.entry})...)
		r.wants(t, c.code, c.stdout, c.stderr)
		if strings.Count(r.stderr, "\n") > 25 || strings.Contains(r.stderr, "at agon.") {
			t.Errorf("the stack trace was not trimmed:\n%s", r.stderr)
		}
	}
}

// checkJSON holds the Java reader to Go's, on random documents of which half are damaged.
func checkJSON(t *testing.T, echo []string) {
	r := rand.New(rand.NewPCG(1, 2))
	lines := []string{"", strings.Repeat("[", 100_000)}
	for range 6000 {
		text := []rune(randomJSON(r, 3))
		if r.IntN(2) == 0 {
			damage := []rune(`{}[]",:\-+.e01u tn` + "\x00\t")
			at := r.IntN(len(text))
			text = slices.Replace(text, at, at+r.IntN(2), damage[r.IntN(len(damage)):][:r.IntN(2)]...)
		}
		lines = append(lines, string(text))
	}
	reply := talk(t, strings.Join(lines, "\n")+"\n", nil, echo...)
	answers := strings.Split(strings.TrimSuffix(reply.stdout, "\n"), "\n")
	if len(answers) != len(lines) {
		t.Fatalf("%d answers to %d lines: %s", len(answers), len(lines), reply.stderr)
	}
	for i, line := range lines {
		var got, want any
		if !json.Valid([]byte(line)) {
			got, want = answers[i], "refused"
		} else if json.Unmarshal([]byte(line), &want) != nil {
			continue // a number too large for Go
		} else if err := json.Unmarshal([]byte(answers[i]), &got); err != nil {
			got = err
		}
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("%s was read as %s", line, answers[i])
		}
	}
}

func randomJSON(r *rand.Rand, depth int) string {
	pick := func(options ...string) string { return options[r.IntN(len(options))] }
	several := func(separator string, item func() string) string {
		items := make([]string, r.IntN(4))
		for i := range items {
			items[i] = item()
		}
		return strings.Join(items, separator)
	}
	text := func() string {
		piece := func() string {
			return pick("a", "é", "😀", " ", `\"`, `\\`, `\/`, `\b`, `\f`, `\n`, `\r`, `\t`, `\u00E9`, `\u2028`, `\ud83d\ude00`)
		}
		return `"` + several("", piece) + `"`
	}
	value := func() string { return pick("", "", " ", "\t") + randomJSON(r, depth-1) + pick("", "", " ") }
	switch r.IntN(3 + 2*min(depth, 1)) {
	case 0:
		return pick("true", "false", "null")
	case 1:
		return pick("", "-") + pick("0", "7", "999999999999999999", "18446744073709551615") + pick("", "", ".5", ".6666666666666666") + pick("", "", "e3", "E-07", "e+21")
	case 2:
		return text()
	case 3:
		return "[" + several(",", value) + "]"
	}
	return "{" + several(",", func() string { return text() + ":" + value() }) + "}"
}
