package spatial_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/testutil"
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
	if got := rows(testutil.Must(spatial.ParsePattern("p.txt", []byte("C D C")))); got != "CDC" {
		t.Errorf("single cells on one line: got %s", got)
	}
}

func TestParseNumbers(t *testing.T) {
	for _, text := range []string{"012\n201\n", " 012 \r\n\r\n201 # two rows", "0 1\t2\n2;0, 1,\n,,\n"} {
		if got := rows(parse(text)); got != "012 201" {
			t.Errorf("%q: got %s", text, got)
		}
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
		"01\n10\n":         "p.txt:1:1: 0 and 1 alone do not say which cooperates",
		"012\n0C2\n":       `p.txt:2:2: "C" is not a cell`,
		"012\n01\n":        "p.txt:2:1: row 2 has a length of 2",
		"1 2 256\n":        `p.txt:1:5: "256" is not a strategy`,
		"0 1 2\n012\n":     `p.txt:2:1: "012" is not a strategy`,
		"#N/A,1\n1,2\n":    "p.txt:1:1: #N/A is a spreadsheet's error",
		"10,,2\n":          "p.txt:1:4: a cell is missing",
		"\x89PNG\x00\x00.": "not a text file",
	} {
		_, err := spatial.ParsePattern("p.txt", []byte(text))
		wantBadInput(t, err, want)
	}
}

func TestTextSurvivesAFile(t *testing.T) {
	path, l := filepath.Join(t.TempDir(), "p.txt"), tenthDefect(100_000, 2)
	os.WriteFile(path, []byte(written(l.WriteText)), 0o666)
	if rows(testutil.Must(spatial.ReadPattern(path))) != rows(l) {
		t.Error("the lattice changed")
	}
}

func TestTextLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "p.txt")
	testutil.Must(os.Create(path)).Close()
	if err := os.Truncate(path, 128<<20+1); err != nil {
		t.Fatal(err)
	}
	_, err := spatial.ReadPattern(path)
	wantBadInput(t, err, "past the limit of 128 MiB")
	wantBadInput(t, testutil.Must(spatial.Center(11585, 11585)).WriteText(io.Discard), "past the limit of 128 MiB")
	if err := spatial.CheckTextSize(11584, 11584); err != nil {
		t.Error(err)
	}
}

func FuzzParsePattern(f *testing.F) {
	for _, text := range savedForms() {
		f.Add([]byte(text))
	}
	for text := range rleForms() {
		f.Add([]byte(text))
	}
	f.Add([]byte("0 1 12\n3,4,5"))
	f.Fuzz(func(t *testing.T, data []byte) {
		l, err := spatial.ParsePattern("p.txt", data)
		if err != nil {
			if !input.IsBad(err) || !strings.HasPrefix(err.Error(), "p.txt") {
				t.Fatalf("%v is not bad input with a place", err)
			}
			return
		}
		if width, height := l.Size(); width*height > 1e5 {
			return
		}
		for _, text := range []string{written(l.WriteText), written(l.WriteRLE)} {
			if again := parse(text); rows(again) != rows(l) || again.Cooperators() != l.Cooperators() {
				t.Fatalf("%q changed when written and read", text)
			}
		}
	})
}
