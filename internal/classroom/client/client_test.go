package client

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/agon/agon/internal/input"
)

func TestParseAddress(t *testing.T) {
	sum := strings.Repeat("ab", 32)
	for text, want := range map[string]Address{
		" Games.Example.edu:8422 ":                  {URL: "https://games.example.edu:8422"},
		"localhost:8422":                            {URL: "http://localhost:8422"},
		"HTTPS://games.example.edu/student#token=X": {URL: "https://games.example.edu"},
		"wss://games.example.edu:443/api?x=1":       {URL: "https://games.example.edu"},
		"http://[::1]:8422/":                        {URL: "http://[::1]:8422"},
		"127.0.0.1:8422#sha256=" + sum:              {"https://127.0.0.1:8422", sum},
		"https://a.example/student?x=1#SHA256=" + strings.Repeat("AB:", 31) + "AB": {"https://a.example", sum},
		"https://a.example/%23sha256=" + sum:                                       {"https://a.example", sum},
		"https://a.example/#sha256=" + sum[2:]:                                     {},
		"https://a.example/#sha256=":                                               {},
		"https://a.example/#sha2":                                                  {},
		"http://a.example/#sha256=" + sum:                                          {},
		"":                                                                         {},
		"ftp://games.example.edu/#token=SECRET":                                    {},
		"http://ann@games.example.edu":                                             {},
		"--token":                                                                  {},
		"http://games.example.edu:port":                                            {},
	} {
		got, err := ParseAddress(text)
		if got != want || input.IsBad(err) != (want == Address{}) || err != nil && strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%q gives %q and %v, want %q", text, got, err, want)
		}
	}
}

func FuzzParseAddress(f *testing.F) {
	f.Add("https://a.example:8422/#sha256=" + strings.Repeat("ab", 32))
	f.Add("[::1]:8422")
	f.Fuzz(func(t *testing.T, text string) {
		address, err := ParseAddress(text)
		if err != nil {
			return
		}
		if again, err := ParseAddress(address.String()); again != address {
			t.Errorf("%q gives %v, which gives %v and %v", text, address, again, err)
		}
	})
}

func TestParseToken(t *testing.T) {
	for text, want := range map[string]string{" \"ABC234\"\r\n": "ABC234", "\ufeffABC234": "ABC234", "SECRET 234": "", "": ""} {
		got, err := ParseToken(text)
		if got != want || input.IsBad(err) != (want == "") || err != nil && strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%q gives %q and %v, want %q", text, got, err, want)
		}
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
