package spatial

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/experiment/experimenttest"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/testutil"
)

type latticeIntervals struct {
	Mean float64 `json:"mean_cooperation"`
	CI95 [2]float64
}

func latticeIntervalsOf(t *testing.T, rt experiment.Runtime, line string) (r latticeIntervals) {
	var text strings.Builder
	report.Write(t.Context(), &text, testutil.Must(experimenttest.WithFlags(t, NewLattice(), line).Run(t.Context(), rt)), report.JSON)
	if err := json.Unmarshal([]byte(text.String()), &r); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestIntervalsAllowForARareExtinction(t *testing.T) {
	// Cooperators die out in about a third of these runs, and else fill most of the lattice.
	const model = "--size 12 --b 1.3 --p 0.4 --self false --steps 40 --burn-in 30"
	rt := experimenttest.Runtime(1)
	truth := latticeIntervalsOf(t, rt, model+" --repeats 1000").Mean
	for _, repeats := range []int{3, 6} {
		var intervals [][2]float64
		for seed := range 50 {
			intervals = append(intervals, latticeIntervalsOf(t, rt, fmt.Sprintf("%s --repeats %d --seed %d", model, repeats, seed+2)).CI95)
		}
		experimenttest.WantCoverage(t, fmt.Sprint(repeats, " repeats"), truth, intervals)
	}
}

func TestALatticesIntervalIsAsWideAsItsChanceRequires(t *testing.T) {
	rt := experimenttest.Runtime(1)
	for line, want := range map[string][2]float64{
		"--size 9 --init center":                       {0, 0},
		"--size 9 --p 0 --rule fermi":                  {0, 0},
		"--graph ring:nodes=20 --init center":          {0, 0},
		"--size 9 --p 0.9 --b 3":                       {0.2, 0.3},
		"--size 9 --init center --b 9 --ties random":   {0.2, 0.3},
		"--graph regular:nodes=20 --init center --b 9": {0.2, 0.3},
		"--size 100 --b 1.85 --p 0.6":                  {0.2, 0.6},
		"--size 30 --b 1.85":                           {0.001, 0.1},
		"--size 100 --b 1.85":                          {0.001, 0.05},
	} {
		ci := latticeIntervalsOf(t, rt, line+" --steps 60 --burn-in 50 --repeats 10").CI95
		if width := math.Abs(ci[1] - ci[0]); width < want[0] || width > want[1] {
			t.Errorf("%s gives %v, want a width in %v", line, ci, want)
		}
	}
}
