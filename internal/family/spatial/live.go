package spatial

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"slices"
	"time"

	"github.com/agon/agon/internal/experiment"
	repeatedfamily "github.com/agon/agon/internal/family/repeated"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/spatial"
)

// Limits on a run that someone watches, which keep each answer quick.
const (
	MaxLiveSide       = 1024
	maxLiveSteps      = 1_000_000
	maxLiveStrategies = 8
	maxLiveMovieSteps = 5000
	// maxLiveRows bounds the series, which is thinned by half whenever it is full.
	maxLiveRows = 512
)

// A LiveLattice is a run that goes to whichever step is asked for. At each it
// holds what [Lattice.Run] ends with. One goroutine at a time may use it.
type LiveLattice struct {
	plan *latticePlan
	job  *latticeJob
	// matches spells out all that decides the pairings, but for the seed.
	matches string
	series  LiveSeries
	// cells is room in which to make a frame.
	cells []byte
}

// A LiveSeries counts each strategy's cells at every Stride-th step from 0.
type LiveSeries struct {
	Stride int64     `json:"stride"`
	Counts [][]int64 `json:"counts"`
}

// Live returns the run at step 0. An earlier run, which may be nil, saves playing the same agents' matches again.
func (l *Lattice) Live(ctx context.Context, rt experiment.Runtime, earlier *LiveLattice) (_ *LiveLattice, err error) {
	if !l.onLattice() {
		return nil, setting.Errorf("graph", "a graph has no layout to draw; leave it out")
	}
	v := &LiveLattice{}
	if v.plan, err = l.plan(ctx, rt); err != nil {
		return nil, err
	}
	switch strategies := len(v.plan.names()); {
	case max(v.plan.Width, v.plan.Height) > MaxLiveSide:
		return nil, setting.Errorf("size", "%v is past the lab's limit of %d cells a side; lower it, or use agon spatial run", l.Size, MaxLiveSide)
	case strategies > maxLiveStrategies && l.hasAgents():
		return nil, setting.Errorf("agents", "%d are past the lab's limit of %d; list fewer, or use agon spatial run", strategies, maxLiveStrategies)
	case strategies > maxLiveStrategies:
		return nil, setting.Errorf("game", "its %d actions are past the lab's limit of %d; use agon spatial run", strategies, maxLiveStrategies)
	}
	v.matches = fmt.Sprintf("%q %q %d %v %d", l.Agents, l.Game, v.plan.Rounds, v.plan.Noise, v.plan.Samples)
	if earlier != nil && earlier.matches == v.matches {
		v.plan.setup.pairings[earlier.plan.setup.sampleSeed(earlier.plan.Seed)] = earlier.job.Pairings
	}
	return v, v.restart(ctx)
}

func (v *LiveLattice) restart(ctx context.Context) error {
	j := &latticeJob{latticePlan: v.plan, threads: v.plan.setup.rt.Threads, progress: experiment.Silent{}}
	if err := j.begin(ctx); err != nil {
		return err
	}
	v.job = j
	v.series = LiveSeries{Stride: 1, Counts: [][]int64{j.sim.Counts()}}
	return nil
}

var errOutOfTime = errors.New("the time for these steps is up")

// Seek goes toward a step, from the start if that step is past. Once the time
// is up it stops short, but it always takes a step if any is due.
func (v *LiveLattice) Seek(ctx context.Context, step int64, within time.Duration) error {
	if step < 0 || step > maxLiveSteps {
		return setting.Errorf("steps", "the lab shows steps 0 to %d; choose one of those, or use agon spatial run", maxLiveSteps)
	}
	deadline := time.Now().Add(within)
	if step < v.Step() {
		if err := v.restart(ctx); err != nil {
			return err
		}
	}
	err := v.job.sim.Run(ctx, step-v.Step(), func(c spatial.Census) error {
		if c.Step%v.series.Stride == 0 {
			v.series.add(v.job.sim.Counts())
		}
		if !time.Now().Before(deadline) {
			return errOutOfTime
		}
		return nil
	})
	if err == errOutOfTime {
		return nil
	}
	return err
}

func (s *LiveSeries) add(counts []int64) {
	s.Counts = append(s.Counts, counts)
	if len(s.Counts) <= maxLiveRows {
		return
	}
	kept := (len(s.Counts) + 1) / 2
	for i := range kept {
		s.Counts[i] = s.Counts[2*i]
	}
	s.Counts, s.Stride = s.Counts[:kept], 2*s.Stride
}

// Step returns the step that the run is at.
func (v *LiveLattice) Step() int64 { return v.job.sim.Census().Step }

// A LiveStatus is the step that a run is at, and its counts of cells by strategy.
type LiveStatus struct {
	Step       int64      `json:"step"`
	Counts     []int64    `json:"counts"`
	Series     LiveSeries `json:"series"`
	AbsorbedAt *int64     `json:"absorbed_at,omitempty"`
}

// Status returns the run's status, which is good until the next [LiveLattice.Seek].
func (v *LiveLattice) Status() LiveStatus {
	return LiveStatus{Step: v.Step(), Counts: v.job.sim.Counts(), Series: v.series, AbsorbedAt: v.job.absorbedAt()}
}

// Export writes what --out would for a run that ends at this step.
func (v *LiveLattice) Export(ctx context.Context, extension string, w io.Writer) error {
	i := slices.Index(new(Lattice).Exports(), extension)
	if i < 0 {
		return input.Errorf("%s", input.Unknown("kind of file", extension, new(Lattice).Exports()))
	}
	name, plan := latticeFiles()[i], *v.plan
	plan.Steps = v.Step()
	if name == movieFile && plan.Steps > maxLiveMovieSteps {
		return input.Errorf("the lab animates up to %d steps, and this is step %d; go back, or add --out run.gif to the command", maxLiveMovieSteps, plan.Steps)
	}
	j := &latticeJob{latticePlan: &plan, threads: v.job.threads, keep: []string{name}, direct: map[string]io.Writer{name: w}, progress: experiment.Silent{}}
	if grows(name) {
		_, err := j.play(ctx)
		return err
	}
	j.sim = v.job.sim
	j.openFiles(nil, false)
	return j.atEnd[0]()
}

// maxLivePayoffs bounds the cells whose payoffs are worked out for one frame.
const maxLivePayoffs = 4096

// A LiveLook says how to draw a run's frames: their size, colours and legend.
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
	look := LiveLook{
		Width: v.plan.Width, Height: v.plan.Height, Hexagons: style.Hexagons,
		Strategies: v.plan.names(), Named: style.Legend != nil, Bits: v.bits(), Pairings: v.job.Pairings,
	}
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
	var texts []string
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			texts = append(texts, num.String(v.job.sim.Payoff(x, y)))
		}
	}
	return texts, nil
}

// ParseLiveStart reads a pattern file that fits a live run.
func ParseLiveStart(source string, data []byte) (*spatial.Lattice, error) {
	return spatial.ParsePatternChecked(source, data, func(width, height int) error {
		if max(width, height) > MaxLiveSide {
			return input.Errorf("the pattern is past the lab's limit of %d cells a side; use agon spatial run --init", MaxLiveSide)
		}
		return nil
	})
}
