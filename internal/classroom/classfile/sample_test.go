package classfile

import "testing"

func TestALargeClassTradesRepeatsForOpponents(t *testing.T) {
	for _, c := range []struct{ students, opponents, repeats, wantOpponents, wantRepeats int }{
		{200, 20, 5, 0, 5},
		{201, 20, 5, 20, 5},
		{202, 200, 20, 200, 20},
		{1000, 200, 20, 200, 4},
		{2000, 200, 20, 200, 2},
		{5000, 200, 20, 200, 2},
		{5000, 200, 1, 200, 1},
		{900, 1000, 20, 1000, 20},
		{900, 0, 20, 0, 20}, // a round that was frozen with no sample
	} {
		opponents, repeats := Rules{Opponents: c.opponents, Repeats: c.repeats}.Sample(c.students)
		if opponents != c.wantOpponents || repeats != c.wantRepeats {
			t.Errorf("%+v: got %d opponents and %d repeats", c, opponents, repeats)
		}
	}
}
