package html

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/csv"
	"fmt"
	"html/template"
	"image"
	"image/png"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/image/draw"

	"github.com/agon/agon/internal/chart"
	"github.com/agon/agon/internal/chart/picture"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/sweep"
)

// Limits on the kept files that a page shows.
const (
	maxKeptFiles  = 6
	maxImageBytes = 300 << 10
	pictureSide   = 600
	maxSamples    = 2000
)

// keptFiles holds the few files that a page shows, of those that the jobs kept.
type keptFiles struct {
	// note counts them all, and is "" if there are none.
	note     string
	pictures []keptImage
	key      []picture.Swatch
	series   []chart.Captioned
}

// A keptImage is a picture of a lattice, as a data URL.
type keptImage struct {
	Caption string
	URL     template.URL
}

// chooseKept returns for each extension some files from all over the sweep, or the first repeats of a lone point.
func chooseKept(ctx context.Context, r *sweep.Results, c *collector) (map[string][]sweep.KeptFile, error) {
	chosen, targets := map[string][]sweep.KeptFile{}, chart.Spread(c.points, maxKeptFiles)
	return chosen, r.Kept(ctx, func(k sweep.KeptFile) error {
		extension := path.Ext(k.Name)
		files := chosen[extension]
		if _, wanted := c.position(k.Point); !wanted || len(files) == maxKeptFiles {
			return nil
		}
		newPoint := files == nil || files[len(files)-1].Point != k.Point
		if c.points == 1 || newPoint && len(files) < len(targets) && c.ordinal(k.Point) >= targets[len(files)] {
			chosen[extension] = append(files, k)
		}
		return nil
	})
}

// ordinal counts the wanted points that come before a wanted one in the database.
func (c *collector) ordinal(point int64) (n int) {
	stride := 1
	for _, a := range slices.Backward(c.axes) {
		before := int(point % int64(len(a.rank)))
		if len(a.Names) < len(a.rank) {
			before = len(slices.DeleteFunc(slices.Clone(a.rank[:before]), func(rank int) bool { return rank < 0 }))
		}
		n += before * stride
		stride *= len(a.Names)
		point /= int64(len(a.rank))
	}
	return n
}

func (k *keptFiles) read(ctx context.Context, r *sweep.Results, c *collector) error {
	total, err := r.CountKept(ctx)
	if err != nil || total == 0 {
		return err
	}
	k.note = fmt.Sprintf("The database holds %s. agon results writes them out with --extract DIR.", report.Count(total, "kept file"))
	chosen, err := chooseKept(ctx, r, c)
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
		if c.points == 1 || file.Repeat > 0 {
			cells = append(cells, report.Cell{Name: "repeat", Text: report.Int(file.Repeat)})
		}
		caption := describeCells(c.legend, cells)
		if k.key == nil {
			k.key = picture.Key(data)
		}
		switch format := path.Ext(file.Name)[1:]; {
		case format == "csv":
			if g, ok := readSeries(data); ok && (grids == nil || slices.Equal(g.Y.Names, grids[0].Y.Names)) {
				g.Title = caption
				grids = append(grids, g)
			}
		case len(data) <= maxImageBytes:
			k.addImage(caption, format, data)
		case format == "png":
			if small, ok := shrink(data); ok {
				k.addImage(caption, format, small)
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

func (k *keptFiles) addImage(caption, format string, data []byte) {
	url := "data:image/" + format + ";base64," + base64.StdEncoding.EncodeToString(data)
	k.pictures = append(k.pictures, keptImage{caption, template.URL(url)})
}

// shrink samples a large PNG down. It reports false if the file cannot be read.
func shrink(data []byte) ([]byte, bool) {
	large, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, false
	}
	size := large.Bounds().Size()
	step := 1 + (max(size.X, size.Y)-1)/pictureSide
	small := image.NewRGBA(image.Rect(0, 0, max(1, size.X/step), max(1, size.Y/step)))
	draw.NearestNeighbor.Scale(small, small.Rect, large, large.Bounds(), draw.Src, nil)
	var out bytes.Buffer
	err = png.Encode(&out, small)
	return out.Bytes(), err == nil
}

// readSeries takes a lattice's shares if it has more than two strategies, and else its cooperation.
// A long series is averaged in blocks of steps, each with its least and greatest value.
func readSeries(data []byte) (g chart.Grid, ok bool) {
	reader := csv.NewReader(bytes.NewReader(data))
	heading, _ := reader.Read()
	var columns []int
	for i, name := range heading {
		if strategy, isShare := strings.CutPrefix(name, "share_"); isShare && len(columns) < maxSubjects {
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
	block := 1 + bytes.Count(data, []byte("\n"))/maxSamples
	reader.ReuseRecord = true
	for line := 0; ; line++ {
		row, err := reader.Read()
		if err != nil {
			break
		}
		if line%block == 0 {
			step, _ := strconv.ParseFloat(row[0], 64)
			g.X.Names, g.X.Values = append(g.X.Names, strings.Clone(row[0])), append(g.X.Values, step)
			samples = append(samples, slices.Repeat([]chart.Estimate{{Low: math.Inf(1), High: math.Inf(-1)}}, len(columns)))
		}
		for i, column := range columns {
			x, _ := strconv.ParseFloat(row[column], 64)
			e := &samples[len(samples)-1][i]
			e.Mean += (x - e.Mean) / float64(line%block+1)
			e.Low, e.High = min(e.Low, x), max(e.High, x)
		}
	}
	g.X.Label = "step"
	g.At = func(x, y int) chart.Estimate { return samples[x][y] }
	return g, len(samples) > 0
}
