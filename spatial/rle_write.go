package spatial

import (
	"bufio"
	"fmt"
	"io"
	"math/bits"
	"strconv"
)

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
	if l.wide() != nil {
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
	if l.wide() != nil {
		for count < rest && l.wide()[start+count] == strategy {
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
	if w.token = append(w.token, tag...); w.column+len(w.token) > rleLine {
		w.WriteByte('\n')
		w.column = 0
	}
	w.column += len(w.token)
	_, w.err = w.Write(w.token)
}
