package submission

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/input"
)

const (
	oneState    = "states:\n  a: {play: movie, next: a}\n"
	threeStates = "start: a\nstates: {a: {play: movie, next: a}, b: {play: movie, next: a}, c: {play: movie, next: a}}\n"
	javaAgent   = "public class Mine extends agon.Agent { public String act(agon.Match m) { return m.myActions().get(0); } }"
)

func offer() classfile.Offer {
	return classfile.Offer{Languages: []string{"machine", "python", "java", "go"}, Python: []string{"numpy"}, States: 2}
}

func receive(t *testing.T, f files) Files {
	t.Helper()
	b, err := Receive(f.zipped(), limits())
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestInspectFindsTheAgent(t *testing.T) {
	for want, f := range map[Agent]files{
		{"tit, for: tat*", "machine"}: {"tit, for: tat*.YML": oneState},
		{"Équipe 7", "machine"}:       {"m.txt": "name: E\u0301quipe 7\ngame: /etc/passwd\n" + oneState, "README.txt": "States: two", "notes.md": "", "results.json": "{}"},
		{"json", "machine"}:           {"json.json": `{"states": {"a": {"play": "movie", "next": "a"}}}`},
		{"agon", "machine"}:           {"agon.yaml": oneState},
		{"chosen", "machine"}:         {"agon.yaml": "entry: chosen.yaml", "chosen.yaml": oneState, "old.yaml": oneState},
		{"made", "machine"}:           {"agon.yaml": "entry: made.yaml", "made.yaml": oneState, "maker.py": "import yaml"},
		{"Beside", "machine"}:         {"agon.yaml": "name: Beside", "m.yaml": oneState},
		{"my agent (2)", "python"}:    {"my agent (2).py": ""},
		{"エージェント", "python"}:          {"エージェント.py": ""},
		{"a:b*,c", "python"}:          {"a:b*,c.py": "import agon", "helper.py": ""},
		{"é", "python"}:               {"agon.yaml": "entry: e\u0301.py:Mine", "é.py": "", "b.py": ""},
		{"Deep #1", "python"}:         {"report.pdf": "", "code/agon.yaml": "name: 'Deep #1'\nentry: b.py", "code/a.py": "", "code/b.py": ""},
		{"Agent (1)", "java"}:         {"Agent (1).java": javaAgent},
		{"Mine", "java"}:              {"Helper.java": "", "Mine.java": javaAgent, "agon.yaml": "jars: [lib/*.jar]"},
		{"B", "java"}:                 {"p/B.java": "", "agon.yaml": "entry: p.B"},
		{"bot_test", "go"}:            {"bot_test.go": "package main"},
		{"z", "go"}: {
			"go.mod": "module example.com/me", "a.go": "package main", "z.go": `package main; import ("fmt"; "example.com/me/sub"); func main() {}`,
			"sub/s.go": `package sub; import "` + goKit + `"`, "a_test.go": `package main; import "x.org/assert"`,
			"tool/t.go": `package main; import "x.org/plot"`, "gen.go": "//go:build ignore\n\npackage main; import \"x.org/gen\"",
		},
	} {
		b := receive(t, f)
		if got, err := b.Inspect(offer()); got != want {
			t.Errorf("%s: got %v, %v, want %v", b.list(), got, err, want)
		} else {
			install(t, b, offer())
		}
	}
}

func TestInspectSaysWhatToMend(t *testing.T) {
	for want, f := range map[string]files{
		"m.yaml:2:9: the machine has 3 states, and this competition allows 2": {"m.yaml": threeStates},
		"m.yaml:3:11: the machine has 3 states":                               {"m.yaml": "Column:\n  " + strings.ReplaceAll(threeStates, "\n", "\n  ")},
		"m.yaml: the machine file has 40 KiB, and this competition allows 33": {"m.yaml": oneState + strings.Repeat("#", 40<<10)},
		"m.yaml:2:7: unknown key":                                             {"m.yaml": "states:\n  a: {paly: movie}", "README.txt": ""},
		`which of "a.yaml" and "b.yaml"`:                                      {"a.yaml": oneState, "b.yaml": oneState},
		`no agent in "README.txt"; hand in a machine file (.yaml), Python`:    {"README.txt": "Hello"},
		`no agent in "a.js"`:                                                  {"a.js": "", "b.py": "", "agon.yaml": "entry: a.js"},
		`rename it to "a.py"`:                                                 {"a.py.txt": ""},
		"is a notebook":                                                       {"a.ipynb": ""},
		`"inner.zip" is an archive inside`:                                    {"inner.zip": string(named("a.py").zipped()[0].Data)},
		"several languages":                                                   {"a.py": "", "A.java": ""},
		"agon.yaml:1:14: a submission cannot choose its interpreter":          {"a.py": "", "agon.yaml": "interpreter: /bin/sh"},
		"agon.yml:2:14: a submission cannot choose its interpreter":           {"a.js": "", "agon.yml": "entry: a.js\ninterpreter: node"},
		"outside the folder":                                                  {"a.py": "", "agon.yaml": "entry: ../class.db"},
		"not the name of a file or class":                                     {"a.py": "", "agon.yaml": `entry: "a.py:\0"`},
		`agon.yaml:1:7: the jar "/etc/passwd" is not on offer`:                {"A.java": "", "agon.yaml": "jars: [/etc/passwd]"},
		`the jar "../*.jar" is not on offer`:                                  {"A.java": "", "agon.yaml": "jars: ../*.jar"},
		`"lib/x.JAR" is a jar of your own`:                                    {"A.java": "", "lib/x.JAR": ""},
		`"B.class" is compiled code`:                                          {"A.java": "", "B.class": ""},
		"which agon needs for itself":                                         {"A.java": "", "Agon.yaml/x": ""},
		`a.go:3: the package "x.org/y" is not on offer`:                       {"a.go": "package main\n\nimport \"x.org/y\""},
		`s/s.go:1: the package "C"`:                                           {"a.go": `package main; import "agent/s"`, "s/s.go": `package s; import "C"`},
		`"a.s" is assembly`:                                                   {"a.go": "", "a.s": ""},
		`pkg/b.py:1: the module "torch" is not on offer`:                      {"a.py": "import agon\nimport pkg", "pkg/__init__.py": "from . import b", "pkg/b.py": "import torch"},
	} {
		if _, err := receive(t, f).Inspect(offer()); !input.IsBad(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	_, err := receive(t, named("a.py")).Inspect(classfile.Offer{Languages: []string{"machine", "java"}})
	if want := "this is Python (.py), but this competition takes only a machine file (.yaml) or Java (.java)"; fmt.Sprint(err) != want {
		t.Errorf("got %v", err)
	}
}

func TestOnlyImportsThatAreSureToRunAreRefused(t *testing.T) {
	for source, line := range map[string]int{
		"import torch": 1,
		"\ufeff# é\r\nimport os, torch.nn as nn\r\n":   2,
		"'''\n'''\nfrom torch import (a,\n b)":         3,
		"import os; import \\\n torch":                 1,
		"try:\n  import a\nexcept: pass\nimport torch": 4,
		"x = '#\\''  # it's\nimport torch":             2,

		"from __future__ import annotations\nimport os.path, numpy.linalg as la, tomllib, agon": 0,
		"import helper\nfrom data import table\nfrom . import torch\nfrom .torch import x":      0,
		"# import torch\ns = 'import torch'\n\"\"\"\nimport torch\n\"\"\"":                      0,
		"try:\n\timport torch\nexcept ImportError:\n\ttorch = None":                             0,
		"try: import os; import torch\nexcept ImportError: pass":                                0,
		"if TYPE_CHECKING:\n    import torch\ndef plot():\n    import torch":                    0,
		"def f():\n    x = (yield\nfrom torch)\nimportant = 1":                                  0,
		"import sys\nsys.path.append('vendored.zip')\nimport torch":                             0,
		"s = 'a\\\nimport torch'":                0,
		"s = f'{'\"'}' + '''\nimport torch\n'''": 0,
	} {
		f := files{"agon.yaml": "entry: a.py", "a.py": source, "helper.py": "", "data/table.py": "", "train.py": "import torch"}
		_, err := receive(t, f).Inspect(offer())
		if want := fmt.Sprintf(`a.py:%d: the module "torch"`, line); line == 0 && err != nil || line != 0 && !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("%q gave %v, want line %d", source, err, line)
		}
	}
}

func TestStoredSubmissionsInOldEncodingsAreMigrated(t *testing.T) {
	const machine, other = "name: zoë\nstates: {}\n", "# 猫\n"
	for _, old := range []encoding.Encoding{
		utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), utf32.UTF32(utf32.BigEndian, utf32.UseBOM),
		unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	} {
		wideMachine, _ := old.NewEncoder().Bytes([]byte(machine))
		wideOther, _ := old.NewEncoder().Bytes([]byte(other))
		b := Files{{"m.yaml", wideMachine}, {"agent.py", wideOther}, {"data.txt", wideOther}}.Migrated()
		if string(b[0].Data) != machine || string(b[1].Data) != other || string(b[2].Data) != string(wideOther) {
			t.Errorf("%v gave %q", old, b)
		}
	}
}
