package replay

import (
	"bufio"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/agon/agon/fault"
)

const (
	// Extension ends the name of a replay file.
	Extension = ".replay"
	signature = "agon gather replay "
	version   = 1
	maxBytes  = 256 << 20
)

// MostTurns returns how many turns of n players fit a file, even with CRLF.
func MostTurns(n int) int { return (maxBytes - 1<<20) / (n + len(" 00\r\n")) }

// A header is a game without its moves, under the keys of the JSON of gather play.
type header struct {
	N        int          `json:"n"`
	L        int          `json:"l"`
	W        int          `json:"w"`
	MaxTurns int          `json:"max_turns"`
	Seed     string       `json:"seed"`
	Players  []string     `json:"players"`
	Start    [][]int      `json:"start"`
	Turns    *int         `json:"turns"`
	Finished *bool        `json:"finished"`
	Fault    *fault.Error `json:"fault,omitempty"`
	Culprit  int          `json:"culprit,omitempty"`
}

// A checksum is the CRC-32 of the header and the moves so far.
type checksum uint32

func (c *checksum) add(text []byte) { *c = checksum(crc32.Update(uint32(*c), crc32.IEEETable, text)) }

// appendShort appends the two digits that follow a turn's moves.
func (c checksum) appendShort(b []byte) []byte { return hex.AppendEncode(b, []byte{byte(c)}) }

func (c checksum) String() string { return fmt.Sprintf("%08x", uint32(c)) }

// Write writes the replay file.
func (r *Replay) Write(w io.Writer) error {
	h := header{
		N: r.Board.N, L: r.Board.L, W: r.Board.W, MaxTurns: r.MaxTurns, Seed: r.Seed.String(), Players: r.Players,
		Turns: &r.Result.Turns, Finished: &r.Result.Finished, Culprit: r.Result.Culprit,
	}
	for _, p := range r.Starts {
		h.Start = append(h.Start, []int{p.X, p.Y})
	}
	// A log may quote the player's code, and a replay is for passing round.
	h.Fault = r.Result.Fault.Brief()
	line, err := json.Marshal(h)
	if err != nil {
		return err
	}
	line = escapeNonASCII(line)
	var sum checksum
	sum.add(line)
	b := bufio.NewWriter(w)
	fmt.Fprintf(b, "%s%d\n%s %v\n", signature, version, line, sum)
	for moves := range slices.Chunk(r.moves, r.Board.N) {
		line = line[:0]
		for _, m := range moves {
			line = append(line, '0'+m)
		}
		sum.add(line)
		line = append(sum.appendShort(append(line, ' ')), '\n')
		b.Write(line) // Flush returns any error
	}
	fmt.Fprintf(b, "end %v\n", sum)
	return b.Flush()
}

// escapeNonASCII rewrites JSON as ASCII, so that no editor's encoding changes a checksum.
func escapeNonASCII(text []byte) (escaped []byte) {
	for _, unit := range utf16.Encode([]rune(string(text))) {
		if unit < utf8.RuneSelf {
			escaped = append(escaped, byte(unit))
		} else {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	return escaped
}
