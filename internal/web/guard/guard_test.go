package guard

import (
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/agon/agon/internal/input/jsonapi"
	"github.com/agon/agon/internal/testutil"
)

func get(h http.Handler, method, host, path string, headers ...string) *httptest.ResponseRecorder {
	r, w := httptest.NewRequest(method, path, nil), httptest.NewRecorder()
	r.Host = host
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	h.ServeHTTP(w, r)
	return w
}

func fine(*http.Request) (any, error) { return true, nil }

func TestHostsAndOtherSites(t *testing.T) {
	const own = "127.0.0.1:8421"
	link := []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"}
	for _, c := range []struct {
		guard              Guard
		method, host, path string
		headers            []string
		allowed            bool
	}{
		{Guard{}, "GET", own, "/", nil, true},
		{Guard{}, "GET", "LocalHost:9", "/", nil, true},
		{Guard{}, "GET", "[::1]:8421", "/", nil, true},
		{Guard{}, "GET", "", "/", nil, false},
		{Guard{}, "GET", "localhost.example:8421", "/", nil, false},
		{Guard{}, "GET", "192.0.2.1:8421", "/", nil, false},
		{Guard{Public: true}, "GET", "192.0.2.1:8421", "/", nil, true},
		{Guard{Public: true}, "GET", "lab.example", "/", nil, false},
		{Guard{Hosts: []string{"lab.example"}}, "GET", "lab.example:80", "/", nil, true},
		{Guard{}, "POST", own, "/api/x", []string{"Origin", "http://" + own}, true},
		{Guard{}, "POST", own, "/api/x", []string{"Origin", "http://127.0.0.1:8422"}, false},
		{Guard{}, "GET", own, "/api/x", []string{"Origin", "null"}, false},
		{Guard{}, "GET", own, "/api/x", []string{"Sec-Fetch-Site", "same-site"}, false},
		{Guard{}, "GET", own, "/gather", link, true},
		{Guard{}, "POST", own, "/gather", link, false},
		{Guard{}, "GET", own, "/api/x", link, false},
		{Guard{}, "GET", own, "/gather", []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "iframe"}, false},
	} {
		w := get(c.guard.Wrap(API(fine)), c.method, c.host, c.path, c.headers...)
		if want := map[bool]int{true: 200, false: 403}[c.allowed]; w.Code != want || w.Header().Get("Content-Security-Policy") != policy {
			t.Errorf("%+v: got %d with %v", c, w.Code, w.Header())
		}
	}
}

func TestRateAndSlots(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := Guard{}.Wrap(API(fine))
		served := func() (n int) {
			for n <= burst && get(h, "GET", "localhost", "/api/x").Code == http.StatusOK {
				n++
			}
			return n
		}
		atOnce, refusal := served(), get(h, "GET", "localhost", "/api/x")
		time.Sleep(time.Second)
		if later := served(); atOnce != burst || later != requestsPerSecond || refusal.Code != 429 || refusal.Header().Get("Retry-After") == "" {
			t.Errorf("served %d at once and %d a second later, and refused with %d", atOnce, later, refusal.Code)
		}

		slots := NewSlots(1, "runs")
		release, _ := slots.Take(t.Context())
		if _, err := slots.Take(t.Context()); err == nil || jsonapi.ProblemOf(err).Status != 503 {
			t.Errorf("a second run got %v", err)
		}
		time.AfterFunc(slotTimeout/2, release)
		if _, err := slots.Take(t.Context()); err != nil {
			t.Errorf("the successor of a run got %v", err)
		}
	})
}

func TestAPanicIsContained(t *testing.T) {
	var logged strings.Builder
	h := Guard{Log: log.New(&logged, "", 0)}.Wrap(API(func(*http.Request) (any, error) { panic("the cause") }))
	if w := get(h, "GET", "localhost", "/api/x"); w.Code != 500 || strings.Contains(w.Body.String(), "the cause") || !strings.Contains(logged.String(), "the cause") {
		t.Errorf("got %d %s, and logged %q", w.Code, w.Body, &logged)
	}
}

func TestLeavingOrStoppingCancelsARun(t *testing.T) {
	listener := testutil.Must(net.Listen("tcp", "127.0.0.1:0"))
	serving, stop := context.WithCancel(t.Context())
	defer stop()
	began, ended, stopped := make(chan bool), make(chan bool, 1), make(chan error)
	go func() {
		stopped <- Guard{Log: log.New(io.Discard, "", 0)}.Serve(serving, listener, API(func(r *http.Request) (any, error) {
			err := jsonapi.Decode(r.Body, new(any))
			began <- true
			<-r.Context().Done()
			ended <- true
			return nil, errors.Join(err, r.Context().Err())
		}))
	}()
	ask := func(ctx context.Context) {
		r, _ := http.NewRequestWithContext(ctx, "POST", "http://"+listener.Addr().String(), strings.NewReader("{}"))
		if response, err := http.DefaultClient.Do(r); err == nil {
			response.Body.Close()
		}
	}
	tab, closeTab := context.WithCancel(t.Context())
	go ask(tab)
	<-began
	closeTab()
	<-ended

	go ask(t.Context())
	<-began
	stop()
	if err := <-stopped; err != nil || len(ended) == 0 {
		t.Errorf("Serve returned %v, with its handler done: %v", err, len(ended) > 0)
	}
}

func TestWhomARequestIsCountedAgainst(t *testing.T) {
	byToken := func(r *http.Request) string { return r.Header.Get("Authorization") }
	for _, c := range []struct {
		guard       Guard
		token, want string
		forwarded   []string
	}{
		{Guard{}, "a", "192.0.2.1", []string{"198.51.100.1"}},
		{Guard{Client: byToken}, "", "192.0.2.1", nil},
		{Guard{Client: byToken, Proxied: true}, "a", "a", []string{"198.51.100.1"}},
		{Guard{Proxied: true}, "", "192.0.2.1", nil},
		{Guard{Proxied: true}, "", "for 198.51.100.1", []string{"forged, 198.51.100.1"}},
		{Guard{Client: byToken, Proxied: true}, "", "for 198.51.100.1", []string{"forged", "198.51.100.1"}},
	} {
		r := httptest.NewRequest("GET", "/api/class", nil)
		r.Header.Set("Authorization", c.token)
		r.Header["X-Forwarded-For"] = c.forwarded
		if got := c.guard.client(r); got != c.want {
			t.Errorf("%+v: %q", c, got)
		}
	}
}
