package spatial

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agon/agon/internal/input"
)

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// parseNumbers reads rows of strategies from 0. Each digit is a cell, unless
// some row has separators.
func parseNumbers(source, text string) (*Lattice, error) {
	separated := false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(withoutComment(line))
		separated = separated || strings.ContainsFunc(line, isSeparator) && strings.ContainsAny(line, "0123456789")
	}
	var cells []uint8
	var first input.Place
	width, height := 0, 0
	place := input.Place{Source: source, Column: 1}
	for line := range strings.Lines(text) {
		place.Line++
		if cell := spreadsheetError(line); cell != "" {
			return nil, place.Errorf("%s is a spreadsheet's error; write a number there", cell)
		}
		line = strings.TrimRightFunc(withoutComment(line), isSeparator)
		before := len(cells)
		var err error
		if cells, err = appendNumbers(cells, line, separated, place); err != nil {
			return nil, err
		}
		length := len(cells) - before
		if length == 0 {
			continue
		}
		height++
		if height == 1 {
			first, width = place, length
		}
		if length != width {
			return nil, place.Errorf("row %d has a length of %d but row 1 has %d; give every row the same number of cells", height, length, width)
		}
	}
	// Other programs write 1 for a cooperator as often as for a defector.
	if slices.Max(cells) <= 1 {
		return nil, first.Errorf("0 and 1 alone do not say which cooperates; write C for a cooperator (strategy 0) and D for a defector (strategy 1)")
	}
	return latticeOf(width, height, cells), nil
}

// spreadsheetError returns a first cell that would make its row pass for a comment.
func spreadsheetError(line string) string {
	for _, cell := range []string{"#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"} {
		if strings.HasPrefix(line, cell) {
			return cell
		}
	}
	return ""
}

func appendNumbers(cells []uint8, line string, separated bool, place input.Place) ([]uint8, error) {
	expected := true // a comma needs a cell before it
	for i := 0; i < len(line); place.Column++ {
		r, size := utf8.DecodeRuneInString(line[i:])
		switch {
		case isDigit(line[i]):
			value := int(r - '0')
			for ; separated && i+size < len(line) && isDigit(line[i+size]); size++ {
				value = min(10*value+int(line[i+size]-'0'), MaxStrategies)
			}
			if value == MaxStrategies || size > 1 && r == '0' {
				return nil, place.Errorf("%s is not a strategy from 0 to %d; separate all the cells, or none", input.Quote(line[i:i+size]), MaxStrategies-1)
			}
			cells, expected = append(cells, uint8(value)), false
			place.Column += size - 1
		case !isSeparator(r):
			return nil, place.Errorf("%s is not a cell; write all cells as numbers from 0, or all as C and D", input.Quote(string(r)))
		case unicode.IsSpace(r):
		case expected:
			return nil, place.Errorf("a cell is missing before this %q; write a number there", string(r))
		default:
			expected = true
		}
		i += size
	}
	return cells, nil
}
