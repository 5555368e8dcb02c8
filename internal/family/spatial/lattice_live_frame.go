package spatial

import (
	"encoding/binary"
	"fmt"
	"image"
	"slices"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"

	repeatedfamily "github.com/agon/agon/internal/family/repeated"
)

// maxLivePayoffs bounds the cells whose payoffs are worked out for one frame.
const maxLivePayoffs = 4096

// A LiveLook says how to draw a run's frames.
type LiveLook struct {
	Width    int  `json:"width"`
	Height   int  `json:"height"`
	Hexagons bool `json:"hexagons"`
	// Strategies are their names. If Named, each has a colour. Else there are
	// two, and a cell's colour is twice its strategy before the step plus that after.
	Strategies []string `json:"strategies"`
	Named      bool     `json:"named"`
	Colors     []string `json:"colors"`
	// Bits is the size of a cell in a frame: 2 or 4.
	Bits int `json:"bits"`
	// Pairings are nil unless cells hold agents.
	Pairings []repeatedfamily.Pairing `json:"pairings,omitempty"`
}

// Look describes the frames, in the colours of the run's pictures.
func (v *LiveLattice) Look() LiveLook {
	style := v.plan.style()
	look := LiveLook{v.plan.Width, v.plan.Height, style.Hexagons, v.plan.names(), style.Legend != nil, nil, v.bits(), v.job.Pairings}
	for _, c := range style.Colors() {
		r, g, b, _ := c.RGBA()
		look.Colors = append(look.Colors, fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8))
	}
	return look
}

func (v *LiveLattice) bits() int {
	if len(v.plan.names()) > 4 {
		return 4
	}
	return 2
}

// AppendFrame appends each cell's colour, in reading order, from the low bits of each byte up.
func (v *LiveLattice) AppendFrame(frame []byte) []byte {
	cells, bits := int(v.plan.cells()), v.bits()
	var padding [8]byte
	v.cells = append(v.job.sim.Current().Lattice().AppendCells(v.cells[:0]), padding[:]...)
	named, end := v.plan.style().Legend != nil, len(frame)+(cells*bits+7)/8
	if !named {
		v.cells = append(v.job.sim.Previous().Lattice().AppendCells(v.cells), padding[:]...)
	}
	for i := 0; i < cells; i += 8 {
		eight := binary.LittleEndian.Uint64(v.cells[i:])
		if !named {
			eight |= binary.LittleEndian.Uint64(v.cells[cells+len(padding)+i:]) << 1
		}
		// Close the gaps between neighbours, then between pairs, then between fours.
		eight = (eight | eight>>(8-bits)) & 0x00ff00ff00ff00ff
		eight = (eight | eight>>(16-2*bits)) & 0x0000ffff0000ffff
		frame = binary.LittleEndian.AppendUint32(frame, uint32(eight|eight>>(32-4*bits)))[:len(frame)+bits]
	}
	return frame[:end]
}

// Payoffs returns exactly what the cells of a rectangle earn now, in reading order.
func (v *LiveLattice) Payoffs(r image.Rectangle) ([]string, error) {
	if r.Empty() || !r.In(image.Rect(0, 0, v.plan.Width, v.plan.Height)) || r.Dx()*r.Dy() > maxLivePayoffs {
		return nil, input.Errorf("payoffs are shown for a part of the lattice with 1 to %d cells; ask for one", maxLivePayoffs)
	}
	texts := slices.Grow([]string(nil), r.Dx()*r.Dy())
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			texts = append(texts, num.String(v.job.sim.Payoff(x, y)))
		}
	}
	return texts, nil
}
