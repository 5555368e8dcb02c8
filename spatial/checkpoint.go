package spatial

import (
	"bufio"
	"bytes"
	"compress/flate"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/spatial/internal/bitmap"
)

// A checkpoint is the magic line, the version, a header, the note, the two deflated
// lattices, and a SHA-256 of all that. Numbers are little-endian.
const (
	checkpointMagic   = "agon spatial checkpoint\n"
	checkpointVersion = 1
)

// A checkpointHeader is the part of a checkpoint that has a fixed size.
type checkpointHeader struct {
	Model, Seed    [sha256.Size]byte
	Width, Height  uint32
	Step, Absorbed int64
	Note           uint32 // its length
}

// Checkpoint returns the simulation's state in a form that [Resume] reads. It may
// be called between runs, after one that was cancelled, or while a step is observed.
// The note is the caller's own, such as its sums so far, and comes back unchanged.
func (s *Simulation) Checkpoint(note []byte) []byte {
	// Nothing here can fail: it all goes to memory.
	out := bytes.NewBuffer(binary.LittleEndian.AppendUint32([]byte(checkpointMagic), checkpointVersion))
	binary.Write(out, binary.LittleEndian, checkpointHeader{
		s.model.fingerprint(), sha256.Sum256([]byte(s.seed.String())),
		uint32(s.width), uint32(s.height), s.census.Step, s.absorbed, uint32(len(note)),
	})
	out.Write(note)
	packer, _ := flate.NewWriter(out, flate.BestSpeed)
	current, previous := s.Current().Lattice().pack(s.model), s.Previous().Lattice().pack(s.model)
	for i, b := range current {
		previous[i] ^= b
	}
	packer.Write(current)
	packer.Write(previous)
	packer.Close()
	sum := sha256.Sum256(out.Bytes())
	return append(out.Bytes(), sum[:]...)
}

// Resume returns the simulation that a checkpoint holds, and its note. The model
// and the seed must be those that it had; the kernel and threads may differ. Errors name source.
func Resume(ctx context.Context, source string, checkpoint []byte, model Model, options Options) (_ *Simulation, note []byte, _ error) {
	if err := model.CheckWith(options, nil); err != nil {
		return nil, nil, err
	}
	place := input.Place{Source: source}
	damaged := place.Errorf("the checkpoint is damaged or cut short; use another copy, or start the run again")
	body, ok := bytes.CutPrefix(checkpoint, []byte(checkpointMagic))
	if !ok {
		return nil, nil, place.Errorf("this is not a checkpoint of a spatial run")
	}
	end := len(checkpoint) - sha256.Size
	if len(body) < 4+sha256.Size || sha256.Sum256(checkpoint[:end]) != [sha256.Size]byte(checkpoint[end:]) {
		return nil, nil, damaged
	}
	if version := binary.LittleEndian.Uint32(body); version != checkpointVersion {
		return nil, nil, place.Errorf("the checkpoint has version %d, and this agon reads version %d; use a newer agon", version, checkpointVersion)
	}
	in := bytes.NewBuffer(body[4 : len(body)-sha256.Size])
	var h checkpointHeader
	switch err := binary.Read(in, binary.LittleEndian, &h); {
	case err != nil || int64(h.Note) > int64(in.Len()) || h.Step < 0 || h.Absorbed < -1 || h.Absorbed > h.Step:
		return nil, nil, damaged
	case h.Model != model.fingerprint():
		return nil, nil, place.Errorf("the checkpoint is of a different model; resume it with the game, neighbours and rule that it was made with")
	case h.Seed != sha256.Sum256([]byte(options.Seed.String())):
		return nil, nil, place.Errorf("the checkpoint is of a run with a different seed; resume it with the seed that it was made with")
	case model.CheckSize(int(h.Width), int(h.Height)) != nil:
		return nil, nil, damaged
	}
	note = bytes.Clone(in.Next(int(h.Note)))
	current, previous := unpackLattices(in, int(h.Width), int(h.Height), model)
	if current == nil || model.checkStart(current) != nil || model.checkStart(previous) != nil {
		return nil, nil, damaged
	}
	s, err := NewSimulation(ctx, current, model, options)
	if err != nil {
		return nil, nil, err
	}
	s.census.Step, s.absorbed, s.resumed = h.Step, h.Absorbed, previous
	return s, note, nil
}

// pack returns the cells in reading order: a bit each, set for a cooperator, if
// the game has two strategies, and else a byte each.
func (l *Lattice) pack(m Model) []byte {
	if m.Strategies() > 2 {
		return l.AppendCells(nil)
	}
	packed, _ := binary.Append(nil, binary.LittleEndian, l.cells.Words)
	return packed[:(l.cells.Width*l.cells.Height+7)/8]
}

// unpackLattices returns nil unless in holds exactly two lattices of that size.
func unpackLattices(in io.Reader, width, height int, m Model) (current, previous *Lattice) {
	size := width * height
	if m.Strategies() == 2 {
		size = (size + 7) / 8
	}
	both, err := io.ReadAll(io.LimitReader(flate.NewReader(in), 2*int64(size)+1))
	if err != nil || len(both) != 2*size {
		return nil, nil
	}
	for i, b := range both[:size] {
		both[size+i] ^= b
	}
	unpack := func(packed []byte) *Lattice {
		if m.Strategies() > 2 {
			return latticeOf(width, height, packed)
		}
		cells := bitmap.New(width, height)
		cells.Fill(func() uint64 {
			var word [8]byte
			packed = packed[copy(word[:], packed):]
			return binary.LittleEndian.Uint64(word[:])
		})
		return &Lattice{cells: cells}
	}
	return unpack(both[:size]), unpack(both[size:])
}

// fingerprint stands for everything in the model that can change a result.
func (m Model) fingerprint() [sha256.Size]byte {
	hash := sha256.New()
	out := bufio.NewWriter(hash)
	game, mutation := m.monteCarloGame(), "0"
	if m.mutates() {
		mutation = m.Mutation.RatString()
	}
	_, builtIn := m.rule().(builtInRule)
	fmt.Fprintln(out, m.Edges, m.Ties, m.Neighbors, m.Update, game.Self, game.Average, mutation, builtIn, m.rule())
	if game.Matrix == nil {
		fmt.Fprintln(out, "public goods", game.Synergy.RatString())
	}
	for _, payoff := range game.Matrix {
		fmt.Fprintln(out, payoff.RatString())
	}
	if m.Graph != nil {
		fmt.Fprintln(out, "graph", m.Graph.Nodes())
		for _, list := range [][]uint32{m.Graph.net.First, m.Graph.net.To} {
			for _, n := range list {
				out.Write(binary.LittleEndian.AppendUint32(out.AvailableBuffer(), n))
			}
		}
	}
	out.Flush()
	return [sha256.Size]byte(hash.Sum(nil))
}
