package classify

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/experiment/experimenttest"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/testutil"
)

func run(t *testing.T, e experiment.Experiment, line string) (report.Report, error) {
	experimenttest.ApplyFlags(t, e, line)
	return e.Run(t.Context(), experimenttest.Runtime(2))
}

func TestAClassificationInEveryFormat(t *testing.T) {
	for line, wanted := range map[string][]string{
		"--init glider":                     {"11 cooperators among defectors", "It walks 2 right every 2 steps", `"displacement": [2,0]`, "5/3,2,false,false,walks,true,,0,2,2,0"},
		"--init center --b 1.2":             {"It oscillates with period 2", "This holds for 9/8 < b < 7/5"},
		"--init tumbler --b 1.5 --all true": {"That is observed, not proved", "0,4/3,true,false,dies,true", "3/2,3/2,true,true,grows,false,down right"},
	} {
		got := experimenttest.EveryFormat(t, testutil.Must(run(t, NewClassification(), line)))
		for _, want := range wanted {
			if !strings.Contains(got, want) {
				t.Errorf("%s lacks %q:\n%s", line, want, got)
			}
		}
	}
}

func TestWhatCannotBeClassifiedSaysWhy(t *testing.T) {
	for line, want := range map[string]string{
		"":                                     "the pattern is missing",
		"--init glider --ties random":          "use first or stay",
		"--init glider --neighbors hex":        "only on a square lattice",
		"--init center --background defectors": "like its background",
	} {
		if _, err := run(t, NewClassification(), line); !input.IsBad(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", line, err, want)
		}
	}
}

func TestWhatASearchSavesIsClassifiedAlike(t *testing.T) {
	s := NewSearch()
	s.Folder = t.TempDir()
	s.Command = func(words []string) string { return strings.Join(words, " ") }
	found := testutil.Must(run(t, s, "--box 3 --b 1.5")).(*searchReport).found
	if files := testutil.Must(os.ReadDir(s.Folder)); len(found) == 0 || len(files) != len(found) {
		t.Fatalf("%d patterns were found, and %d saved", len(found), len(files))
	}
	for _, d := range found {
		c := NewClassification()
		c.Pattern = filepath.Join(s.Folder, d.name+".txt")
		r := testutil.Must(run(t, c, "--b 1.5")).(*classifyReport).result
		if got, want := fmt.Sprint(r.Behavior, r.Transient, r.Period, r.Shift), fmt.Sprint(d.Behavior(), 0, d.Period(), d.Shift); got != want {
			t.Errorf("%s: got %s, want %s", d.name, got, want)
		}
	}
}
