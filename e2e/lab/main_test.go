// These tests use the lab as a browser or a script does, and hold its answers equal to the command line's.
package lab

import (
	"context"
	"log"
	"net"
	"net/http"
	"testing"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/web"
	"github.com/agon/agon/internal/web/browsertest"
	"github.com/agon/agon/internal/web/guard"
)

var browser browsertest.Browser

func TestMain(m *testing.M) {
	defer browser.Close()
	m.Run()
}

// newLab returns the lab of "agon serve FILE...".
func newLab(t testing.TB, files ...string) http.Handler {
	t.Helper()
	lab, err := web.New(catalog.Builtin(), files...)
	if err != nil {
		t.Fatal(err)
	}
	return lab.Handler()
}

// serve serves a new lab, and returns its address.
func serve(t testing.TB, files ...string) string {
	t.Helper()
	return listen(t, newLab(t, files...))
}

// listen serves a handler until the test ends, and any tabs that are opened later have closed.
func listen(t testing.TB, handler http.Handler) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	done := make(chan error)
	go func() {
		done <- guard.Guard{Log: log.New(t.Output(), "", 0)}.Serve(ctx, listener, handler)
	}()
	t.Cleanup(func() {
		stop()
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	return "http://" + listener.Addr().String()
}

// open opens a page of a new lab.
func open(t *testing.T, path string, files ...string) *browsertest.Tab {
	t.Helper()
	return browser.Open(t, serve(t, files...), path)
}

func TestHomeThemeAndHelp(t *testing.T) {
	tab := open(t, "/")
	tab.WaitText("main", "Repeated games")
	tab.Shoot("home")
	const paper = "getComputedStyle(document.body).backgroundColor"
	light := browsertest.Eval[string](tab, paper)
	tab.Click("#theme")
	tab.Go("/")
	if dark := browsertest.Eval[string](tab, paper); dark == light {
		t.Errorf("the page is still %s after the switch and a reload", dark)
	}
	tab.Press("?")
	tab.WaitText("dialog[open]", "theme")
}
