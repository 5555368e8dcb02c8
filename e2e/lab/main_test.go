// These tests use the lab as a browser or a script does, and hold its answers equal to the command line's.
package lab

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/cli"
	"github.com/agon/agon/internal/input/jsonapi"
	"github.com/agon/agon/internal/testutil"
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
func newLab(files ...string) http.Handler {
	return testutil.Must(web.New(catalog.Builtin(), files...)).Handler()
}

// serve serves a new lab, and returns its address.
func serve(t testing.TB, files ...string) string {
	t.Helper()
	return listen(t, newLab(files...))
}

// listen serves a handler until the test ends, and any tabs that are opened later have closed.
func listen(t testing.TB, handler http.Handler) string {
	t.Helper()
	listener := testutil.Must(net.Listen("tcp", "127.0.0.1:0"))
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

// exchange makes a POST, or a GET if the body is "".
func exchange(t *testing.T, url, body string) (status int, answer []byte) {
	t.Helper()
	method := http.MethodPost
	if body == "" {
		method = http.MethodGet
	}
	request := testutil.Must(http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body)))
	response := testutil.Must(http.DefaultClient.Do(request))
	defer response.Body.Close()
	return response.StatusCode, testutil.Must(io.ReadAll(response.Body))
}

// answerTo returns the JSON of a request that must succeed.
func answerTo[T any](t *testing.T, url, body string) (answer T) {
	t.Helper()
	status, data := exchange(t, url, body)
	if err := json.Unmarshal(data, &answer); status != http.StatusOK || err != nil {
		t.Fatalf("%s: %d %.300s (%v)", url, status, data, err)
	}
	return answer
}

func wantRefusal(t *testing.T, url, body string, status int, field, part string) {
	t.Helper()
	got, data := exchange(t, url, body)
	var answer struct{ Error jsonapi.Problem }
	json.Unmarshal(data, &answer)
	if got != status || answer.Error.Field != field || !strings.Contains(answer.Error.Message, part) {
		t.Errorf("%s %.100s: got %d %.300s, want %d in %q with %q", url, body, got, data, status, field, part)
	}
}

// commandOutput runs a command whose words hold no spaces.
func commandOutput(t *testing.T, line string) []byte {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if cli.Run(t.Context(), catalog.Builtin(), strings.Fields(strings.ReplaceAll(line, "'", ""))[1:], nil, &stdout, &stderr) != 0 {
		t.Fatalf("%s: %s", line, &stderr)
	}
	return stdout.Bytes()
}

func tempFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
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
