package experiment

import (
	"fmt"
	"image"
	"slices"

	"github.com/agon/agon/internal/exact"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/spatial"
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
	Pairings []pairing `json:"pairings,omitempty"`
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
	width, height, bits := v.plan.Width, v.plan.Height, v.bits()
	begin := len(frame)
	frame = append(frame, make([]byte, (width*height*bits+7)/8)...)
	// A copy is quicker to read than a view.
	addPlane := func(l *spatial.Lattice, bit int) {
		packed := frame[begin:]
		for y := range height {
			for x := range width {
				packed[bit>>3] |= uint8(l.At(x, y)) << (bit & 7)
				bit += bits
			}
		}
	}
	if addPlane(v.job.sim.Current().Lattice(), 0); v.plan.style().Legend == nil {
		addPlane(v.job.sim.Previous().Lattice(), 1)
	}
	return frame
}

// Payoffs returns exactly what the cells of a rectangle earn now, in reading order.
func (v *LiveLattice) Payoffs(r image.Rectangle) ([]string, error) {
	if r.Empty() || !r.In(image.Rect(0, 0, v.plan.Width, v.plan.Height)) || r.Dx()*r.Dy() > maxLivePayoffs {
		return nil, input.Errorf("payoffs are shown for a part of the lattice with 1 to %d cells; ask for one", maxLivePayoffs)
	}
	texts := slices.Grow([]string(nil), r.Dx()*r.Dy())
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			texts = append(texts, exact.String(v.job.sim.Payoff(x, y)))
		}
	}
	return texts, nil
}
