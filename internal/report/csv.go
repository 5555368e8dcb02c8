package report

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"regexp"
	"strings"
)

func (t Table) writeCSV(w *bufio.Writer) error {
	out := csv.NewWriter(w)
	record := t.headings()
	for i, name := range record {
		record[i] = Defuse(name)
	}
	out.Write(record)
	for row := range t.Rows {
		for i, cell := range row {
			record[i] = Defuse(cell)
		}
		if err := out.Write(record); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

// Some spreadsheets split a line at semicolons, and so start a cell inside a name.
var formulaAfterSemicolon = regexp.MustCompile(`;([\s\pZ"]*[-=+@])`)

// Defuse returns a CSV cell with an apostrophe before anything that a spreadsheet
// would run as a formula. It leaves alone numbers, and cells that it has defused before.
func Defuse(cell string) string {
	if strings.Contains(cell, ";") {
		cell = formulaAfterSemicolon.ReplaceAllString(cell, ";'$1")
	}
	start := strings.TrimSpace(cell)
	if start == "" || !strings.ContainsRune("=+-@", rune(start[0])) || isNegativeNumber(cell) {
		return cell
	}
	return "'" + cell
}

// isNegativeNumber accepts the forms in which agon writes one, such as -2, -1e-9 and -1/3.
func isNegativeNumber(cell string) bool {
	numerator, denominator, _ := strings.Cut(cell, "/")
	return cell[0] == '-' && json.Valid([]byte(numerator)) && strings.Trim(denominator, "0123456789") == ""
}
