package guard

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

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
