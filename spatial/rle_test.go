package spatial_test

import (
	"io"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/spatial"
)

func rleForms() map[string]string {
	const glider = "CDC CCD DDD"
	return map[string]string{
		"#N Glider\n#C see http://a.b/c\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\nIts end.": glider,
		"x=3,y=3\r\nbob$2b\r\no$3\r\no":             glider,
		"\ufeff  x = 3 , y = 3\n\n bo $ 2bx $ 3y !": glider,
		"bo$2bo$3o!":                glider,
		"x = 0, y = 0\n.A$2.A$3A$!": glider,
		"#CXRLE Pos=-99,7 Gen=12\nx = 3, y = 3\nbo$2bo$3o!":              glider,
		"x = 3, y = 4\no2$bo!":                                           "DCC CCC CDC CCC",
		"x = 2, y = 1\n!":                                                "CC",
		"x = 1, y = 1, rule = B3/S23:T4,3\no!":                           "CCCC CCDC CCCC",
		"x = 1, y = 1, rule = Life:K3*+1,0\no!":                          "CDC",
		"x = 1, y = 1, rule = B3/S23:S2\no!":                             "CC CD",
		"#CXRLE Pos=-2,0\nx = 2, y = 1, rule = B3/S23:P5,2\n2o!":         "CCCCC DDCCC",
		"x = 3, y = 1, rule = WireWorld\nB.C!":                           "203",
		"x = 6, y = 1, rule = //256\nX2pA\nxAyAyO!":                      "24,25,25,217,241,255",
		"x = 1, y = 1, rule = R2,C0,M1,S5..9,B7..9,NM:T2,1\n#C late\no!": "CD",
	}
}

func TestParseRLE(t *testing.T) {
	for text, want := range rleForms() {
		if l, err := spatial.ParsePattern("p", []byte(text)); err != nil {
			t.Errorf("%q: %v", text, err)
		} else if rows(l) != want {
			t.Errorf("%q: got %s", text, rows(l))
		}
	}
}

func TestBadRLE(t *testing.T) {
	for text, want := range map[string]string{
		"x = 3\no!":                                        "p:1: cannot read the header",
		"x = -3, y = 1\no!":                                "p:1: cannot read the header",
		"x = 3, y = 3 bo$2bo$3o!":                          "on a line of its own",
		"x = 0, y = 0\n!":                                  "p:1: a lattice of 0 x 0 has no cells",
		"x = 3, y = 1\nbo\n2oz!":                           `p:3:3: "z" is not a cell`,
		"x = 3, y = 1\npA0o!":                              "p:2:3: a count begins with 0",
		"x = 3, y = 1\nbo12":                               "p:2:3: the file ends in a count",
		"x = 1, y = 1\nyP!":                                "is state 256",
		"x = 1, y = 1\nb99999999999999999999999o!":         "p:2:2: this count is past the limit",
		"x = 1, y = 1\n99999999o99999999o!":                "past the limit",
		"x = 1, y = 1\n99999999$99999999$o!":               "past the limit",
		"x = 1, y = 1\n99999999o99999999$o!":               "past the limit of 4294967296 cells",
		"x = 99999999999999999999999, y = 1\no!":           "p:1: the size in",
		"x = 60000, y = 60000\nB!":                         "for more than two strategies",
		"x = 3, y = 1, rule = B3/S23:T2,2\n3o!":            "outside the rule's grid, which is 2 wide",
		"#CXRLE Pos=0,-2\nx = 1, y = 1, rule = a:T2,2\no!": "which is 2 high",
		"#CXRLE Pos=a\no!":                                 "p:1: cannot read the position",
	} {
		_, err := spatial.ParsePattern("p", []byte(text))
		wantBadInput(t, err, want)
	}
}

func TestWriteRLE(t *testing.T) {
	for text, want := range map[string]string{
		rows(pattern("tumbler")): "x = 9, y = 8, rule = B/S012345678:T9,8\n3$3b2o$4b2o!\n",
		"# background: D\nDC":    "#C background: D\nx = 2, y = 1, rule = B/S012345678:T2,1\no!\n",
		"0 1 1 24 25 255 0":      "x = 7, y = 1, rule = 012345678//256:T7,1\n.2AXpAyO!\n",
	} {
		if got := written(parse(text).WriteRLE); got != want {
			t.Errorf("%s: got %q", text, got)
		}
	}
}

func TestBothFormsHoldAnyLattice(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for i := range 300 {
		width, height := []int{1, 2, 63, 64, 65, 128, 200}[i%7], 1+r.IntN(5)
		strategies, runs, s := []int{2, 2, 3, 10, 11, 256}[i%6], 1+r.IntN(1+i), spatial.Cooperate
		l := testutil.Must(spatial.NewLattice(width, height, func(int, int) spatial.Strategy {
			if r.IntN(runs) == 0 {
				s = spatial.Strategy(r.IntN(strategies))
			}
			return s
		}))
		rle := written(l.WriteRLE)
		for line := range strings.Lines(rle) {
			if len(line) > 71 {
				t.Fatalf("a line is too long: %s", line)
			}
		}
		for _, text := range []string{rle, written(l.WriteText)} {
			if again := parse(text); !reflect.DeepEqual(again, l) {
				t.Fatalf("%q came back as %s", text, rows(again))
			}
		}
	}
}

func TestBackground(t *testing.T) {
	for text, want := range map[string]string{
		"# background: D\nC":                     "DCD",
		"C\n  #Background :  defectors\n":        "DCD",
		"#C background: D\nx = 1, y = 1\nb!":     "DCD",
		"# background: D\n2":                     "121",
		"# background: C\nD":                     "CDC",
		"# background: drawn for a lecture\nD\n": "CDC",
	} {
		l := testutil.Must(parse(text).Centered(3, 1))
		if got := rows(l); !strings.HasSuffix(got, want) {
			t.Errorf("%q: got %s", text, got)
		}
		for _, write := range []func(io.Writer) error{l.WriteText, l.WriteRLE} {
			if got := parse(written(write)).Background(); got != l.At(0, 0) {
				t.Errorf("%q came back with background %d", text, got)
			}
		}
	}
}
