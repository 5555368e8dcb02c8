package spatial_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/spatial"
)

// savedForms returns ways to save the pattern "CCD DCC".
func savedForms() []string {
	return []string{
		"CCD\nDCC\n",
		"CCD\nDCC",
		"\ufeffCCD\r\nDCC\r\n",
		"\xff\xfeC\x00C\x00D\x00\r\x00\n\x00D\x00C\x00C\x00",
		"\n  ccd  \n\n\tdCc\t\n\n",
		"C C D\nD\tC\tC\n",
		"C,C,D,\nD; C; C\n,,,\n",
		"CCD DCC",
		"# two rows\nCCD, DCC // and no more\n",
	}
}

func TestParsePattern(t *testing.T) {
	for _, text := range savedForms() {
		if l, err := spatial.ParsePattern("p.txt", []byte(text)); err != nil || rows(l) != "CCD DCC" {
			t.Errorf("%q: got %v, %v", text, l, err)
		}
	}
	if got := rows(must(spatial.ParsePattern("p.txt", []byte("C D C")))); got != "CDC" {
		t.Errorf("single cells on one line: got %s", got)
	}
}

func TestBadPatterns(t *testing.T) {
	for text, want := range map[string]string{
		"":                 "p.txt:1:1: the pattern has no cells",
		"# nothing\n\n":    "p.txt:1:1: the pattern has no cells",
		"CCC\n\n CC\n":     "p.txt:3:2: row 2 has a length of 2 but row 1 has 3",
		"CCC CDC CC":       "p.txt:1:9: row 3 has a length of 2",
		"CCC\nCXC\n":       `p.txt:2:2: "X" is not a cell`,
		"CC\nCС\n":         `p.txt:2:2: "С" is not a cell`, // Cyrillic
		"C,,D\nC,D\n":      "p.txt:1:3: a cell is missing",
		"CC DD\nDD CC\n":   "p.txt:1:3: this gap could separate rows or cells",
		"CCCC\nDD CC\n":    "p.txt:2:3: this gap could separate rows or cells",
		"\x89PNG\x00\x00.": "not a text file",
	} {
		_, err := spatial.ParsePattern("p.txt", []byte(text))
		wantBadInput(t, err, want)
	}
}

func TestTextSurvivesAFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "p.txt")
	for _, size := range [][2]int{{1, 1}, {1, 7}, {7, 1}, {64, 2}, {99, 99}, {100_000, 2}} {
		l, f := tenthDefect(size[0], size[1]), must(os.Create(path))
		if err := l.WriteText(f); err != nil {
			t.Fatal(err)
		}
		f.Close()
		if rows(must(spatial.ReadPattern(path))) != rows(l) {
			t.Errorf("%v changed", size)
		}
	}
}

func TestTextLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "p.txt")
	must(os.Create(path)).Close()
	if err := os.Truncate(path, 128<<20+1); err != nil {
		t.Fatal(err)
	}
	_, err := spatial.ReadPattern(path)
	wantBadInput(t, err, "past the limit of 128 MiB")
	wantBadInput(t, must(spatial.Center(11585, 11585)).WriteText(io.Discard), "past the limit of 128 MiB")
	if err := spatial.CheckTextSize(11584, 11584); err != nil {
		t.Error(err)
	}
}

func FuzzParsePattern(f *testing.F) {
	for _, text := range savedForms() {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		l, err := spatial.ParsePattern("p.txt", data)
		if err != nil {
			if !input.IsBad(err) || !strings.HasPrefix(err.Error(), "p.txt") {
				t.Fatalf("%v is not bad input with a place", err)
			}
			return
		}
		var text strings.Builder
		if err := l.WriteText(&text); err != nil {
			t.Fatal(err)
		}
		again := must(spatial.ParsePattern("again", []byte(text.String())))
		if rows(again) != rows(l) || l.Cooperators() != int64(strings.Count(text.String(), "C")) {
			t.Fatalf("%q changed when written and read", text.String())
		}
	})
}
