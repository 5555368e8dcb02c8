package lab

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/cli"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/internal/web/browsertest"
)

func TestServeCommand(t *testing.T) {
	origin, token := startLab(t, "../../examples/machines/diplomat.yaml")
	if !strings.HasPrefix(origin, "http://127.0.0.1:") || strings.HasSuffix(origin, ":0") || token != "" {
		t.Fatalf("it serves at %s, with the token %q", origin, token)
	}
	if _, names := exchange(t, origin+"/api/library", ""); !strings.Contains(string(names), `"diplomat`) {
		t.Errorf("the library is %s", names)
	}

	for part, args := range map[string][]string{
		"choose another":    {"--addr", strings.TrimPrefix(origin, "http://")},
		"is not an address": {"--addr", "127.0.0.1:99999"},
		"missing.yaml":      {"missing.yaml"},
		"m.yaml:2":          {tempFile(t, "m.yaml", "start: a\nstates: 3\n")},
	} {
		var stderr strings.Builder
		if got := cli.Run(t.Context(), catalog.Builtin(), append([]string{"serve"}, args...), nil, io.Discard, &stderr); got != 2 || !strings.Contains(stderr.String(), part) {
			t.Errorf("%v: exit code %d, and %s", args, got, &stderr)
		}
	}
}

// startLab runs agon serve until the test ends, and returns the two parts of the address that it prints.
func startLab(t *testing.T, args ...string) (origin, token string) {
	// The test's own context ends before its tabs close, and they would complain of the lost server.
	ctx, stop := context.WithCancel(context.Background())
	printed, stdout := io.Pipe()
	go func() {
		defer stdout.Close()
		if code := cli.Run(ctx, catalog.Builtin(), append([]string{"serve", "--addr", ":0"}, args...), nil, stdout, io.Discard); code != 0 {
			t.Errorf("agon serve ended with %d", code)
		}
	}()
	t.Cleanup(func() {
		stop()
		io.Copy(io.Discard, printed)
	})
	line, _ := bufio.NewReader(printed).ReadString('\n')
	address, err := url.Parse(strings.TrimSpace(line))
	if err != nil || address.Host == "" {
		t.Fatalf("it printed %q", line)
	}
	return "http://" + address.Host, address.Query().Get("token")
}

func TestWhichLabsHaveAToken(t *testing.T) {
	for _, args := range [][]string{
		{"--addr", "0.0.0.0:0"}, {filepath.Join(t.TempDir(), "sweep.db")}, {tempFile(t, "e.yaml", "family: spatial\n")}, {tempFile(t, "mine.py", "pass\n")},
	} {
		origin, token := startLab(t, args...)
		if status, _ := exchange(t, origin+"/api/library", ""); len(token) < 26 || status != http.StatusUnauthorized {
			t.Errorf("%v: the token is %q, and a stranger gets %d", args, token, status)
		}
	}
	t.Setenv("AGON_LAB_TOKEN", "from&the;environment")
	if _, token := startLab(t); token != "from&the;environment" {
		t.Errorf("the token is %q", token)
	}
	if _, token := startLab(t, "--token-file", tempFile(t, "token", "from-a-file\r\n")); token != "from-a-file" {
		t.Errorf("the token is %q", token)
	}
}

func TestEveryRouteNeedsTheToken(t *testing.T) {
	origin, token := startLab(t, filepath.Join(t.TempDir(), "sweep.db"))
	get := func(path string, header http.Header) *http.Response {
		request, _ := http.NewRequest(http.MethodGet, origin+path, nil)
		request.Header = header
		response := testutil.Must(http.DefaultTransport.RoundTrip(request))
		response.Body.Close()
		return response
	}
	entry := get("/gather?n=3&token="+token+"&l=a,b", http.Header{"Accept": {"text/html"}, "X-Forwarded-Proto": {"https"}})
	cookie := entry.Cookies()[0]
	if entry.Header.Get("Location") != "/gather?n=3&l=a,b" || !cookie.HttpOnly || !cookie.Secure {
		t.Errorf("the address with the token gives %v", entry.Header)
	}
	bearer := http.Header{"Authorization": {"Bearer " + token}}
	for _, path := range []string{"/", "/results", "/static/icon.svg", "/api/library", "/api/results"} {
		for want, responses := range map[int][]*http.Response{
			http.StatusOK: {get(path, bearer), get(path, http.Header{"Cookie": {cookie.Name + "=" + cookie.Value}}), get(path+"?token="+token, http.Header{})},
			http.StatusUnauthorized: {
				get(path+"?token=", http.Header{}), get(path, http.Header{"Authorization": {"Bearer " + token[1:]}}), get(path, http.Header{"Cookie": {cookie.Name + "="}}),
			},
		} {
			for i, response := range responses {
				if response.StatusCode != want {
					t.Errorf("%s, case %d: got %d, want %d", path, i, response.StatusCode, want)
				}
			}
		}
	}
	if _, response, err := websocket.Dial(t.Context(), origin+"/api/lattice/live", nil); err == nil || response.StatusCode != http.StatusUnauthorized {
		t.Errorf("a stranger's WebSocket gives %v", err)
	}
	conn, _, err := websocket.Dial(t.Context(), origin+"/api/lattice/live", &websocket.DialOptions{HTTPHeader: bearer})
	if err != nil {
		t.Fatal(err)
	}
	conn.CloseNow()
}

func TestABrowserKeepsNoTokenInItsAddress(t *testing.T) {
	origin, token := startLab(t, filepath.Join(t.TempDir(), "sweep.db"))
	tab := browser.Open(t, origin, "/?token="+token)
	tab.Click(`nav a[href="/lattice"]`)
	tab.WaitText(".command", "agon spatial run")
	seen := browsertest.Eval[string](tab, `[navigation.entries().map(entry => entry.url), document.referrer, document.cookie, document.documentElement.outerHTML].join()`)
	if strings.Contains(seen, token) {
		t.Error("a page can see the token")
	}
}
