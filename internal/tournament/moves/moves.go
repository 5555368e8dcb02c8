// Package moves keeps what each seat of a game chose, and its faults, in few
// bytes. With the game's seed and rules that gives all else. A file holds neither,
// so games with the same moves share one. docs/researchers/database.md has the format.
package moves

import (
	"bufio"
	"bytes"
	"compress/flate"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/bits"

	"github.com/agon/agon/fault"
)

// Name is that of the file that a job keeps.
const Name = "moves.bin"

const (
	version = 1
	// chunk is how many bytes of moves repay setting up a compressor.
	chunk = 2048
	// mostBits is enough for the actions of any game.
	mostBits = 16
)

// A Fault is whole, with the entrant's log and what it was sent.
type Fault struct {
	// Seat is the role, or in gather the id less 1.
	Seat int `json:"seat"`
	// After counts the turns that were played before it. Any later moves are a stand-in's.
	After int `json:"after"`
	fault.Error
}

// A File is one game's moves.
type File struct {
	Version int `json:"version"`
	Seats   int `json:"seats"`
	Turns   int `json:"turns"`
	// Bits is the width of a move.
	Bits     int     `json:"bits"`
	Deflated bool    `json:"deflated,omitempty"`
	Faults   []Fault `json:"faults,omitempty"`

	body []byte
}

// Parse reads a file's first line, and leaves its moves for [File.Reader].
func Parse(data []byte) (*File, error) {
	line, body, whole := bytes.Cut(data, []byte("\n"))
	f := &File{body: body}
	err := json.Unmarshal(line, f)
	if f.Version > version {
		return nil, fmt.Errorf("the moves have format %d, and this agon reads up to format %d; use a newer agon", f.Version, version)
	}
	sound := err == nil && whole && f.Version > 0 && f.Seats > 0 && f.Turns >= 0 && f.Bits > 0 && f.Bits <= mostBits
	for i, one := range f.Faults {
		sound = sound && (!one.AtEnd || one.After == f.Turns)
		sound = sound && one.Seat >= 0 && one.Seat < f.Seats && one.After >= 0 && one.After <= f.Turns && (i == 0 || one.Seat > f.Faults[i-1].Seat)
	}
	if !sound {
		return nil, errors.New("the file of moves is damaged")
	}
	return f, nil
}

// Fault returns a seat's, or nil.
func (f *File) Fault(seat int) *Fault {
	for i := range f.Faults {
		if f.Faults[i].Seat == seat {
			return &f.Faults[i]
		}
	}
	return nil
}

// A Reader gives a file's moves by turn and then by seat. It needs little memory however many they are.
type Reader struct {
	from       io.ByteReader
	bits, held int
	pending    uint32
}

// Reader starts at the first move.
func (f *File) Reader() *Reader {
	if f.Deflated {
		return &Reader{from: bufio.NewReader(flate.NewReader(bytes.NewReader(f.body))), bits: f.Bits}
	}
	return &Reader{from: bytes.NewReader(f.body), bits: f.Bits}
}

// Next returns the next move, or -1 if the bytes have run out. The caller counts the turns, since the last byte is padded.
func (r *Reader) Next() int {
	for ; r.held < r.bits; r.held += 8 {
		b, err := r.from.ReadByte()
		if err != nil {
			return -1
		}
		r.pending |= uint32(b) << r.held
	}
	move := r.pending & (1<<r.bits - 1)
	r.pending, r.held = r.pending>>r.bits, r.held-r.bits
	return int(move)
}

// A Writer compresses as it goes, so a game of any length can be kept.
type Writer struct {
	file        File
	moves, held int
	pending     uint32
	packed      []byte
	deflater    *flate.Writer
	deflated    bytes.Buffer
}

// NewWriter is for seats that each have at most so many moves to choose from.
func NewWriter(seats, choices int) *Writer {
	return &Writer{file: File{Version: version, Seats: seats, Bits: max(1, bits.Len(uint(choices-1)))}}
}

// Add takes the next seat's move.
func (w *Writer) Add(move int) {
	w.pending |= uint32(move) << w.held
	for w.moves, w.held = w.moves+1, w.held+w.file.Bits; w.held >= 8; w.held -= 8 {
		w.packed, w.pending = append(w.packed, byte(w.pending)), w.pending>>8
	}
	if len(w.packed) >= chunk {
		w.deflate()
	}
}

// deflate has no errors to report, since the level is valid and it writes to memory.
func (w *Writer) deflate() {
	if w.deflater == nil {
		w.deflater, _ = flate.NewWriter(&w.deflated, flate.BestSpeed)
	}
	w.deflater.Write(w.packed)
	w.packed = w.packed[:0]
}

// Turns counts those that are complete.
func (w *Writer) Turns() int { return w.moves / w.file.Seats }

// Finish returns the file. The faults are in order of seat.
func (w *Writer) Finish(faults ...Fault) []byte {
	if w.held > 0 {
		w.packed = append(w.packed, byte(w.pending))
	}
	body := w.packed
	if w.file.Deflated = w.deflater != nil; w.file.Deflated {
		w.deflate()
		w.deflater.Close()
		body = w.deflated.Bytes()
	}
	w.file.Turns, w.file.Faults = w.Turns(), faults
	line, _ := json.Marshal(w.file) // of numbers and text
	return append(append(line, '\n'), body...)
}
