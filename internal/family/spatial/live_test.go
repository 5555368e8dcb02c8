package spatial

import (
	"bytes"
	"fmt"
	"image"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agon/agon/internal/experiment/experimenttest"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/spatial"
)

var liveModels = []string{
	"--size 17x11 --b 1.5 --ties random",
	"--init tumbler --b 3/2",
	"--size 9 --b 2.5 --p 0.5",
	"--size 12 --game rock-paper-scissors --neighbors hex --edges fixed",
	"--size 13x5 --update async --rule fermi --mutation 0.01 --palette colorblind",
	"--size 10 --agents tit-for-tat,gradual,random,defector,grudger --rounds 10 --samples 5",
}

func liveAt(t *testing.T, line string, steps ...int64) *LiveLattice {
	t.Helper()
	v, err := experimenttest.WithFlags(t, NewLattice(), line).Live(t.Context(), experimenttest.Runtime(1), nil)
	for _, step := range steps {
		for err == nil && v.Step() != step {
			err = v.Seek(t.Context(), step, 0)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestLiveLatticeIsTheRunThatEndsThere(t *testing.T) {
	for _, line := range liveModels {
		v := liveAt(t, line, 9, 2, 4)
		want := testutil.Must(runLattice(t.Context(), t, experimenttest.Runtime(2), line+" --steps 4", ".txt", ".rle", ".png", ".csv"))
		for _, extension := range []string{".csv", ".txt", ".rle", ".png"} {
			var got bytes.Buffer
			if err := v.Export(t.Context(), extension, &got); err != nil || got.String() != want[extension] {
				t.Errorf("%s: the %s differs from the run's (%v)", line, extension, err)
			}
		}
		look, frame := v.Look(), v.AppendFrame([]byte{7})[1:]
		for i := range look.Width * look.Height {
			x, y := i%look.Width, i/look.Width
			color := v.job.sim.Current().At(x, y)
			if !look.Named {
				color += 2 * v.job.sim.Previous().At(x, y)
			}
			if got := frame[i*look.Bits/8] >> (i * look.Bits % 8) & (1<<look.Bits - 1); got != uint8(color) {
				t.Fatalf("%s: cell %d,%d has colour %d, want %d", line, x, y, got, color)
			}
		}
	}
}

func TestLiveLatticeExplainsAsTheCommandDoes(t *testing.T) {
	rt := experimenttest.Runtime(1)
	for _, line := range liveModels[:4] {
		for _, step := range []int64{0, 3} {
			v := liveAt(t, line, step)
			for cell := range 16 {
				x, y := 2+cell%4, 2+cell/4
				command := experimenttest.WithFlags(t, NewExplanation(), fmt.Sprintf("%s --steps %d --cell %d,%d", line, max(step-1, 0), x, y))
				want := testutil.Must(command.Run(t.Context(), rt)).(*explainReport)
				got, err := v.Explain(t.Context(), x, y)
				if err != nil || !slices.Equal(got.Story, want.describeChoice(want.choice)) || (got.Mirror == nil) != (want.choice.Mirror == nil) {
					t.Fatalf("%s, step %d: got %v (%v), want %q", line, step, got, err, want.describeChoice(want.choice))
				}
				if payoffs, _ := v.Payoffs(image.Rect(x, y, x+1, y+1)); step == 0 && payoffs[0] != num.String(want.choice.Block[want.choice.Own].Payoff) {
					t.Fatalf("%s: cell %d,%d earns %s, which its block does not say", line, x, y, payoffs[0])
				}
			}
		}
	}
	got, err := liveAt(t, "--size 8 --rule fermi", 2).Explain(t.Context(), 1, 1)
	if err != nil || !strings.Contains(got.Story[1], "do not settle") || slices.ContainsFunc(got.Block, func(p LivePlace) bool { return p.Copied }) {
		t.Errorf("a rule of chance is explained as %v (%v)", got, err)
	}
}

func TestLiveSeriesIsThinned(t *testing.T) {
	v := liveAt(t, "--size 20")
	if err := v.Seek(t.Context(), 1500, time.Hour); err != nil {
		t.Fatal(err)
	}
	s := v.Status().Series
	if s.Stride != 4 || len(s.Counts) != 376 || !slices.Equal(s.Counts[3], liveAt(t, "--size 20", 12).Status().Counts) {
		t.Errorf("got %d rows, %d steps apart, with %v in the fourth", len(s.Counts), s.Stride, s.Counts[3])
	}
}

func TestLiveStartIsSizedBeforeItIsBuilt(t *testing.T) {
	for text, side := range map[string]int{
		"x = 65536, y = 65536\n!":                       65536,
		"x = 3, y = 2, rule = 012345678//3:T9,4000\nA!": 4000,
		"x=1,y=1\n1000b\n1000b!":                        2000,
		"x=1,y=1\n600$600$o! a = 9999b":                 1201,
		"#C 9999b$\n3$3b2o$4b2o!":                       6,
		strings.Repeat("CDCD\n", 500):                   0,
		"0120\n2210\n":                                  0,
	} {
		if _, err := ParseLiveStart("start", []byte(text)); (err != nil) != (side > MaxLiveSide) {
			t.Errorf("%.40q has a side of %d, and gives %v", text, side, err)
		}
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	ParseLiveStart("start", []byte("x = 65536, y = 65536\n!"))
	runtime.ReadMemStats(&after)
	if taken := after.TotalAlloc - before.TotalAlloc; taken > 256<<20 {
		t.Errorf("a refused pattern took %d bytes", taken)
	}
	largest, _ := spatial.Center(MaxLiveSide, MaxLiveSide)
	var saved bytes.Buffer
	largest.WriteRLE(&saved)
	if _, err := ParseLiveStart("start", saved.Bytes()); err != nil {
		t.Error(err)
	}
}
