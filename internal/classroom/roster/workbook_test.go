package roster

import (
	"archive/zip"
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/agon/agon/internal/input"
)

// workbook has an empty first sheet, and then a sheet for each name.
func workbook(t testing.TB, sheets map[string][][]any, edit func(*excelize.File)) []byte {
	book := excelize.NewFile()
	for name, rows := range sheets {
		book.NewSheet(name)
		for y, row := range rows {
			book.SetSheetRow(name, fmt.Sprint("A", y+1), &row)
		}
	}
	edit(book)
	data, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func TestAWorkbook(t *testing.T) {
	data := workbook(t, map[string][][]any{
		"Notes": {{"Remember the room"}},
		"Old":   {{"Name"}, {"Someone Else"}},
		"List": {{"Games 101"}, {}, {"Name", "ID", "Team"},
			{"Lee,\n\"Ann\"", 7, "Red"}, {"Bo Chen", "008"}, {"Cy Roy", 123456789012345, 2}, {"Di Ito", 20300001234.0}, {"Ed Fox", 123456789012}, {"Flo Ng", "123456789012345678"}},
	}, func(book *excelize.File) {
		zeros, _ := book.NewStyle(&excelize.Style{CustomNumFmt: new("000")})
		scientific, _ := book.NewStyle(&excelize.Style{NumFmt: 11})
		book.SetCellStyle("List", "B4", "B4", zeros)
		book.SetCellStyle("List", "B8", "B8", scientific)
		book.MergeCell("List", "C4", "C5")
		book.SetSheetVisible("Old", false)
	})
	r, err := Parse("r.xlsx", data, "")
	want := []string{`007|007|Lee, "Ann"||Red`, "008|008|Bo Chen||Red", "123456789012345|123456789012345|Cy Roy||2",
		"20300001234|20300001234|Di Ito", "123456789012|123456789012|Ed Fox", "123456789012345678|123456789012345678|Flo Ng"}
	if err != nil || !slices.Equal(show(r.Students), want) || r.Students[0].Line != 4 || r.Notes[0] != `Only the sheet "List" is read.` {
		t.Errorf("got %q, %q, %v", show(r.Students), r.Notes, err)
	}
}

func TestWorkbooksThatAreRefused(t *testing.T) {
	asIs := func(*excelize.File) {}
	two := workbook(t, map[string][][]any{"A": {{"Name"}, {"Ann Lee"}}, "B": {{"Name"}, {"Bo Chen"}}}, asIs)
	if r, err := Parse("r.xlsx", two, "b"); err != nil || r.Students[0].Name != "Bo Chen" {
		t.Errorf("the named sheet gave %v, %v", r, err)
	}
	zipped := func(size int) []byte {
		var data bytes.Buffer
		w := zip.NewWriter(&data)
		w.CreateRaw(&zip.FileHeader{Name: "content.xml", UncompressedSize64: uint64(size)})
		w.Close()
		return data.Bytes()
	}
	for _, c := range []struct {
		data        []byte
		sheet, want string
	}{
		{two, "", "could each be the roster; name one, with --sheet"},
		{two, "C", `sheet "C"`},
		{two[:len(two)/2], "", "cannot be read as an .xlsx workbook"},
		{[]byte("Name\nAnn Lee"), "A", "no workbook"},
		{workbook(t, nil, asIs), "", "empty"},
		{workbook(t, map[string][][]any{"A": {{"Name", "ID"}, {"Ann Lee", 1.23456789012345e17}}}, asIs), "", "r.xlsx[A]:2: a spreadsheet has rounded"},
		{workbook(t, nil, func(b *excelize.File) { b.SetCellValue("Sheet1", fmt.Sprint("A", maxRows+1), "Ann") }), "", "past the limit"},
		{zipped(maxUnzipped + 1), "", "exceeds"},
		{zipped(0), "", "save the sheet as"},
	} {
		if r, err := Parse("r.xlsx", c.data, c.sheet); !input.IsBad(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v and %v, want %q", r.Students, err, c.want)
		}
	}
}
