package web

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/testutil"
)

func call(h http.Handler, method, path, body string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	h.ServeHTTP(w, httptest.NewRequest(method, path, strings.NewReader(body)))
	return w
}

func TestOnlyWhatPagesLoadIsServed(t *testing.T) {
	h := testutil.Must(New(catalog.Builtin())).Handler()
	for path, want := range map[string]int{
		"/": 200, "/repeated": 200, "/static/vendor/codemirror.js": 200, "/api/library": 200, "/api/lattice/menus": 200,
		"/static/": 404, "/static/layout.html": 404, "/static/static.go": 404, "/static/..%2fweb.go": 404, "/api/gather/play": 404,
	} {
		if got := call(h, "GET", path, "").Code; got != want {
			t.Errorf("%s gave %d, want %d", path, got, want)
		}
	}
}

func TestFilesAreToldApartByTheirKeys(t *testing.T) {
	t.Chdir(t.TempDir())
	files := map[string]string{
		"machine.yaml": "\ufeff{States: {only: {play: D, next: only}}}\r\n",
		"roles.yaml":   "row: {states: {only: {play: D, next: only}}}",
		"game.yaml":    "description: |\n  states: none\nactions: [states, b]\npayoffs:\n  states: [[3, 3], [0, 5]]\n  b: [[5, 0], [1, 1]]\n",
		"gambit.nfg":   `NFG 1 R "" {"a" "b"} {1 1} 1 1`,
		"sweep.yaml":   "family: spatial\n",
		"results.old":  "SQLite format 3\x00",
	}
	for name, text := range files {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	l := testutil.Must(New(catalog.Builtin(), "machine.yaml", "roles.yaml", "game.yaml", "gambit.nfg", "sweep.yaml", "./sweep.db", "results.old"))
	if c := l.library.Catalog; !c.Agents.Has("machine") || !c.Agents.Has("roles") || !c.Games.Has("game") || !c.Games.Has("gambit") || len(l.databases) != 2 {
		t.Errorf("got the games %v, the agents %v and the databases %v", c.Games.Names(), c.Agents.Names(), l.databases)
	}
}

func TestRequestsAtOnceKeepTheirOwnMachines(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // where no wait for a slot runs out
		h := testutil.Must(New(catalog.Builtin())).Handler()
		var requests sync.WaitGroup
		for range 8 {
			for action, scores := range map[string]string{"cooperate": `"scores":[3,3]`, "defect": `"scores":[5,0]`} {
				requests.Go(func() {
					w := call(h, "POST", "/api/repeated/play", `{"game": "ipd", "row": "@mine", "column": "cooperator", "settings": {"rounds": 1},
						"mine": "states: {only: {play: `+action+`, next: only}}"}`)
					if !strings.Contains(w.Body.String(), scores) {
						t.Errorf("playing %s gave %s", action, w.Body)
					}
				})
			}
		}
		requests.Wait()
	})
}
