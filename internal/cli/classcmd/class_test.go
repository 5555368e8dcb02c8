package classcmd

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/cli/cmdutil"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/testutil"
)

const done, badInput = false, true

func expect(t *testing.T, refused bool, line, want string) string {
	t.Helper()
	var out strings.Builder
	root := cmdutil.Group("agon", "", Commands(&cmdutil.Env{Catalog: catalog.Builtin(), Stdout: &out, Stderr: &out})...)
	root.SetArgs(strings.Fields(line))
	root.SetErr(&out)
	root.SilenceUsage = true
	err := root.ExecuteContext(t.Context())
	if (err != nil) != refused || input.IsBad(err) != refused || !strings.Contains(out.String(), want) {
		t.Fatalf("agon %s ended with %v, want %q:\n%s", line, err, want, &out)
	}
	return out.String()
}

func TestMistakesInArgumentsGetAdvice(t *testing.T) {
	t.Chdir(t.TempDir())
	for line, want := range map[string]string{
		"class status bos":                         "did you mean --competition bos?",
		"class round final":                        "did you mean --final?",
		"class verify 2":                           "did you mean --round 2?",
		"class grades grades.csv":                  "did you mean --out grades.csv?",
		"class serve 127.0.0.1:0":                  "did you mean --addr 127.0.0.1:0?",
		"class disqualify Ann Lee":                 "(quote a value that holds spaces)",
		"class close --token ABC":                  "add its --url",
		"class close --class . --url 127.0.0.1:0":  "keep one",
		"submit mine bos":                          "goes after --competition",
		"submit http://127.0.0.1:0 mine":           "goes after --url",
		"join 127.0.0.1:0/mine http://127.0.0.1:0": "the address comes first",
	} {
		expect(t, badInput, line, want)
	}
}

func TestClassCommandsSayWhatTheyLeaveUndone(t *testing.T) {
	folder := t.TempDir()
	t.Chdir(folder)
	write := func(name, text string) {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	const file = "competitions:\n  - {name: a, game: bos, languages: [machine]}\n"
	write("class.yaml", file)
	write("students.csv", "Name,Team\nAnn Lee,Red\n")
	expect(t, done, "class roster students.csv", "1 new token")
	expect(t, done, "class roster students.csv", "agon class token WHO")
	expect(t, badInput, "class token AnnLee", "Ann Lee")
	expect(t, done, "class round --no-wait", "No server is running, so round 0 waits")
	expect(t, done, "class backup "+filepath.Join("backups", "week-3"), "Copied")
	expect(t, done, "class status --class "+filepath.Join("backups", "week-3"), "Red")

	h := testutil.Must((&app{&cmdutil.Env{Catalog: catalog.Builtin(), Stderr: t.Output()}}).openForCommand(t.Context(), folder, true))
	defer h.close()
	if out := expect(t, done, "class status", "Red"); strings.Contains(out, "has changed") {
		t.Errorf("a false alarm:\n%s", out)
	}
	write("class.yaml", file+"oops: [")
	expect(t, done, "class status", "class.yaml has changed")
}
