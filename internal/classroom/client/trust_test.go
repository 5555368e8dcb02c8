package client

import (
	"crypto/tls"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agon/agon/internal/classroom/certificate"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/testutil"
)

func TestConnectTrustsOnlyWhatItShould(t *testing.T) {
	files := certificate.In(t.TempDir(), "server")
	pair := testutil.Must(files.Keep([]string{"127.0.0.1"}))
	serve := func(config *tls.Config) string {
		s := httptest.NewUnstartedServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") != "" {
				t.Error("the token was sent")
			}
		}))
		s.TLS, s.Config.ErrorLog = config, log.New(io.Discard, "", 0)
		s.StartTLS()
		t.Cleanup(s.Close)
		return s.URL
	}
	own, foreign := serve(&tls.Config{Certificates: []tls.Certificate{pair}}), serve(nil)
	right, wrong := Trust{Fingerprint: certificate.Fingerprint(pair.Leaf)}, Trust{Fingerprint: strings.Repeat("0", 64)}
	for name, c := range map[string]struct {
		url           string
		given         Trust
		last          *Trust
		want          Trust
		note, refusal string
	}{
		"a first visit":                  {url: own, want: right, note: "first visit"},
		"a fingerprint":                  {url: own, given: right, want: right},
		"a remembered fingerprint":       {url: own, last: &right, want: right},
		"a new address":                  {url: own, given: right, last: &wrong, want: right, note: "new certificate"},
		"a file":                         {url: own, given: Trust{CA: files.Cert}, last: &wrong, want: Trust{CA: files.Cert}},
		"a wrong fingerprint":            {url: own, given: wrong, last: &right, refusal: "has changed"},
		"a changed certificate":          {url: own, last: &wrong, refusal: "has changed"},
		"the unsafe flag":                {url: own, given: Trust{NoTLS: true}, last: &wrong, refusal: "has changed"},
		"an authority's at the last one": {url: own, last: &Trust{}, refusal: "cannot trust"},
		"a certificate not of agon's":    {url: foreign, refusal: "cannot trust"},
		"plain HTTP to TLS":              {url: strings.Replace(own, "https", "http", 1), refusal: "with https://"},
	} {
		var notes string
		_, key, err := Connect(t.Context(), Key{c.url, "SECRET", c.given}, c.last, func(text string) { notes += text })
		switch {
		case c.refusal != "":
			if !input.IsBad(err) || !strings.Contains(err.Error(), c.refusal) {
				t.Errorf("%s: got %v, want %q", name, err, c.refusal)
			}
		case err != nil || key.Trust != c.want || !strings.Contains(notes, c.note) || (notes == "") != (c.note == ""):
			t.Errorf("%s: got %+v, %q and %v", name, key.Trust, notes, err)
		}
	}
}

func TestOnlyLoopbackGetsATokenInTheClearUnasked(t *testing.T) {
	for url, want := range map[string]bool{
		"http://localhost:1": false, "http://127.0.0.2": false, "http://[::1]:1": false, "https://games.example.edu": false,
		"http://games.example.edu": true, "http://127.0.0.1.example.edu": true, "http://192.0.2.1": true,
	} {
		if got := (Key{URL: url}).exposed(); got != want {
			t.Errorf("%s: got %v", url, got)
		}
		if (Key{URL: url, Trust: Trust{NoTLS: true}}).exposed() {
			t.Errorf("%s: the flag is ignored", url)
		}
	}
}

func TestKeyringGivesATokenOnlyToItsServer(t *testing.T) {
	ring := Keyring(filepath.Join(t.TempDir(), "agon", "classes.json"))
	a, b := Key{URL: "https://a.example", Token: "A", Trust: Trust{CA: "a.pem"}}, Key{URL: "https://b.example", Token: "B"}
	for _, key := range []Key{{URL: a.URL, Token: "OLD"}, b, a, {URL: "https://c.example"}} {
		if err := ring.Keep(key); err != nil {
			t.Fatal(err)
		}
	}
	for url, want := range map[string]Key{"": a, a.URL: a, b.URL: b, "http://a.example": {}, a.URL + ":1": {}} {
		if got, found := ring.Find(url); got != want || found != (want != Key{}) {
			t.Errorf("%q finds %v, want %v", url, got, want)
		}
	}
	if err := os.WriteFile(string(ring), []byte("{"), 0o600); err != nil {
		t.Fatal(err)
	}
	err := ring.Keep(b)
	if last, _ := ring.Find(""); err != nil || last != b {
		t.Errorf("a damaged keyring was not replaced: %v", err)
	}
}
