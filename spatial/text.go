package spatial

import (
	"bufio"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/spatial/internal/bitmap"
)

// maxTextBytes limits a pattern file: room for 11584 x 11584 cells. It must not
// exceed MaxSide, so that cells which take a byte or more each always fit in a lattice.
const maxTextBytes = 128 << 20

// ReadPattern reads a file of up to 128 MiB in the form that [ParsePattern] takes.
func ReadPattern(path string) (*Lattice, error) {
	data, err := input.ReadFile(path, maxTextBytes)
	if err != nil {
		return nil, err
	}
	return ParsePattern(path, data)
}

// ParsePattern reads one row a line, with C for a cooperator and D for a
// defector, in either case. Spaces, tabs, commas or semicolons may separate
// single cells or, if the pattern is all on one line, whole rows. Blank lines
// are skipped, and so is the rest of a line after # or //. The comment
// "# background: D" sets [Lattice.Background].
//
// It also reads the numbers that [Lattice.WriteText] writes for more than two
// strategies, and Golly's RLE, which it knows by their first line of cells.
//
// Errors give source as the name of the file.
func ParsePattern(source string, data []byte) (*Lattice, error) {
	return ParsePatternChecked(source, data, func(int, int) error { return nil })
}

// ParsePatternChecked is [ParsePattern], but fails with any error that check gives for the pattern's size.
// A few bytes of RLE can stand for billions of cells, so for those it asks before it takes the memory.
func ParsePatternChecked(source string, data []byte, check func(width, height int) error) (*Lattice, error) {
	if len(data) > maxTextBytes {
		return nil, input.TooLarge(source, maxTextBytes)
	}
	text, err := input.Text(source, data)
	if err != nil {
		return nil, err
	}
	parse, first := parseLetters, firstCells(text)
	if isRLE(first) {
		parse = func(source, text string) (*Lattice, error) { return parseRLE(source, text, check) }
	} else if first != "" && isDigit(first[0]) {
		parse = parseNumbers
	}
	l, err := parse(source, text)
	if err == nil {
		err = check(l.Size())
	}
	if err != nil {
		return nil, err
	}
	if saysDefectors(text) {
		l.background = Defect
	}
	return l, nil
}

func withoutComment(line string) string {
	line, _, _ = strings.Cut(line, "#")
	line, _, _ = strings.Cut(line, "//")
	return line
}

// firstCells returns the first line that has more than a comment.
func firstCells(text string) string {
	for line := range strings.Lines(text) {
		if line = strings.TrimFunc(withoutComment(line), isSeparator); line != "" {
			return line
		}
	}
	return ""
}

// Background returns what [Lattice.Centered] puts around l: [Cooperate], unless
// its pattern says [Defect].
func (l *Lattice) Background() Strategy { return l.background }

// WithBackground returns the same cells with another background. It panics
// unless that is [Cooperate] or [Defect].
func (l *Lattice) WithBackground(s Strategy) *Lattice {
	if s > Defect {
		panic("spatial: a background is Cooperate or Defect")
	}
	return &Lattice{cells: l.cells, strategies: l.strategies, background: s}
}

const defectorsAround = "background: D"

// saysDefectors looks for the comment that sets the background, in the form of either kind of file.
func saysDefectors(text string) bool {
	for line := range strings.Lines(text) {
		comment, ok := strings.CutPrefix(strings.TrimSpace(line), "#")
		if !ok {
			continue
		}
		key, value, _ := strings.Cut(strings.ToLower(comment), ":")
		if strings.TrimSpace(strings.TrimPrefix(key, "c")) == "background" {
			switch strings.TrimFunc(withoutComment(value), isSeparator) {
			case "d", "defect", "defector", "defectors":
				return true
			}
		}
	}
	return false
}

func parseLetters(source, text string) (*Lattice, error) {
	p := patternReader{source: source}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if err := p.readLine(line, number); err != nil {
			return nil, err
		}
	}
	if p.height == 0 {
		return nil, input.Place{Source: source, Line: 1, Column: 1}.Errorf(
			"the pattern has no cells; write one row a line, with C for a cooperator and D for a defector")
	}
	return &Lattice{cells: &bitmap.Bitmap{Width: p.width, Height: p.height, Words: append(p.words, 0)}}, nil
}

// A patternReader gathers the cells of a pattern in C and D, line by line.
type patternReader struct {
	source        string
	width, height int
	cells         int
	words         []uint64
	split         input.Place // the first gap between rows on one line, if any
}

func isSeparator(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) }

func (p *patternReader) readLine(line string, number int) error {
	line = strings.TrimRightFunc(withoutComment(line), isSeparator)
	// Places are kept as offsets in bytes until an error needs a column.
	at := func(offset int) input.Place {
		return input.Place{Source: p.source, Line: number, Column: utf8.RuneCountInString(line[:offset]) + 1}
	}
	start, gap, commas, before := -1, -1, 0, p.cells
	groups, inGroup := 0, false
	for i, r := range line {
		switch {
		case r == 'C' || r == 'c' || r == 'D' || r == 'd':
			if start < 0 {
				start = i
			}
			if !inGroup {
				groups++
			}
			inGroup, commas = true, 0
			p.add(r == 'C' || r == 'c')
		case !isSeparator(r):
			return at(i).Errorf("%s is not a cell; write C for a cooperator or D for a defector", input.Quote(string(r)))
		default:
			if !unicode.IsSpace(r) {
				commas++
				if commas > 1 || start < 0 {
					return at(i).Errorf("a cell is missing before this %q; write C or D there", string(r))
				}
			}
			if inGroup && gap < 0 {
				gap = i
			}
			inGroup = false
		}
	}
	cells := p.cells - before
	if cells == 0 {
		return nil
	}
	oneRow := groups == 1 || groups == cells
	if !oneRow && p.split.Line == 0 {
		p.split = at(gap)
	}
	if p.split.Line != 0 && p.height > 0 {
		return p.split.Errorf("this gap could separate rows or cells; write one row a line, with no gaps")
	}
	if oneRow {
		return p.endRow(cells, start, at)
	}
	for row := range strings.FieldsFuncSeq(line, isSeparator) {
		start += strings.Index(line[start:], row)
		if err := p.endRow(len(row), start, at); err != nil {
			return err
		}
		start += len(row)
	}
	return nil
}

func (p *patternReader) add(cooperates bool) {
	if p.cells%64 == 0 {
		p.words = append(p.words, 0)
	}
	if cooperates {
		p.words[p.cells/64] |= 1 << (p.cells % 64)
	}
	p.cells++
}

func (p *patternReader) endRow(cells, start int, at func(int) input.Place) error {
	p.height++
	if p.height == 1 {
		p.width = cells
	}
	if cells != p.width {
		return at(start).Errorf("row %d has a length of %d but row 1 has %d; give every row the same number of cells",
			p.height, cells, p.width)
	}
	return nil
}

// CheckTextSize refuses a size whose text [ReadPattern] could not read back.
// Call it before a long run that is to end in [Lattice.WriteText]. A lattice
// with a strategy above 9 takes up to four times the room.
func CheckTextSize(width, height int) error { return checkTextSize(width, height, 1, 0) }

func checkTextSize(width, height, cellBytes, headBytes int) error {
	if (int64(width)*int64(cellBytes)+1)*int64(height)+int64(headBytes) > maxTextBytes {
		return input.Errorf("as text, a lattice of %d x %d is past the limit of %d MiB; save a picture, or use a smaller lattice",
			width, height, maxTextBytes>>20)
	}
	return nil
}

// WriteText writes one row a line, in C and D. If a strategy is above 1 it
// writes digits, and if one is above 9, numbers with commas. It writes nothing
// that is too long for [ReadPattern]; see [CheckTextSize].
func (l *Lattice) WriteText(w io.Writer) error {
	width, height := l.Size()
	cells, head := l.cellTexts(), ""
	if l.background == Defect {
		head = "# " + defectorsAround + "\n"
	}
	if err := checkTextSize(width, height, len(cells[len(cells)-1]), len(head)); err != nil {
		return err
	}
	out := bufio.NewWriterSize(w, 1<<16)
	out.WriteString(head)
	for y := range height {
		for x := range width {
			cell := cells[l.node(uint32(y*width+x))]
			if x == width-1 && x > 0 { // a lone number keeps its comma, or it would be read as digits
				cell = strings.TrimSuffix(cell, ",")
			}
			out.WriteString(cell)
		}
		if err := out.WriteByte('\n'); err != nil {
			return err
		}
	}
	return out.Flush()
}

// cellTexts returns the text of each strategy up to the highest.
func (l *Lattice) cellTexts() []string {
	if l.byteCells() == nil {
		return []string{"C", "D"}
	}
	texts := make([]string, len(l.Counts()))
	for s := range texts {
		texts[s] = strconv.Itoa(s)
		if len(texts) > 10 {
			texts[s] += ","
		}
	}
	return texts
}
