package yamldoc

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agon/agon/internal/input"
)

func TestRefusals(t *testing.T) {
	laughs := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 9; i++ {
		laughs += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	for text, want := range map[string]string{
		strings.Repeat("a,", 2_000_000):       "past the limit of 1500000 values",
		"```yaml\na: 1\n```\n":                "backticks",
		"# nothing\n":                         "f: the file is empty",
		"a: 1\n---\nb: 2\n":                   "f:3:1: a second document",
		"a: 1\nb: [1, 2\nc: 3\n":              "f:2: this is not valid YAML",
		"a:\n  b: 1\n  c: 2\n  d: 3\n e: 4\n": "f:5: this is not valid YAML",
		"a:\n  b: 1\n\tc: 2\n":                "indent with spaces",
		"a: &x [*x]\n":                        "inside the value",
		"a: 1\nb: *nowhere\n":                 "f:2: ",
		laughs:                                "aliases expand past the limit",
		strings.Repeat("[", 40) + strings.Repeat("]", 40): "nesting is past the limit",
		strings.Repeat("[", 100_000):                      "nesting is past the limit",
	} {
		if _, err := Parse("f", []byte(text)); !input.IsBad(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v, want %s", text, err, want)
		}
	}
}

func TestValuesStayText(t *testing.T) {
	root, err := Parse("f", []byte("%YAML 1.2\n---\nBase: &b {x: no, y: 010}\nouter:\n\t<<: *b\n\ty: \"1.10\"  \n...\n"))
	if err != nil {
		t.Fatal(err)
	}
	f, _ := root.Fields("base", "outer")
	base, _ := f["base"].Fields("x", "y")
	outer, _ := f["outer"].Fields("x", "y")
	x, _ := outer["x"].Text()
	ten, _ := base["y"].Number()
	y, _ := outer["y"].Number()
	if got := fmt.Sprintln(x, ten, y); got != "no 10/1 11/10\n" {
		t.Errorf("got %s", got)
	}
}

func FuzzScalar(f *testing.F) {
	for _, seed := range []string{"plain", "a: b", "null", "<<", "- x", "é #1", "[", "1e3", `"\`, "a\u00a0b", "a\u2028b"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if text = strings.TrimSpace(strings.ToValidUTF8(text, "")); input.CheckName(text) != nil {
			return
		}
		root, err := Parse("f", []byte("{"+Scalar(text)+": "+Scalar(text)+"}"))
		if err != nil {
			t.Fatal(err)
		}
		entries, err := root.Entries("")
		if err != nil {
			t.Fatal(err)
		}
		if value, _ := entries[0].Value.Text(); entries[0].Name != text || value != text {
			t.Fatalf("%q came back as %q: %q", text, entries[0].Name, value)
		}
	})
}
