package submission

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/input"
)

type files map[string]string

func limits() classfile.Uploads { return classfile.Uploads{Size: 64 << 10, Files: 10} }

func (f files) loose() (all []File) {
	for _, path := range slices.Sorted(maps.Keys(f)) {
		all = append(all, File{path, []byte(f[path])})
	}
	return all
}

func (f files) zipped() []File {
	return zipOf(func(w *zip.Writer) {
		for _, file := range f.loose() {
			to, _ := w.Create(file.Path)
			to.Write(file.Data)
		}
	})
}

func zipOf(fill func(*zip.Writer)) []File {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	fill(w)
	w.Close()
	return []File{{"upload.zip", archive.Bytes()}}
}

// rawZip has one entry whose header says whatever it likes.
func rawZip(h zip.FileHeader, data string) []File {
	return zipOf(func(w *zip.Writer) {
		to, _ := w.CreateRaw(&h)
		to.Write([]byte(data))
	})
}

func write(t *testing.T, all []File) string {
	dir := t.TempDir()
	for _, f := range all {
		if err := create(filepath.Join(dir, f.Path), bytes.NewReader(f.Data)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func named(list string) files {
	f := files{}
	for path := range strings.SplitSeq(list, "|") {
		f[path] = "x"
	}
	return f
}

func (b Files) list() string {
	var paths []string
	for _, f := range b {
		paths = append(paths, f.Path)
	}
	return strings.Join(paths, "|")
}

func checkRoundTrip(t *testing.T, b Files) {
	t.Helper()
	archive := b.Zip()
	if again, err := Receive([]File{{"agent.zip", archive}}, limits()); err != nil || !reflect.DeepEqual(again, b) {
		t.Errorf("%s came back from its zip as %s, %v", b.list(), again.list(), err)
	}
}

func TestLitterAndWrappersGoHoweverFilesArrive(t *testing.T) {
	for given, want := range map[string]string{
		"lab/me/a.py|lab/me/data/t.csv|lab/.DS_Store|__MACOSX/lab/me/._a.py|lab/Thumbs.db": "a.py|data/t.csv",
		"a.py|a.py~|.git/HEAD|.idea/x.xml|__pycache__/a.pyc|.venv/x.py|venv/lib/x.py":      "a.py",
		"a.py|env/pyvenv.cfg|env/bin/x.py|env/Lib/y.py|c/conda-meta/history|c/lib/z.py":    "a.py",
		"a.py|pyvenv.cfg|bin/python|lib/x.py":                                              "a.py",
		"a.py|bin/tool.py|lib/b.py|out/table.txt|target/x.py":                              "a.py|bin/tool.py|lib/b.py|out/table.txt|target/x.py",
		"pom.xml|src/main/java/A.java|src/test/java/T.java|target/status.txt":              "pom.xml|src/main/java/A.java",
		"p/src/A.java|p/out/production/p/A.class|p/out/production/p/r.txt|p/bin/A.class":   "A.java",
		"out/A.java|out/A.class|out/A$1.class":                                             "A.java",
		"p/src/main/java/A.java|p/src/main/resources/r.txt":                                "src/main/java/A.java|src/main/resources/r.txt",
		"agon/Agent.java":                 "Agent.java",
		"go.mod|main.go|myagent|main.exe": "go.mod|main.go",
		"cafe\u0301/e\u0301.py":           "é.py",
		"a.py|inner.zip":                  "a.py|inner.zip",
	} {
		f := named(given)
		for how, get := range map[string]func() (Files, error){
			"loose":  func() (Files, error) { return Receive(f.loose(), limits()) },
			"zipped": func() (Files, error) { return Receive(f.zipped(), limits()) },
			"from Windows": func() (Files, error) {
				return Receive(named(strings.ReplaceAll(given, "/", `\`)+`|empty\`).zipped(), limits())
			},
			"a folder":      func() (Files, error) { return Read(write(t, f.loose()), limits()) },
			"a zip on disk": func() (Files, error) { return Read(filepath.Join(write(t, f.zipped()), "upload.zip"), limits()) },
		} {
			if b, err := get(); err != nil || b.list() != want {
				t.Errorf("%s, %s: got %s, %v", given, how, b.list(), err)
			} else {
				checkRoundTrip(t, b)
			}
		}
	}
}

func TestNamesInOldCodePages(t *testing.T) {
	const local = "\x83\x47.py"
	field := binary.LittleEndian.AppendUint32([]byte{0x75, 0x70, 11, 0, 1}, crc32.ChecksumIEEE([]byte(local)))
	for want, header := range map[string]zip.FileHeader{"café.py": {Name: "caf\x82.py"}, "エ.py": {Name: local, Extra: append(field, "エ.py"...)}} {
		if b, err := Receive(rawZip(header, ""), limits()); err != nil || b.list() != want {
			t.Errorf("got %q, %v, want %s", b.list(), err, want)
		}
	}
}

func TestRefusalsNameTheEntry(t *testing.T) {
	withMode := func(mode fs.FileMode) []File {
		h := zip.FileHeader{Name: "a.py"}
		h.SetMode(mode)
		return rawZip(h, "")
	}
	cases := map[string][]File{
		`"a.py" is a link`:             withMode(fs.ModeSymlink),
		`"a.py" is a device`:           withMode(fs.ModeDevice),
		`"a.py" is encrypted`:          rawZip(zip.FileHeader{Name: "a.py", Flags: 1}, ""),
		`"a.py" is compressed in an`:   rawZip(zip.FileHeader{Name: "a.py", Method: 14}, ""),
		`"a.py" is damaged`:            rawZip(zip.FileHeader{Name: "a.py", CompressedSize64: 3, UncompressedSize64: 1}, "abc"),
		`"upload.zip" is not a whole`:  rawZip(zip.FileHeader{Name: "a.py", CompressedSize64: 1 << 20}, ""),
		`"cut.zip" is not a whole zip`: {{"cut.zip", named("a.py").zipped()[0].Data[:40]}},
		`"a.tar.gz" is a kind of arch`: named("a.tar.gz").loose(),
		`"a.7z" is a kind of archive`:  named("a.7z").loose(),
		`"renamed.zip" is a kind of`:   {{"renamed.zip", []byte("Rar!\x1a\x07")}},
		`"a.py" and "a.py" clash`:      {{Path: "a.py"}, {Path: "a.py"}},
		`a file has no name`:           {{}},
		`no file to hand in`:           nil,
	}
	for given, want := range map[string]string{
		"../a.py": `"../a.py" leads out`, `x\..\..\a.py`: `"x/../../a.py" leads out`, "a.py|.git/../../x": `".git/../../x" leads out`,
		"/etc/a.py": `"/etc/a.py" is absolute`, `C:\a.py`: `"C:/a.py" is absolute`, `\\host\a.py`: `"//host/a.py" is absolute`,
		"A.py|a.py": `"A.py" and "a.py" clash`, "é.py|e\u0301.py": `"é.py" and "é.py" clash`, "a|a/b.py": `"a" and "a/b.py" clash`,
		"Lib/a.py|lib/b.py": `"Lib/a.py" and "lib/b.py" clash`, "a*.py|a_.py": `"a*.py" and "a_.py" clash`,
		"aux.py": `"aux.py" has a name that Windows`, "a.py|COM1/x": `"COM1/x" has a name that Windows`,
		"a\x1b.py": `"a\x1b.py" holds a line break`, ".git/HEAD": "there is no file",
		"a.py|" + strings.Repeat("d/", 17) + "x": `/x" is past the limit`, strings.Repeat("n", 201): `n"... is past the limit`,
	} {
		cases[want] = named(given).zipped()
		if _, err := Receive(named(given).loose(), limits()); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("loose, got %v, want %s", err, want)
		}
	}
	for want, uploaded := range cases {
		if _, err := Receive(uploaded, limits()); !input.IsBad(err) || IsTooLarge(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestLinksOnDiskAreRefusedUnlessTheyAreLitter(t *testing.T) {
	dir := write(t, named("a.py|env/pyvenv.cfg|env/lib/x").loose())
	if os.Symlink("lib", filepath.Join(dir, "env", "lib64")) != nil {
		t.Skip("there are no links here")
	}
	if b, err := Read(dir, limits()); err != nil || b.list() != "a.py" {
		t.Errorf("got %s, %v", b.list(), err)
	}
	os.Symlink("a.py", filepath.Join(dir, "b.py"))
	if _, err := Read(dir, limits()); !strings.Contains(fmt.Sprint(err), `"b.py" is a link`) {
		t.Errorf("got %v", err)
	}
}

func noise(size int64) string {
	data := make([]byte, size)
	rand.NewChaCha8([32]byte{}).Read(data)
	return string(data)
}

func TestLimits(t *testing.T) {
	size, many, ignored := limits().Size, files{}, files{"a.py": "", "venv/zeros": string(make([]byte, 4<<20))}
	for i := range limits().Files + 1 {
		many[fmt.Sprint(i, ".py")], ignored[fmt.Sprint(".git/", i)] = "", ""
	}
	for want, uploaded := range map[string][]File{
		`64 KiB in all; leave out "big"`:    files{"a.py": "x", "big": noise(size)}.loose(),
		`64 KiB in all; leave out "zeros"`:  files{"zeros": ignored["venv/zeros"]}.zipped(),
		`"upload.zip" is past the limit of`: files{"a.py": "", ".git/pack": noise(2 * size)}.zipped(),
		"11 files are past the limit of 10": many.zipped(),
		"more than 50000 files":             make([]File, maxEntries+1),
	} {
		if _, err := Receive(uploaded, limits()); !IsTooLarge(err) || !input.IsBad(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	for _, uploaded := range [][]File{ignored.loose(), ignored.zipped(), files{"a.py": noise(size)}.loose()} {
		b, err := Receive(uploaded, limits())
		if err != nil || b.list() != "a.py" {
			t.Fatalf("got %s, %v", b.list(), err)
		}
		checkRoundTrip(t, b)
	}
	heavy := write(t, files{"a.py": "", ".git/pack": noise(2 * size)}.zipped())
	if _, err := Read(filepath.Join(heavy, "upload.zip"), limits()); err != nil {
		t.Errorf("ignored files that are never sent gave %v", err)
	}
}

func FuzzReceive(f *testing.F) {
	f.Add("x/a.py", "x/agon.yaml", "import os", "entry: a.py:B")
	f.Add("w/C:d/A.java", `w\b\..c`, "public class B {}", "")
	f.Add("main.go", "go.mod", `package main; import "m/x"`, "module m")
	f.Add("m.txt", "agon.yml", "states: {a: {play: x, next: a}}", "name: '*'")
	f.Fuzz(func(t *testing.T, first, second, a, b string) {
		got, err := Receive(files{first: a, second: b}.loose(), limits())
		if err == nil {
			checkRoundTrip(t, got)
			_, err = got.Inspect(offer())
		}
		if err == nil {
			install(t, got, offer())
		} else if !input.IsBad(err) {
			t.Fatal(err)
		}
	})
}
