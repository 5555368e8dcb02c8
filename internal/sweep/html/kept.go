package html

import (
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"image"
	"image/png"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/agon/agon/internal/chart"
	"github.com/agon/agon/internal/chart/picture"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/sweep"
)

// Limits on the kept files that a page shows.
const (
	mostKept    = 6
	largestFile = 300 << 10
	pictureSide = 600
	mostSamples = 2000
)

// kept is a few of the files that jobs kept.
type kept struct {
	total    int64
	pictures []snapshot
	key      []picture.Swatch
	series   []chart.Captioned
}

type snapshot struct {
	caption, format string
	data            []byte
}

// chooseKept returns for each extension some files from all over the sweep, or the first repeats of a lone point.
func chooseKept(ctx context.Context, r *sweep.Results, s *survey) (map[string][]sweep.KeptFile, error) {
	chosen, targets := map[string][]sweep.KeptFile{}, chart.Spread(s.places, mostKept)
	return chosen, r.Kept(ctx, func(k sweep.KeptFile) error {
		extension := path.Ext(k.Name)
		files := chosen[extension]
		if _, wanted := s.place(k.Point); !wanted || len(files) == mostKept {
			return nil
		}
		if s.places == 1 || len(files) < len(targets) && s.ordinal(k.Point) >= targets[len(files)] && (files == nil || files[len(files)-1].Point != k.Point) {
			chosen[extension] = append(files, k)
		}
		return nil
	})
}

// ordinal counts the wanted points that come before a wanted one in the database.
func (s *survey) ordinal(point int64) (n int) {
	stride := 1
	for _, a := range slices.Backward(s.axes) {
		before := int(point % int64(len(a.rank)))
		if len(a.Names) < len(a.rank) {
			before = len(slices.DeleteFunc(slices.Clone(a.rank[:before]), func(rank int) bool { return rank < 0 }))
		}
		n, stride, point = n+before*stride, stride*len(a.Names), point/int64(len(a.rank))
	}
	return n
}

func (k *kept) read(ctx context.Context, r *sweep.Results, s *survey) (err error) {
	if k.total, err = r.CountKept(ctx); err != nil || k.total == 0 {
		return err
	}
	chosen, err := chooseKept(ctx, r, s)
	if err != nil {
		return err
	}
	if chosen[".png"] != nil {
		delete(chosen, ".gif")
	}
	var grids []chart.Grid
	for _, file := range slices.Concat(chosen[".png"], chosen[".gif"], chosen[".csv"]) {
		data, err := r.Blob(ctx, file.Hash)
		if err != nil {
			return err
		}
		cells := report.Flatten([]byte(file.Sweep))
		if s.places == 1 || file.Repeat > 0 {
			cells = append(cells, report.Cell{Name: "repeat", Text: report.Int(file.Repeat)})
		}
		caption := phrase(s.legend, cells)
		if k.key == nil {
			k.key = picture.Key(data)
		}
		switch format := path.Ext(file.Name)[1:]; {
		case format == "csv":
			if g, ok := readSeries(data); ok && (grids == nil || slices.Equal(g.Y.Names, grids[0].Y.Names)) {
				g.Title = caption
				grids = append(grids, g)
			}
		case len(data) <= largestFile:
			k.pictures = append(k.pictures, snapshot{caption, format, data})
		case format == "png":
			if data = shrink(data); data != nil {
				k.pictures = append(k.pictures, snapshot{caption, format, data})
			}
		}
	}
	if grids != nil {
		title := "Cooperation"
		if len(grids[0].Y.Names) > 1 {
			title = "Share of the cells"
		}
		k.series = []chart.Captioned{{
			Kind: series, Title: title + " over time", Chart: chart.Curves{Measure: title, Grids: grids},
			Caption: "Each panel is one run. Where steps are too many to tell apart, a band covers their values.",
		}}
	}
	return nil
}

// shrink samples a large picture down, or returns nil if it cannot be read.
func shrink(data []byte) []byte {
	large, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil
	}
	size := large.Bounds().Size()
	step := 1 + (max(size.X, size.Y)-1)/pictureSide
	small := image.NewNRGBA(image.Rect(0, 0, max(1, size.X/step), max(1, size.Y/step)))
	for y := range small.Rect.Dy() {
		for x := range small.Rect.Dx() {
			small.Set(x, y, large.At(x*step, y*step))
		}
	}
	var out bytes.Buffer
	png.Encode(&out, small)
	return out.Bytes()
}

// readSeries takes a lattice's shares if it has more than two strategies, and else its cooperation.
// A long series is averaged in stretches, each with its least and greatest value.
func readSeries(data []byte) (g chart.Grid, ok bool) {
	reader := csv.NewReader(bytes.NewReader(data))
	heading, _ := reader.Read()
	var columns []int
	for i, name := range heading {
		if strategy, isShare := strings.CutPrefix(name, "share_"); isShare && len(columns) < mostSubjects {
			columns, g.Y.Names = append(columns, i), append(g.Y.Names, strategy)
		}
	}
	if len(columns) <= 2 {
		columns, g.Y.Names = []int{slices.Index(heading, "cooperation")}, []string{""}
	}
	if columns[0] < 0 {
		return g, false
	}
	var samples [][]chart.Estimate
	stretch := 1 + bytes.Count(data, []byte("\n"))/mostSamples
	reader.ReuseRecord = true
	for line := 0; ; line++ {
		row, err := reader.Read()
		if err != nil {
			break
		}
		if line%stretch == 0 {
			step, _ := strconv.ParseFloat(row[0], 64)
			g.X.Names, g.X.Values = append(g.X.Names, strings.Clone(row[0])), append(g.X.Values, step)
			samples = append(samples, slices.Repeat([]chart.Estimate{{Low: math.Inf(1), High: math.Inf(-1)}}, len(columns)))
		}
		for i, column := range columns {
			x, _ := strconv.ParseFloat(row[column], 64)
			e := &samples[len(samples)-1][i]
			e.Mean, e.Low, e.High = e.Mean+(x-e.Mean)/float64(line%stretch+1), min(e.Low, x), max(e.High, x)
		}
	}
	g.X.Label, g.At = "step", func(x, y int) chart.Estimate { return samples[x][y] }
	return g, len(samples) > 0
}

func (k *kept) note() string {
	if k.total == 0 {
		return ""
	}
	return fmt.Sprintf("The database holds %s. agon results writes them out with --extract DIR.", report.Count(k.total, "kept file"))
}
