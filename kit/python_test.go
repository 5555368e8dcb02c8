package kit_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/kit"
)

// python returns the real interpreter, since a shim is slow and needs the PATH.
func python(t *testing.T) string {
	t.Parallel()
	testutil.NeedProgram(t, "python3")
	return strings.TrimSpace(talk(t, "", nil, "python3", "-c", "import sys; print(sys.executable)").stdout)
}

func TestPythonKit(t *testing.T) {
	interpreter, project := python(t), t.TempDir()
	if err := errors.Join(os.CopyFS(project, kit.Files("python")), os.CopyFS(project, os.DirFS("testdata/python"))); err != nil {
		t.Fatal(err)
	}
	shadow(t, project, "random", "json", "subprocess")
	checkProbe(t, interpreter, "-S", filepath.Join(project, "probe.py"))
}

// shadow writes modules that the kit must not take for those of the same names.
func shadow(t *testing.T, folder string, modules ...string) {
	for _, module := range modules {
		write(t, filepath.Join(folder, module+".py"), "raise ImportError('the wrong module')\n")
	}
}

func TestPythonLauncher(t *testing.T) {
	testutil.Long(t)
	interpreter := python(t)
	const (
		launch = "import sys; sys.path[0] = sys.argv.pop(1); from agon._launch import launch; launch()"
		named  = "import agon\nclass A(agon.Agent):\n def act(self, m): return type(self).__name__\n"
		two    = named + "class B(A): pass\nclass C(A): pass\n"
		acts   = "import agon\nclass A(agon.Agent):\n def act(self, m): "
	)
	wide := "\xff\xfe"
	for _, unit := range utf16.Encode([]rune(acts + "return 'é'\r\n")) {
		wide += string([]byte{byte(unit), byte(unit >> 8)})
	}
	for name, c := range map[string]struct {
		source, class  string
		code           int
		stdout, stderr string
	}{
		"the last of a line":  {named + "class B(A): pass\nprint('hi')", "", 0, `"B"`, "hi"},
		"several":             {two, "", 1, "several agents (B, C); choose one in agon.yaml, as in entry: mine.py:B", ""},
		"named":               {two, "C", 0, `"C"`, ""},
		"misnamed":            {two, "D", 1, "mine.py has no class D", ""},
		"unguarded":           {two + "agon.run(C)", "", 0, `"C"`, ""},
		"unguarded and named": {two + "agon.run(C)", "B", 0, `"B"`, ""},
		"guarded":             {named + "if __name__ == '__main__': 1 / 0", "", 0, `"A"`, ""},
		"an instance":         {named + "agon.run(A())", "", 1, "without brackets", ""},
		"imported":            {"from helper import A", "", 0, `"A"`, ""},
		"none":                {"from agon import *", "", 1, "no class that extends", ""},
		"misspelt":            {strings.Replace(named, "act", "Act", 1), "", 1, "A must define act", ""},
		"dataclass":           {"from __future__ import annotations\nimport dataclasses\n" + named + "@dataclasses.dataclass\nclass B(A):\n n: int = 0", "", 0, `"B"`, ""},
		"BOM":                 {"\ufeff" + acts + "return 'é'", "", 0, `"\u00e9"`, ""},
		"UTF-16":              {wide, "", 0, `"\u00e9"`, ""},
		"Windows-1252":        {acts + "return '\x80'", "", 0, `"\u20ac"`, ""},
		"a stray byte":        {acts + "return 'é\x80'", "", 0, `"\u00e9\u20ac"`, ""},
		"declared encoding":   {"# coding: koi8-r\n" + acts + "return '\xc1'", "", 0, `"\u0430"`, ""},
		"syntax":              {named + "def (", "", 1, "SyntaxError", "line 4"},
		"exit":                {acts + "raise SystemExit", "", 1, "SystemExit", "line 3"},
		"input":               {acts + "input()", "", 1, "EOFError", ""},
		"memory":              {acts + "bytes(1 << 60)", "", 1, "MemoryError", ""},
		"a number":            {acts + "return 1", "", 0, `"action":1}`, ""},
		"not JSON":            {acts + "return float('nan')", "", 0, `"action":"nan"}`, ""},
		"no state":            {"import agon\nclass M(agon.Machine):\n start = play = next = lambda *_: None", "", 1, "start() returned None", ""},
		"the random module's": {acts + "import copy; r = m.random; r.gauss(0, 1); r.sample(range(9), 3); r.randrange(10**30); return copy.deepcopy(r).random() == r.random()", "", 0, ":true}", ""},
	} {
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			shadow(t, folder, "random", "json", "agon/__init__")
			write(t, filepath.Join(folder, "helper.py"), named)
			write(t, filepath.Join(folder, "mine.py"), c.source)
			talk(t, oneMove(1), nil, interpreter, "-S", "-c", launch, "python", filepath.Join(folder, "mine.py"), c.class).wants(t, c.code, c.stdout, c.stderr)
		})
	}
}
