// Package guard is what any of agon's servers needs: it refuses requests from
// other sites and past the limits, answers in JSON, and shuts down cleanly.
package guard

import (
	"crypto/tls"
	"errors"
	"log"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/agon/agon/internal/connlimit"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/input/jsonapi"
)

const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; connect-src 'self'; " +
	"base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

// A Guard checks each request before its handler sees it.
type Guard struct {
	// Hosts are the names by which the server may be called, beside the loopback ones.
	Hosts []string
	// Public lets it be called by any IP address too. Another site can borrow a name, but not an address.
	Public bool
	// Client names whose token a request has, or gives "" for a stranger, as nil does for everyone.
	// A stranger's rate is counted against its address, and its connection is the first to be closed.
	Client func(*http.Request) string
	// Proxied takes that address from X-Forwarded-For, to which a reverse proxy adds it.
	Proxied bool
	// TLS is nil for plain HTTP.
	TLS *tls.Config
	// Connections limits how many are open. The zero value stands for [connlimit.ForPages].
	Connections connlimit.Limits
	// Log gets the failures that are the server's own.
	Log *log.Logger
}

// Wrap returns next behind the guard's checks.
func (g Guard) Wrap(next http.Handler) http.Handler {
	rates := &rateLimiter{fullAt: map[string]time.Time{}}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", policy)
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "same-origin")
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		h.Set("Cross-Origin-Opener-Policy", "same-origin")
		h.Set("Cache-Control", "no-store")
		defer g.recoverPanic(w, r)
		client := g.client(r)
		switch {
		case !g.isOwnHost(r.Host):
			Fail(w, jsonapi.Refuse(http.StatusForbidden, "this server does not answer to %s; call it by its address, or start it with --host", input.Quote(r.Host)))
		case isCrossSite(r):
			Fail(w, jsonapi.Refuse(http.StatusForbidden, "requests from other sites are refused"))
		case isAPI(r) && !rates.allow(client, time.Now()):
			Fail(w, jsonapi.Refuse(http.StatusTooManyRequests, "requests are past the limit of %d a second; slow down", requestsPerSecond))
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// client names whom a request is counted against, and tells the listener of a connection that has shown a token.
func (g Guard) client(r *http.Request) string {
	if g.Client != nil {
		if name := g.Client(r); name != "" {
			if conn, ok := r.Context().Value(connKey{}).(*connlimit.Conn); ok {
				conn.Identify(name)
			}
			return name
		}
	}
	// Only the last address is the proxy's. The client could have made up the others.
	if forwarded := strings.Join(r.Header.Values("X-Forwarded-For"), ","); g.Proxied && forwarded != "" {
		return "for " + strings.TrimSpace(forwarded[strings.LastIndex(forwarded, ",")+1:])
	}
	address, _, _ := net.SplitHostPort(r.RemoteAddr)
	return address
}

func isAPI(r *http.Request) bool { return strings.HasPrefix(r.URL.Path, "/api/") }

func (g Guard) recoverPanic(w http.ResponseWriter, r *http.Request) {
	switch cause := recover(); cause {
	case nil:
	case http.ErrAbortHandler:
		panic(cause)
	default:
		g.Log.Printf("a bug in %s %s: %v\n%s", r.Method, input.Quote(r.URL.Path), cause, debug.Stack())
		Fail(w, errors.New("agon has a bug here; its terminal has the details"))
	}
}

// isOwnHost ignores the port, which a tunnel may change.
func (g Guard) isOwnHost(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	if ip, err := netip.ParseAddr(name); err == nil && (g.Public || ip.IsLoopback()) {
		return true
	}
	is := func(known string) bool { return strings.EqualFold(known, name) }
	return is("localhost") || slices.ContainsFunc(g.Hosts, is)
}

// isCrossSite reports whether another site made the request. All that one may do is link to a page.
func isCrossSite(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" {
		u, err := url.Parse(origin)
		if err != nil || !strings.EqualFold(u.Host, r.Host) {
			return true
		}
	}
	switch r.Header.Get("Sec-Fetch-Site") {
	case "", "none", "same-origin":
		return false
	}
	return r.Method != http.MethodGet || isAPI(r) || r.Header.Get("Sec-Fetch-Dest") != "document"
}
