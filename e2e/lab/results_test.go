package lab

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/agon/agon/internal/web/browsertest"
)

const (
	sweepFile = `title: A <i>sweep</i>
family: spatial
seed: 7
repeats: %d
keep: [picture]
settings: {size: 20, steps: 12}
sweep: {b: [1.2, 1.5, 1.85], ties: [first, stay]}
`
	teamsFile = "family: gather\nseed: 9\nrepeats: 4\nkeep: [replay]\nsettings: {n: 3, l: 8, w: 8, players: [hunter, sweeper]}\n"
)

func TestResultsAreTheCommandLines(t *testing.T) {
	file := tempFile(t, "sweep.yaml", fmt.Sprintf(sweepFile, 10))
	origin := serve(t, file, tempFile(t, "notes.db", "not a database, whatever its name"))
	api := origin + "/api/results/sweep"
	type status struct {
		Unreadable string
		Done, Kept int
	}
	for _, url := range []string{api, origin + "/api/results/notes"} {
		if s := answerTo[status](t, url, ""); s.Unreadable == "" {
			t.Errorf("%s: got %+v", url, s)
		}
	}
	commandOutput(t, "agon run "+file)
	if s := answerTo[status](t, api, ""); s != (status{Done: 60, Kept: 60}) {
		t.Errorf("after the run: %+v", s)
	}

	type jobs struct {
		Rows    [][]string
		More    bool
		Command string
	}
	first, second := answerTo[jobs](t, api+"/jobs", ""), answerTo[jobs](t, api+"/jobs?page=2", "")
	rows, err := csv.NewReader(strings.NewReader(string(commandOutput(t, first.Command+" --format csv")))).ReadAll()
	if err != nil || !slices.EqualFunc(slices.Concat(first.Rows, second.Rows), rows[1:], slices.Equal) || !first.More || second.More {
		t.Errorf("the pages are %v and %v, and the command gives %v (%v)", first, second, rows, err)
	}
	if some := answerTo[jobs](t, api+"/jobs?at=b=1.5&at=ties=stay", ""); !slices.EqualFunc(some.Rows, rows[31:41], slices.Equal) {
		t.Errorf("one point has %v", some.Rows)
	}

	summary := answerTo[struct{ Command string }](t, api+"/summary?at=ties=stay", "")
	report := tempFile(t, "report.html", "")
	commandOutput(t, strings.Replace(summary.Command, "report.html", report, 1))
	want, _ := os.ReadFile(report)
	if _, got := exchange(t, api+"/report.html?at=ties=stay", ""); len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("the report is not that of %s", summary.Command)
	}

	wantRefusal(t, api+".db", "", 404, "db", "agon serve")
	wantRefusal(t, api+"/kept/00", "", 404, "kept", "no such")
	wantRefusal(t, api+"/jobs?page=0", "", 400, "page", "0")
	wantRefusal(t, api+"/kept?at=p=1", "", 400, "at", "ties")
	wantRefusal(t, api+"/summary?measure=mean", "", 400, "measure", "mean_cooperation")
	wantRefusal(t, api+"/summary?width=99999", "", 400, "width", "1600")
}

func TestResultsPage(t *testing.T) {
	sweep, teams := tempFile(t, "sweep.yaml", fmt.Sprintf(sweepFile, 3)), tempFile(t, "teams.yaml", teamsFile)
	commandOutput(t, "agon run "+sweep)
	commandOutput(t, "agon run "+teams)
	// The page polls. What it would see in the middle of a run depends on timing, so it waits for the end.
	var running sync.RWMutex
	lab := newLab(sweep, teams)
	tab := browser.Open(t, listen(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		running.RLock()
		defer running.RUnlock()
		lab.ServeHTTP(w, r)
	})), "/results")
	tab.WaitText("#title", "A <i>sweep</i>")
	tab.Wait("document.querySelector('.chart svg polyline')")
	tab.Shoot("results")

	tab.Press("3")
	tab.Wait("document.querySelectorAll('#view tbody tr').length === 18")
	if err := os.WriteFile(sweep, fmt.Appendf(nil, sweepFile, 10), 0o666); err != nil {
		t.Fatal(err)
	}
	func() {
		running.Lock()
		defer running.Unlock()
		commandOutput(t, "agon run "+sweep)
	}()
	tab.Wait("document.querySelectorAll('#view tbody tr').length === 50") // with no reload
	tab.Click("#next")
	tab.Wait("document.querySelectorAll('#view tbody tr').length === 10 && location.search.includes('page=2')")

	tab.Click("#views [value=kept]")
	tab.Fill("#filters select", "b=1.85")
	tab.Wait("document.querySelectorAll('.gallery img').length === 20 && document.querySelector('.gallery img').naturalWidth > 0")
	tab.WaitText(".gallery", "b = 1.85, ties = first, repeat 0")

	tab.Fill("#db", "teams")
	tab.Click(".gallery a.button")
	tab.WaitText("#command", "agon gather replay")
	if rows := browsertest.Eval[int](tab, "document.querySelectorAll('#holdings .token').length"); rows != 3 {
		t.Errorf("the replay has %d players", rows)
	}

	tab.ExpectStatus(http.StatusNotFound)
	tab.Go("/results?db=other")
	tab.WaitText(".field:has(#db) .error", "no database")
}
