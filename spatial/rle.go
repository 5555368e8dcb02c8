package spatial

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math"
	"math/bits"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/spatial/internal/bitmap"
)

// The format is described at https://golly.sourceforge.io/Help/formats.html.
// State n is strategy n, so a dead cell cooperates and a live one defects.

// letters is how many states A to X stand for. Each of p to y before one adds as many again.
const letters = 24

// isRLE takes a file's first line of cells, which Golly allows to have no header before it.
func isRLE(line string) bool {
	return isRLEHeader(line) || strings.Trim(line, "0123456789bo$! \t") == "" && strings.ContainsAny(line, "bo")
}

// isRLEHeader tells the header from a state such as xA.
func isRLEHeader(line string) bool {
	return line != "" && line[0]|0x20 == 'x' && strings.HasPrefix(strings.TrimSpace(line[1:]), "=")
}

// An rleFile is the text of a file, and what the lines before its cells say.
type rleFile struct {
	source, text string
	header       input.Place
	// By axis: the header's size; the rule's bounded grid, or 0; and the first
	// cell's place relative to the middle of that grid.
	size, grid, position [2]int
	positioned           bool
}

// parseRLE reads the cells twice, so that it knows their extent before it takes any memory for them.
func parseRLE(source, text string, check func(width, height int) error) (*Lattice, error) {
	f := &rleFile{source: source, text: text, header: input.Place{Source: source}}
	var extent [2]int
	highest := 0
	err := f.scan(func(x, y, count, state int) {
		extent, highest = [2]int{max(extent[0], x+count), y + 1}, max(highest, state)
	})
	if err != nil {
		return nil, err
	}
	size, offset, err := f.frame(extent)
	if err != nil {
		return nil, err
	}
	width, height := size[0], size[1]
	if err := check(width, height); err != nil {
		return nil, err
	}
	if err := CheckSize(width, height); err != nil {
		return nil, f.header.Errorf("%v", err)
	}
	l := &Lattice{}
	if highest > int(Defect) {
		if width*height > maxByteCells {
			return nil, f.header.Errorf("a lattice of %d x %d is past the limit of %d cells for more than two strategies", width, height, maxByteCells)
		}
		l.strategies = new(make([]uint8, width*height))
	}
	l.cells = bitmap.New(width, height)
	l.cells.Fill(func() uint64 { return math.MaxUint64 })
	return l, f.scan(func(x, y, count, state int) {
		x, y = x+offset[0], y+offset[1]
		for i := 0; i < count && state > 0; i += 64 {
			l.cells.SetRun(x+i, y, min(64, count-i), 0)
		}
		for i := 0; i < count && l.byteCells() != nil; i++ {
			l.byteCells()[y*width+x+i] = uint8(state)
		}
	})
}

// frame returns the lattice's size, and where in it the cells begin. Golly saves
// only the live part of a bounded grid, and does not hold a file to its header.
func (f *rleFile) frame(extent [2]int) (size, offset [2]int, err error) {
	for axis, grid := range f.grid {
		size[axis] = max(f.size[axis], extent[axis])
		if grid == 0 {
			continue
		}
		size[axis] = grid
		if f.positioned {
			offset[axis] = grid/2 + f.position[axis]
		} else if f.size[axis] > 0 && f.size[axis] <= grid {
			offset[axis] = grid/2 - f.size[axis]/2
		}
		if extent[axis] > 0 && (offset[axis] < 0 || offset[axis] > grid-extent[axis]) {
			return size, offset, f.header.Errorf("some cells lie outside the rule's grid, which is %d %s; enlarge it, or remove it from the rule",
				grid, [2]string{"wide", "high"}[axis])
		}
	}
	return size, offset, nil
}

// scan reads the header, and shows visit each run of cells.
func (f *rleFile) scan(visit func(x, y, count, state int)) error {
	c := runReader{visit: visit}
	place, begun := input.Place{Source: f.source}, false
	for line := range strings.Lines(f.text) {
		place.Line++
		var err error
		switch trimmed := strings.TrimSpace(line); {
		case strings.HasPrefix(trimmed, "#CXRLE") && !begun:
			err = f.readPosition(trimmed, place)
		case trimmed == "" || trimmed[0] == '#' || strings.HasPrefix(trimmed, "//"):
		case isRLEHeader(trimmed) && !begun:
			begun, err = true, f.readHeader(trimmed, place)
		default:
			begun, err = true, c.read(line, place)
		}
		if err != nil || c.ended {
			return err
		}
	}
	if c.count > 0 {
		return c.counted.Errorf("the file ends in a count with no cell after it; it may have been cut short")
	}
	return nil
}

func (f *rleFile) readPosition(line string, place input.Place) error {
	_, rest, ok := strings.Cut(line, "Pos")
	if !ok {
		return nil
	}
	m := regexp.MustCompile(`^\s*=\s*(-?\d+)\s*,\s*(-?\d+)`).FindStringSubmatch(rest)
	if m == nil {
		return place.Errorf("cannot read the position; write it as in #CXRLE Pos=-3,-4")
	}
	f.position, f.positioned = [2]int{clamped(m[1]), clamped(m[2])}, true
	return nil
}

func (f *rleFile) readHeader(line string, place input.Place) error {
	f.header = place
	m := regexp.MustCompile(`(?i)^x\s*=\s*(\d+)[\s,]*y\s*=\s*(\d+)\s*($|[,#]|rule)`).FindStringSubmatch(line)
	if m == nil {
		return place.Errorf("cannot read the header %s; write it on a line of its own, as in x = 9, y = 8", input.Quote(line))
	}
	f.size = [2]int{clamped(m[1]), clamped(m[2])}
	// A grid is a plane, torus, Klein bottle, cross-surface or sphere, perhaps with a twist or a shift.
	if m = regexp.MustCompile(`(?i)rule[^:#]*:\s*[PTKCS](\d+)\*?(?:[+-]\d+)?(?:,\s*(\d+))?`).FindStringSubmatch(line); m != nil {
		f.grid = [2]int{clamped(m[1]), clamped(cmp.Or(m[2], m[1]))}
	}
	if max(f.size[0], f.size[1], f.grid[0], f.grid[1]) > MaxSide {
		return place.Errorf("the size in %s is past the limit of %d cells a side", input.Quote(line), MaxSide)
	}
	return nil
}

// clamped reads an integer, and brings one that is far past any limit to just past them.
func clamped(digits string) int {
	n, _ := strconv.Atoi(digits)
	return max(-MaxSide-1, min(n, MaxSide+1))
}

// A runReader reads runs of cells. A count may be parted from its cell by a line break, as
// happens when a file is wrapped by mail or an editor.
type runReader struct {
	visit       func(x, y, count, state int)
	x, y, count int
	counted     input.Place // where count began
	ended       bool
}

func (c *runReader) read(line string, place input.Place) error {
	for i := 0; i < len(line); {
		r, size := utf8.DecodeRuneInString(line[i:])
		place.Column++
		state, count := -1, max(c.count, 1)
		switch {
		case unicode.IsSpace(r):
		case isDigit(line[i]):
			if c.count == 0 {
				c.counted = place
			}
			c.count = 10*c.count + int(r-'0')
			if c.count == 0 {
				return place.Errorf("a count begins with 0; write one of 1 or more")
			} else if c.count > MaxSide {
				return c.counted.Errorf("this count is past the limit of %d cells a side", MaxSide)
			}
		case r == '!':
			c.ended = true
			return nil
		case r == '$':
			c.x, c.y, c.count = 0, c.y+count, 0
		case r == 'b' || r == '.':
			state = 0
		case 'A' <= r && r <= 'X':
			state = int(r-'A') + 1
		case 'p' <= r && r <= 'y' && i+1 < len(line) && 'A' <= line[i+1] && line[i+1] <= 'X':
			state, size = letters*int(r-'p'+1)+int(line[i+1]-'A')+1, 2
		case 'o' <= r && r <= 'y': // some collections mark live cells with x or y
			state = 1
		default:
			return place.Errorf("%s is not a cell of an RLE file; write b for a cooperator, o for a defector and $ to end a row", input.Quote(string(r)))
		}
		switch {
		case state >= MaxStrategies:
			return place.Errorf("%s is state %d; the highest is yO, which is %d", input.Quote(line[i:i+size]), state, MaxStrategies-1)
		case state >= 0 && c.x+count > MaxSide || c.y > MaxSide:
			return place.Errorf("the pattern is past the limit of %d cells a side", MaxSide)
		case state >= 0:
			c.visit(c.x, c.y, count, state)
			c.x, c.count, place.Column = c.x+count, 0, place.Column+size-1
		}
		i += size
	}
	return nil
}

// rleLine is the longest line of cells that the format allows.
const rleLine = 70

// WriteRLE writes Golly's run-length encoding, with a dead cell for a
// cooperator and state n for strategy n. The header's rule only lets Golly open
// the file and keep its size: it is not the game. [ReadPattern] reads it back.
func (l *Lattice) WriteRLE(w io.Writer) error {
	width, height := l.Size()
	out := rleWriter{Writer: bufio.NewWriterSize(w, 1<<16)}
	if l.background == Defect {
		out.WriteString("#C " + defectorsAround + "\n")
	}
	// Under the first rule nothing changes. The second is the plainest with more states.
	rule, states := "B/S012345678", []string{"b", "o"}
	if l.byteCells() != nil {
		states = stateLetters(len(l.Counts()))
		rule = fmt.Sprint("012345678//", len(states))
	}
	fmt.Fprintf(out, "x = %d, y = %d, rule = %s:T%[1]d,%[2]d\n", width, height, rule)
	ended := 0 // rows, since empty ones at the end need no mark
	for y := range height {
		for x := 0; x < width && out.err == nil; {
			state, count := l.runAt(x, y)
			x += count
			if x < width || state != 0 {
				out.run(y-ended, "$")
				out.run(count, states[state])
				ended = y
			}
		}
	}
	out.run(1, "!")
	out.WriteByte('\n')
	return out.Flush()
}

func stateLetters(states int) []string {
	all := []string{"."}
	for s := range states - 1 {
		text := string(rune('A' + s%letters))
		if s >= letters {
			text = string(rune('p'+s/letters-1)) + text
		}
		all = append(all, text)
	}
	return all
}

// runAt returns a cell's strategy, and how many cells of its row have it from there on.
func (l *Lattice) runAt(x, y int) (strategy uint8, count int) {
	start, rest := y*l.cells.Width+x, l.cells.Width-x
	strategy = l.node(uint32(start))
	if l.byteCells() != nil {
		for count < rest && l.byteCells()[start+count] == strategy {
			count++
		}
		return strategy, count
	}
	for same := 64; same == 64 && count < rest; count += same {
		same = bits.TrailingZeros64(l.cells.Run(x+count, y, min(64, rest-count)) ^ (uint64(strategy) - 1))
	}
	return strategy, min(count, rest)
}

// An rleWriter writes runs of cells in lines of a limited length.
type rleWriter struct {
	*bufio.Writer
	token  []byte
	column int
	err    error
}

func (w *rleWriter) run(count int, tag string) {
	if count == 0 {
		return
	}
	w.token = w.token[:0]
	if count > 1 {
		w.token = strconv.AppendInt(w.token, int64(count), 10)
	}
	w.token = append(w.token, tag...)
	if w.column+len(w.token) > rleLine {
		w.WriteByte('\n')
		w.column = 0
	}
	w.column += len(w.token)
	_, w.err = w.Write(w.token)
}
