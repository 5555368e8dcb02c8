package roster

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/testutil"
)

func parse(source string, data []byte) ([]Student, []string, error) {
	r, err := Parse(source, data, "")
	return r.Students, r.Notes, err
}

// show writes each student as key|ID|name|address|team, without the empty fields at the end.
func show(students []Student) (lines []string) {
	for _, s := range students {
		lines = append(lines, strings.TrimRight(strings.Join([]string{Canonical(cmp.Or(s.ID, s.Email, s.Name)), s.ID, s.Name, s.Email, s.Team}, "|"), "|"))
	}
	return lines
}

// Each example is a title, a file, its students, and the start of each note.
func TestExports(t *testing.T) {
	for _, example := range testutil.BadExamples(t, "testdata/exports.txt") {
		title, rest, _ := strings.Cut(example, "\n")
		parts := strings.Split(rest+"----\n", "----\n")
		t.Run(title, func(t *testing.T) {
			students, notes, err := parse("roster.csv", []byte(parts[0]))
			if got := strings.Join(show(students), "\n") + "\n"; err != nil || got != parts[1] {
				t.Errorf("got %v and\n%swant\n%s", err, got, parts[1])
			}
			want := slices.Collect(strings.Lines(parts[2]))
			if !slices.EqualFunc(notes, want, func(note, start string) bool { return strings.HasPrefix(note, strings.TrimSpace(start)) }) {
				t.Errorf("the notes are\n%s\nwant\n%s", strings.Join(notes, "\n"), parts[2])
			}
		})
	}
}

func TestHoweverItWasSaved(t *testing.T) {
	const clean = "Name,ID,Email\n\"Müller, Zoë\",007,Zoe@example.edu\nJosé Núñez,A12,\n"
	want := []string{"007|007|Müller, Zoë|Zoe@example.edu", "a12|A12|José Núñez"}
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	encode := func(e encoding.Encoding, text string) string {
		encoded, err := e.NewEncoder().String(text)
		if err != nil {
			t.Fatal(err)
		}
		return encoded
	}
	tabs, semicolons := with(", ", ", ", ",", "\t"), with(", ", ", ", ",", ";", `"`, "")
	for name, text := range map[string]string{
		"clean":              clean,
		"semicolons":         semicolons,
		"sep=":               "\ufeffsep=;\r\n" + semicolons,
		"byte-order mark":    "\ufeff" + clean,
		"UTF-16 with tabs":   encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), tabs),
		"Windows-1252":       encode(charmap.Windows1252, semicolons),
		"CR":                 with("\n", "\r"),
		"CRLF":               with("\n", "\r\n"),
		"no last line break": strings.TrimSpace(clean),
		"decomposed accents": with("ü", "u\u0308", "é", "e\u0301"),
		"upper case":         with("Name,ID,Email", "NAME,id,E-MAIL"),
		"spaces":             with(", ", ",\u00a0", ",", " , ", "\n", "\u00a0\n "),
		"blank rows":         "\n,,\n" + with("\n", "\n\n , ,\n"),
		"blank columns":      "," + with(", ", ", ", ",", ",,", "\n", ",,\n,"),
		"short row":          with("A12,", "A12"),
		"long row":           with(".edu", ".edu,joined late"),
		"formula":            with("007", `="007"`),
		"quoted formula":     with("007", `"=""007"""`),
		"apostrophe":         with("007", "'007"),
	} {
		students, notes, err := parse("roster.csv", []byte(text))
		if err != nil || len(notes) > 0 || !slices.Equal(show(students), want) {
			t.Errorf("%s: got %q, %q, %v", name, show(students), notes, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	list := func(n int, row string) string {
		var b strings.Builder
		for i := range n {
			fmt.Fprintf(&b, row+"\n", i)
		}
		return "Name,ID\n" + b.String()
	}
	if students, _, err := parse("r.csv", []byte(list(MaxStudents, "Ann Lee,%d"))); err != nil || len(students) != MaxStudents {
		t.Errorf("a full roster gave %d students and %v", len(students), err)
	}
	for _, c := range [][2]string{
		{"", "r.csv: the file is empty"},
		{"Name,ID\n,\n", "r.csv: there are no students"},
		{"Name,Role\nAnn,Teacher\n", `its role is "Teacher"`},
		{"PK\x03\x04\x14\x00", "cannot be read as an .xlsx workbook"},
		{"\xd0\xcf\x11\xe0\xa1\xb1", "save it as .xlsx"},
		{"Ann Lee,1001\nBo Chen,1002\n", `r.csv:1: no row names the columns, and the first is "Ann Lee,1001"`},
		{"Naam,Klas\nAnn,A\n", "no row names the columns"},
		{"Name,ID\nAnn,1\n\nBo,1\n", `r.csv:4: lines 2 and 4 both have "1"`},
		{"Name,ID,Team\nAnn,1,Red\nAnn,1,Blue\n", "lines 2 and 3"},
		{"Name,ID\nAnn,1\nANN,\n", `lines 2 and 3 both have "ANN"`},
		{"Name,Section\nWei Wang,A\nWei Wang,B\n", "lines 2 and 3"},
		{"Name,ID,Email\nAnn,1,a@x.edu\nA. Lee,,A@x.edu\n", `lines 2 and 3 both have "A@x.edu"`},
		{"sep=,\nName,Notes\nAnn,\"two\nlines\"\nBo,\"open\nCy,\n", "r.csv:5: a quotation mark opens"},
		{"Name,ID\n\"Lee, Ann,1\n\"Chen, Bo\",2\n", "r.csv:2: a quotation mark opens"},
		{"Name,ID\nLee, Ann,1\n", "r.csv:2: this row has more cells"},
		{"Name;ID\nAnn;1,23457E+11\n", "r.csv:2: a spreadsheet has rounded the ID"},
		{"Name\n" + strings.Repeat("a", 201), "r.csv:2: the name"},
		{list(MaxStudents+1, "Ann Lee,%d"), "past the limit of 5000 students"},
		{list(maxRows, "Total,%d"), "past the limit of 20000 rows"},
		{"Name,ID\n" + strings.Repeat(",", maxColumns), "r.csv:2: this row is past the limit of 16384 columns"},
		{strings.Repeat("a", MaxSize+1), "past the limit of 4 MiB"},
	} {
		if _, _, err := parse("r.csv", []byte(c[0])); !input.IsBad(err) || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%s gave %v, want %q", input.Quote(c[0]), err, c[1])
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range []string{"Name,ID\n\"a\"\"\",=\"1\"\n", "sep=;\nNom;Prénom\n\";\n", "\"", "Ann\n\t\n"} {
		f.Add([]byte(text))
	}
	f.Add(workbook(f, map[string][][]any{"A": {{"Name", "ID"}, {"Ann Lee", 7}}}, func(*excelize.File) {}))
	f.Fuzz(func(t *testing.T, data []byte) {
		students, _, err := parse("r.csv", data)
		if err != nil && !input.IsBad(err) {
			t.Fatal(err)
		}
		keys := map[string]bool{"": true}
		for _, s := range students {
			if keys[Canonical(cmp.Or(s.ID, s.Email, s.Name))] || input.CheckName(s.Name) != nil {
				t.Fatalf("%+v is unfit", s)
			}
			keys[Canonical(cmp.Or(s.ID, s.Email, s.Name))] = true
		}
	})
}
