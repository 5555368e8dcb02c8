package client

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agon/agon/internal/input"
)

func TestParseURL(t *testing.T) {
	for text, want := range map[string]string{
		" Games.Example.edu:8422 ":                  "http://games.example.edu:8422",
		"HTTPS://games.example.edu/student#token=X": "https://games.example.edu",
		"wss://games.example.edu/api?x=1":           "https://games.example.edu",
		"http://[::1]:8422/":                        "http://[::1]:8422",
		"":                                          "",
		"ftp://games.example.edu/#token=SECRET":     "",
		"http://ann@games.example.edu":              "",
		"--token":                                   "",
		"http://games.example.edu:port":             "",
	} {
		got, err := ParseURL(text)
		if got != want || input.IsBad(err) != (want == "") || err != nil && strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%q gives %q and %v, want %q", text, got, err, want)
		}
	}
}

func TestParseToken(t *testing.T) {
	for text, want := range map[string]string{" \"ABC234\"\r\n": "ABC234", "\ufeffABC234": "ABC234", "SECRET 234": "", "": ""} {
		got, err := ParseToken(text)
		if got != want || input.IsBad(err) != (want == "") || err != nil && strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%q gives %q and %v, want %q", text, got, err, want)
		}
	}
}

func TestKeyringGivesATokenOnlyToItsServer(t *testing.T) {
	ring := Keyring(filepath.Join(t.TempDir(), "agon", "classes.json"))
	a, b := Key{URL: "https://a.example", Token: "A", CA: "a.pem"}, Key{URL: "https://b.example", Token: "B"}
	for _, key := range []Key{{URL: a.URL, Token: "OLD"}, b, a} {
		if err := ring.Keep(key); err != nil {
			t.Fatal(err)
		}
	}
	for url, want := range map[string]Key{"": a, a.URL: a, b.URL: b, "http://a.example": {URL: "http://a.example"}, a.URL + ":1": {URL: a.URL + ":1"}} {
		if got := ring.Find(url); got != want {
			t.Errorf("%q finds %v, want %v", url, got, want)
		}
	}
	if err := os.WriteFile(string(ring), []byte("{"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := ring.Keep(b); err != nil || ring.Find("") != b {
		t.Errorf("a damaged keyring was not replaced: %v", err)
	}
}

func TestRedirectIsNotFollowed(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	defer other.Close()
	server := httptest.NewServer(http.RedirectHandler(other.URL, http.StatusTemporaryRedirect))
	defer server.Close()
	if _, err := Get[struct{}](t.Context(), New(server.URL, "A", nil), Path("class")); !input.IsBad(err) || !strings.Contains(err.Error(), other.URL) {
		t.Errorf("got %v, want the other address", err)
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
		bad, down  bool
	}{
		{200, "<html>Sign in to the Wi-Fi</html>", "does not answer as a class's server", true, false},
		{404, `{"error":{"message":"there is no route /api/class"}}`, "does not answer as a class's server", true, false},
		{400, "Client sent an HTTP request to an HTTPS server.", "https://", true, false},
		{401, `{"error":{"message":"unknown token"}}`, "unknown token", true, false},
		{409, `{"error":{"message":"closed"}}`, "closed", false, false},
		{413, "<html>", "takes nothing this large", false, false},
		{502, "<html>", "cannot reach the class's server", false, true},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(c.status)
			io.WriteString(w, c.body)
		}))
		_, err := Get[struct{}](t.Context(), New(server.URL, "A", nil), Path("class"))
		server.Close()
		if _, down := errors.AsType[Unreachable](err); err == nil || !strings.Contains(err.Error(), c.want) || input.IsBad(err) != c.bad || down != c.down {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
