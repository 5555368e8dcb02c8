package roster

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/agon/agon/internal/input"
)

// A row is one record of a list. Its cells are each on one line, with no spaces around them.
type row struct {
	line  int
	cells []string
	// unclosed says that a quotation mark opens a cell and none closes it.
	unclosed bool
}

func (r row) filled() []string {
	return slices.DeleteFunc(slices.Clone(r.cells), func(cell string) bool { return cell == "" })
}

// splitHint returns the separators that a file may have, and blanks the line by which Excel names one.
// Commas come last, since in a lone column they belong to the names.
func splitHint(text string) (rest, separators string) {
	if hint := regexp.MustCompile(`(?i)^\s*"?sep=([\t;,|])"?[\t;, ]*\n`).FindStringSubmatch(text); hint != nil {
		return strings.Repeat("\n", strings.Count(hint[0], "\n")) + text[len(hint[0]):], hint[1]
	}
	return text, "\t;,|"
}

// rows yields those that are not blank, and ends at one that is past maxColumns.
//
// encoding/csv either refuses the quotation marks of a nickname, or lets one that is
// not closed swallow the rows below.
func rows(text string, separator byte) iter.Seq[row] {
	return func(yield func(row) bool) {
		line, blank := 1, true
		r := row{line: line}
		for rest := text + "\n"; rest != ""; {
			cell, end, closed := cut(rest, separator)
			line += strings.Count(rest[:end+1], "\n")
			cell = clean(cell)
			r.cells = append(r.cells, cell)
			r.unclosed = r.unclosed || !closed
			blank = blank && cell == ""
			if len(r.cells) > maxColumns {
				yield(r)
				return
			}
			if rest[end] == '\n' {
				if blank {
					r = row{line: line, cells: r.cells[:0]}
				} else if yield(r) {
					r, blank = row{line: line}, true
				} else {
					return
				}
			}
			rest = rest[end+1:]
		}
	}
}

// cut returns the first cell of text that ends in a line break, and the index of the byte that ends the cell.
func cut(text string, separator byte) (cell string, end int, closed bool) {
	ends := func(i int) bool { return text[i] == separator || text[i] == '\n' }
	skip := func(i int) int {
		for !ends(i) && (text[i] == ' ' || text[i] == '\t') {
			i++
		}
		return i
	}
	start := skip(0)
	if text[start] == '"' {
		for i := start + 1; i < len(text); i++ {
			if text[i] != '"' {
				continue
			}
			if text[i+1] == '"' {
				i++
				continue
			}
			if end = skip(i + 1); ends(end) {
				return strings.ReplaceAll(text[start+1:i], `""`, `"`), end, true
			}
			break
		}
	}
	for end = start; !ends(end); {
		end++
	}
	cell = text[start:end]
	return cell, end, text[start] != '"' || strings.Count(cell, `"`)%2 == 0
}

// clean also unwraps ="007", which keeps a spreadsheet from dropping the zeros.
func clean(cell string) string {
	if cell == "" {
		return ""
	}
	cell = norm.NFC.String(input.Line(cell))
	if inner, ok := strings.CutPrefix(cell, `="`); ok && strings.HasSuffix(inner, `"`) && strings.Count(inner, `"`) == 1 {
		return strings.TrimSpace(strings.TrimSuffix(inner, `"`))
	}
	return cell
}
