package report

import (
	"slices"
	"strings"
	"testing"
)

func written(t *testing.T, r Report, format string) string {
	t.Helper()
	var b strings.Builder
	if err := Write(t.Context(), &b, r, format); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestDefuse(t *testing.T) {
	for cell, want := range map[string]string{
		"=1+1": "'=1+1", " @a": "' @a", "+1": "'+1", "-1+2": "'-1+2", "-a": "'-a", "-1/A1": "'-1/A1",
		"a;=2+2": "a;'=2+2", `a; "-b;@c`: `a;' "-b;'@c`, "=a;=b": "'=a;'=b",
		"": "", "a;b": "a;b", "-2": "-2", "-0.5": "-0.5", "-1e-9": "-1e-9", "-1/3": "-1/3",
	} {
		if got := Defuse(cell); got != want || Defuse(got) != want {
			t.Errorf("%q gave %q, and then %q", cell, got, Defuse(got))
		}
	}
}

func TestStoredCSVIsDefused(t *testing.T) {
	got := written(t, Stored{CSV: []byte("a;=1,score\nb;=2,-3\n'=c,-1/3\n")}, CSV)
	if want := "a;'=1,score\nb;'=2,-3\n'=c,-1/3\n"; got != want {
		t.Errorf("got %q", got)
	}
}

type doubtful struct{ Stored }

func (doubtful) Warnings() []string { return []string{"too few games"} }

func TestStoredReportKeepsItsWarnings(t *testing.T) {
	stored := Stored{JSON: []byte(written(t, doubtful{}, JSON))}
	if got := Warnings(stored); !slices.Equal(got, []string{"too few games"}) {
		t.Errorf("got %q", got)
	}
}
