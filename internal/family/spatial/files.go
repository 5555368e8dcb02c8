package spatial

import (
	"bytes"
	"encoding/csv"
	"io"
	"path"
	"slices"
	"strconv"

	"github.com/agon/agon/internal/chart/picture"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/spatial"
)

// The files that a job can keep.
const (
	textFile    = "lattice.txt"
	rleFile     = "lattice.rle"
	pictureFile = "lattice.png"
	movieFile   = "run.gif"
	seriesFile  = "series.csv"
)

// maxHeldRows bounds the series that wait in memory.
const maxHeldRows = 10_000_000

func latticeFiles() []string { return []string{textFile, rleFile, pictureFile, movieFile, seriesFile} }

// grows reports whether a file is written step by step, and not at the end.
func grows(file string) bool { return file == seriesFile || file == movieFile }

// Exports makes Lattice an [experiment.Exporter]: of the last lattice as text or a
// picture, and of the whole run as an animation or a time series.
func (*Lattice) Exports() (extensions []string) {
	for _, name := range latticeFiles() {
		extensions = append(extensions, path.Ext(name))
	}
	return extensions
}

// checkFile refuses a file that this model cannot write.
func (p *latticePlan) checkFile(name string) error {
	switch drawn := name == pictureFile || name == movieFile; {
	case name == textFile && len(p.Strategies) > 10:
		// Each cell is then a number and a comma.
		if spatial.CheckTextSize(p.Width*len(strconv.Itoa(len(p.Strategies)-1)+","), p.Height) != nil {
			return input.Errorf("as text, %d x %d cells of %d strategies could not be read back; save .rle or a picture, or use a smaller lattice", p.Width, p.Height, len(p.Strategies))
		}
	case name == textFile:
		return spatial.CheckTextSize(p.Width, p.Height)
	case drawn && p.Graph != "":
		return input.Errorf("a graph has no layout to draw; write each node's strategy as .txt, or the series as .csv")
	case drawn && len(p.Strategies) > picture.MaxStrategies:
		return input.Errorf("a picture has colours for %d strategies, not %d; use fewer", picture.MaxStrategies, len(p.Strategies))
	}
	return nil
}

// checkHeld refuses to hold the series of this many runs if they are too long.
func (p *latticePlan) checkHeld(keep []string, runs int64) error {
	if rows := runs * (p.Steps/p.Every + 1); slices.Contains(keep, seriesFile) && rows > maxHeldRows {
		return setting.Errorf("every", "a series that is repeated, stored or checkpointed may have %d rows, and this has %d; thin it with --every %d",
			maxHeldRows, rows, runs*p.Steps/(maxHeldRows-runs)+1)
	}
	return nil
}

func (p *latticePlan) style() picture.Style {
	style := picture.Style{Palette: p.palette, Hexagons: p.setup.model.Neighbors == spatial.NeighborsHex}
	if len(p.Strategies) > 2 || p.Rounds > 0 {
		style.Legend = p.Strategies
	}
	return style
}

func (p *latticePlan) movie(w io.Writer) *picture.GIF {
	return picture.NewGIF(w, p.Width, p.Height, p.Steps, p.style())
}

// openFiles readies the writers. If the job resumes, they go on from what it had written.
func (j *latticeJob) openFiles(written map[string][]byte, resumes bool) {
	j.held = map[string]*bytes.Buffer{}
	for _, name := range j.keep {
		w := j.direct[name]
		if w == nil {
			j.held[name] = bytes.NewBuffer(written[name])
			w = j.held[name]
		}
		last := func() *spatial.Lattice { return j.sim.Current().Lattice().WithBackground(j.backgrounds[name]) }
		switch name {
		case textFile:
			j.atEnd = append(j.atEnd, func() error { return last().WriteText(w) })
		case rleFile:
			j.atEnd = append(j.atEnd, func() error { return last().WriteRLE(w) })
		case pictureFile:
			j.atEnd = append(j.atEnd, func() error { return picture.WritePNG(w, j.sim.Previous(), j.sim.Current(), j.style()) })
		case movieFile:
			gif := j.movie(w)
			if resumes {
				gif.Continue()
			}
			j.atStep = append(j.atStep, func(c spatial.Census) error { return gif.Add(c.Step, j.sim.Previous(), j.sim.Current()) })
			j.atEnd = append(j.atEnd, gif.Close)
		case seriesFile:
			j.atStep = append(j.atStep, j.series(w))
		}
	}
}

func (m *latticeMetadata) seriesHeading() []byte {
	columns := []string{"step", "cooperators", "defectors", "cooperation"}
	for _, s := range m.Strategies {
		columns = append(columns, report.Defuse("share_"+s))
	}
	for _, q := range m.measured() {
		columns = append(columns, q.key())
	}
	var line bytes.Buffer
	csv.NewWriter(&line).WriteAll([][]string{columns})
	return line.Bytes()
}

func (j *latticeJob) series(w io.Writer) func(spatial.Census) error {
	var line []byte
	cells := j.cells()
	number := func(x float64) { line = append(strconv.AppendFloat(line, x, 'f', -1, 64), ',') }
	return func(c spatial.Census) error {
		if !j.inSeries(c.Step) {
			return nil
		}
		line = line[:0]
		if c.Step == 0 {
			line = j.seriesHeading()
		}
		for _, n := range [...]int64{c.Step, c.Cooperators, cells - c.Cooperators} {
			line = append(strconv.AppendInt(line, n, 10), ',')
		}
		number(float64(c.Cooperators) / float64(cells))
		if j.Strategies != nil {
			for _, n := range j.sim.Counts() {
				number(float64(n) / float64(cells))
			}
		}
		for _, reading := range j.measure(c.Step) {
			number(reading)
		}
		line[len(line)-1] = '\n'
		_, err := w.Write(line)
		return err
	}
}

// writeRepeat writes one run's series as part of all runs', which have a last column to tell them apart.
func writeRepeat(w io.Writer, series []byte, repeat int64) error {
	heading, rows, _ := bytes.Cut(series, []byte("\n"))
	rows = bytes.ReplaceAll(rows, []byte("\n"), []byte(","+strconv.FormatInt(repeat, 10)+"\n"))
	if repeat == 0 {
		rows = slices.Concat(heading, []byte(",repeat\n"), rows)
	}
	_, err := w.Write(rows)
	return err
}
