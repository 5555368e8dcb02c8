package experiment

import (
	"fmt"
	"io"
	"math/big"
	"slices"
	"strconv"

	"github.com/agon/agon/internal/exact"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/picture"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/spatial"
)

// Exports makes Lattice an [Exporter]: of the last lattice as text or a
// picture, and of the whole run as an animation or a time series.
func (*Lattice) Exports() []string { return []string{".txt", ".png", ".gif", ".csv"} }

// A recorder is shown every step, from the start.
type recorder func(*spatial.Simulation, spatial.Census) error

func (l *Lattice) recorders(rt Runtime) ([]recorder, error) {
	var all []recorder
	for _, out := range rt.Exports {
		switch out.Extension {
		case ".txt":
			if err := spatial.CheckTextSize(l.Size.Width, l.Size.Height); err != nil {
				return nil, input.Place{Source: out.Path}.Errorf("%v", err)
			}
			all = append(all, l.atEnd(func(s *spatial.Simulation) error { return s.Current().Lattice().WriteText(out) }))
		case ".png":
			all = append(all, l.atEnd(func(s *spatial.Simulation) error { return picture.WritePNG(out, s.Previous(), s.Current(), l.Palette) }))
		case ".gif":
			gif := picture.NewGIF(out, l.Size.Width, l.Size.Height, int64(l.Steps), l.Palette)
			if gif.Stride() > 1 {
				rt.Monitor.Note(fmt.Sprintf("%s shows one step in %d", out.Path, gif.Stride()))
			}
			all = append(all,
				func(s *spatial.Simulation, c spatial.Census) error { return gif.Add(c.Step, s.Previous(), s.Current()) },
				l.atEnd(func(*spatial.Simulation) error { return gif.Close() }))
		case ".csv":
			all = append(all, l.series(out))
		}
	}
	return all, nil
}

func (l *Lattice) atEnd(f func(*spatial.Simulation) error) recorder {
	return func(s *spatial.Simulation, c spatial.Census) error {
		if c.Step < int64(l.Steps) {
			return nil
		}
		return f(s)
	}
}

func (l *Lattice) series(w io.Writer) recorder {
	line, cells := []byte("step,cooperators,defectors,cooperation\n"), l.Size.cells()
	return func(_ *spatial.Simulation, c spatial.Census) error {
		for _, n := range [...]int64{c.Step, c.Cooperators, cells - c.Cooperators} {
			line = append(strconv.AppendInt(line, n, 10), ',')
		}
		line = append(strconv.AppendFloat(line, float64(c.Cooperators)/float64(cells), 'f', -1, 64), '\n')
		_, err := w.Write(line)
		line = line[:0]
		return err
	}
}

type latticeReport struct {
	*Lattice
	cooperators int64
	mean        *big.Rat
}

func (r *latticeReport) Text() []report.Table {
	start := input.Line(r.Init)
	if r.Init == randomStart {
		start += " with p = " + exact.String(r.P)
	}
	share := func(n int64) string { return report.Fixed(float64(n)/float64(r.Size.cells()), 4) }
	mean := fmt.Sprintf("Mean cooperation over steps %d to %d: %s", min(r.BurnIn+1, r.Steps), r.Steps, report.Fixed(exact.Float(r.mean), 4))
	defectors := r.Size.cells() - r.cooperators
	return []report.Table{
		report.Paragraph(fmt.Sprintf("%d x %d lattice, edges %v, b = %s, ties %v, start %s",
			r.Size.Width, r.Size.Height, r.Model.Edges, exact.String(r.Model.B), r.Model.Ties, start)),
		{
			Columns: slices.Concat(report.Words("after "+report.Count(r.Steps, "step")), report.Numbers("cells", "share")),
			Rows: report.Rows(
				[]string{"cooperators", report.Int(r.cooperators), share(r.cooperators)},
				[]string{"defectors", report.Int(defectors), share(defectors)}),
		},
		report.Paragraph(mean),
	}
}

func (r *latticeReport) JSON() report.Object {
	o := report.Object{}.With("width", r.Size.Width).With("height", r.Size.Height).With("b", report.Number(r.Model.B)).With("init", r.Init)
	if r.P != nil {
		o = o.With("p", report.Number(r.P))
	}
	return o.With("edges", r.Model.Edges).With("ties", r.Model.Ties).
		With("steps", r.Steps).With("burn_in", r.BurnIn).With("seed", r.Seed).
		With("cells", r.Size.cells()).With("cooperators", r.cooperators).With("mean_cooperation", report.Number(r.mean))
}

func (r *latticeReport) CSV() report.Table { return r.JSON().Row() }
