package moves

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/agon/agon/fault"
)

func TestMovesComeBackFromFewBytes(t *testing.T) {
	for _, c := range []struct{ seats, choices, used, turns, most int }{
		{2, 2, 2, 100, 70}, {2, 1, 1, 3, 60}, {2, 1000, 1000, 7, 80}, {3, 9, 9, 0, 50},
		{9, 9, 9, 20_001, 80_000}, {9, 9, 1, 170_280, 3000},
	} {
		draw, w := rand.New(rand.NewPCG(1, 2)), NewWriter(c.seats, c.choices)
		for range c.seats * c.turns {
			w.Add(draw.IntN(c.used))
		}
		data := w.Finish()
		f, err := Parse(data)
		if err != nil || f.Seats != c.seats || f.Turns != c.turns || len(data) > c.most {
			t.Fatalf("%v: %d bytes: %v", c, len(data), err)
		}
		draw, r := rand.New(rand.NewPCG(1, 2)), f.Reader()
		for i := range c.seats * c.turns {
			if got, want := r.Next(), draw.IntN(c.used); got != want {
				t.Fatalf("%v: move %d is %d, not %d", c, i, got, want)
			}
		}
	}
}

// Stored files must always read as this does.
func TestVersion1(t *testing.T) {
	const file = `{"version":1,"seats":2,"turns":3,"bits":2,"faults":[{"seat":1,"after":2,"kind":"crashed","turn":3,"detail":"d","log":"a\nb","sent":"s"}]}` + "\n\x24\x09"
	want, w := Fault{1, 2, fault.Error{Kind: fault.Crashed, Turn: 3, Detail: "d", Log: "a\nb", Sent: "s"}}, NewWriter(2, 3)
	for _, move := range []int{0, 1, 2, 0, 1, 2} {
		w.Add(move)
	}
	if got := string(w.Finish(want)); got != file {
		t.Errorf("wrote %q", got)
	}
	if f, err := Parse([]byte(file)); err != nil || f.Fault(0) != nil || *f.Fault(1) != want {
		t.Errorf("read %+v: %v", f, err)
	}
	if f, _ := Parse([]byte(file[:len(file)-2])); f.Reader().Next() != -1 {
		t.Error("a file that was cut short has moves")
	}
	for _, c := range [][3]string{
		{`"version":1`, `"version":2`, "newer agon"}, {`"bits":2`, `"bits":99`, "damaged"}, {`"seat":1`, `"seat":2`, "damaged"},
		{`"after":2`, `"after":4`, "damaged"}, {"}\n", "}", "damaged"}, {file, "", "damaged"},
	} {
		if _, err := Parse([]byte(strings.Replace(file, c[0], c[1], 1))); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %s: got %v", c[1], err)
		}
	}
}
