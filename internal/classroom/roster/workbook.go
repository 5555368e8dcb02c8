package roster

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/agon/agon/internal/input"
)

// maxUnzipped is the most bytes that a workbook may unpack to. All of it stays in memory, and none in temporary files.
const maxUnzipped = 32 << 20

// parseWorkbook reads the sheet with a name, or else the only visible one that has a header.
func parseWorkbook(source string, data []byte, sheet string) (Roster, error) {
	file := input.Place{Source: source}
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: maxUnzipped, UnzipXMLSizeLimit: maxUnzipped})
	if err != nil {
		return Roster{}, file.Errorf("this cannot be read as an .xlsx workbook of up to %d MiB unpacked (%v); save the sheet as CSV", maxUnzipped>>20, err)
	}
	defer book.Close()
	all := book.GetSheetList()
	names := slices.DeleteFunc(slices.Clone(all), func(name string) bool {
		visible, _ := book.GetSheetVisible(name)
		return !visible
	})
	if sheet != "" {
		name, err := input.Choose("sheet", sheet, all)
		if err != nil {
			return Roster{}, file.Errorf("%v", err)
		}
		names = []string{name}
	}
	if len(names) == 0 {
		return Roster{}, file.Errorf("this is no .xlsx workbook, or it has no visible sheet; save the sheet as .xlsx or CSV")
	}
	sheets, err := readSheets(book, source, names)
	if err != nil {
		return Roster{}, err
	}
	if len(sheets) > 1 {
		var titles []string
		for _, s := range sheets {
			titles = append(titles, input.Quote(s.name))
		}
		return Roster{}, file.Errorf("the sheets %s could each be the roster; name one, with --sheet or in the page's field", input.List(titles, "and"))
	}
	chosen := sheets[0]
	if chosen.err != nil {
		return Roster{}, chosen.err
	}
	if len(all) > 1 {
		chosen.list.Notes = slices.Insert(chosen.list.Notes, 0, fmt.Sprintf("Only the sheet %s is read.", input.Quote(chosen.name)))
	}
	return chosen.list.Roster, nil
}

// A sheetList is what came of reading one sheet.
type sheetList struct {
	name string
	list *parser
	err  error
}

// readSheets returns the sheets that have a header, or else those that are plain lists of names, or else the first.
func readSheets(book *excelize.File, source string, names []string) ([]sheetList, error) {
	var all, headed, plain []sheetList
	for _, name := range names {
		place := fmt.Sprintf("%s[%s]", source, input.Line(name))
		text, err := sheetText(book, name)
		if err != nil {
			return nil, input.Place{Source: place}.Errorf("%v; save the roster's sheet as CSV, or name it with --sheet", err)
		}
		s := sheetList{name: name}
		s.list, s.err = readList(place, text, "\t")
		all = append(all, s)
		if s.list.line > 0 {
			headed = append(headed, s)
		} else if s.err == nil {
			plain = append(plain, s)
		}
	}
	switch {
	case len(headed) > 0:
		return headed, nil
	case len(plain) > 0:
		return plain, nil
	}
	return all[:1], nil
}

// sheetText writes a sheet with tabs between its cells and a line for each row, so that it is read as any other list is.
func sheetText(book *excelize.File, sheet string) (string, error) {
	// What a cell shows has the leading zeros of its format, but only its raw value has all the digits of a long number.
	shown, err := sheetCells(book, sheet, false)
	if err != nil {
		return "", err
	}
	raw, err := sheetCells(book, sheet, true)
	if err != nil {
		return "", err
	}
	for y, cells := range shown {
		for x, cell := range cells {
			if y >= len(raw) || x >= len(raw[y]) {
				continue
			}
			value, err := strconv.ParseFloat(raw[y][x], 64)
			if err != nil || value < 1e15 && !rounded.MatchString(cell) || !holdsNumber(book, sheet, x, y) {
				continue
			}
			cells[x] = strconv.FormatFloat(value, 'f', -1, 64)
			// A spreadsheet keeps 15 digits, so a longer number is rounded in the file too, and must look it.
			if value >= 1e15 {
				cells[x] = strconv.FormatFloat(value, 'E', -1, 64)
			}
		}
	}
	if err := fillMerged(book, sheet, shown); err != nil {
		return "", err
	}
	var text strings.Builder
	for _, cells := range shown {
		for x, cell := range cells {
			if x > 0 {
				text.WriteByte('\t')
			}
			if cell != "" {
				text.WriteString(`"` + strings.ReplaceAll(input.Line(cell), `"`, `""`) + `"`)
			}
			if text.Len() > 2*MaxSize {
				return "", errSheetTooLarge
			}
		}
		text.WriteByte('\n')
	}
	return text.String(), nil
}

func holdsNumber(book *excelize.File, sheet string, x, y int) bool {
	cell, _ := excelize.CoordinatesToCellName(x+1, y+1)
	kind, err := book.GetCellType(sheet, cell)
	return err == nil && (kind == excelize.CellTypeUnset || kind == excelize.CellTypeNumber)
}

var errSheetTooLarge = fmt.Errorf("the sheet is past the limit of %d rows or %d MiB of text", maxRows, MaxSize>>20)

// sheetCells returns the rows, up to the last that is not empty.
func sheetCells(book *excelize.File, sheet string, raw bool) ([][]string, error) {
	rows, err := book.Rows(sheet)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all [][]string
	for y, size := 0, 0; rows.Next(); y++ {
		cells, err := rows.Columns(excelize.Options{RawCellValue: raw})
		if err != nil {
			return nil, err
		}
		for _, cell := range cells {
			size += len(cell) + 1
		}
		if size > MaxSize || len(cells) > 0 && y >= maxRows {
			return nil, errSheetTooLarge
		}
		if len(cells) > 0 {
			all = append(all, make([][]string, y-len(all))...)
			all = append(all, cells)
		}
	}
	return all, rows.Error()
}

// fillMerged repeats a cell that is merged down a column, as a team's name often is, in each of its rows.
func fillMerged(book *excelize.File, sheet string, rows [][]string) error {
	merged, err := book.GetMergeCells(sheet, true)
	if err != nil {
		return err
	}
	for _, m := range merged {
		left, top, startErr := excelize.CellNameToCoordinates(m.GetStartAxis())
		right, bottom, endErr := excelize.CellNameToCoordinates(m.GetEndAxis())
		if err := cmp.Or(startErr, endErr); err != nil {
			return err
		}
		if left != right || top > len(rows) || left > len(rows[top-1]) {
			continue
		}
		for y := top; y < min(bottom, len(rows)); y++ {
			if len(rows[y]) > 0 {
				rows[y] = append(rows[y], make([]string, max(0, left-len(rows[y])))...)
				rows[y][left-1] = rows[top-1][left-1]
			}
		}
	}
	return nil
}
