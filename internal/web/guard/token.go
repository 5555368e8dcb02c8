package guard

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/agon/agon/internal/input/jsonapi"
)

// A Token is the one secret that opens a whole server. A browser gives it once, in the address, and then has a cookie.
type Token string

const tokenParameter = "token"

// Query returns what to add to the server's address, which is nothing if there is no token.
func (t Token) Query() string {
	if t == "" {
		return ""
	}
	return "?" + url.Values{tokenParameter: {string(t)}}.Encode()
}

// Client is for [Guard], and tells those who have the token from strangers. With no token, nobody is a stranger.
func (t Token) Client(r *http.Request) string {
	if t.admits(r) {
		return "the user"
	}
	return ""
}

// Require returns next for those who have the token, or for everyone if there is none.
func (t Token) Require(next http.Handler) http.Handler {
	if t == "" {
		return next
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !t.admits(r) {
			refuseStranger(w, r)
			return
		}
		query := r.URL.Query()
		if t.is(query.Get(tokenParameter)) {
			http.SetCookie(w, t.cookie(r))
		}
		if !query.Has(tokenParameter) {
			next.ServeHTTP(w, r)
			return
		}
		bare := withoutToken(r.URL)
		// No page is ever shown at an address with the token, so no bookmark, copied link or referrer has it.
		if r.Method == http.MethodGet && strings.Contains(r.Header.Get("Accept"), "text/html") {
			http.Redirect(w, r, "/"+strings.TrimLeft(bare.RequestURI(), "/"), http.StatusSeeOther)
			return
		}
		r = r.Clone(r.Context())
		r.URL = bare
		next.ServeHTTP(w, r)
	})
}

func (t Token) admits(r *http.Request) bool {
	_, inHeader, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if t == "" || t.is(inHeader) || t.is(r.URL.Query().Get(tokenParameter)) {
		return true
	}
	own := t.cookie(r)
	return slices.ContainsFunc(r.CookiesNamed(own.Name), func(c *http.Cookie) bool { return equal(c.Value, own.Value) })
}

func (t Token) is(text string) bool { return equal(string(t), text) }

func equal(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

// cookie has the port in its name, since a browser keeps one set of cookies for all of a host's ports.
// Its value is a hash, since a user's own token may hold what a cookie cannot.
func (t Token) cookie(r *http.Request) *http.Cookie {
	sum := sha256.Sum256([]byte(t))
	return &http.Cookie{
		Name: "agon-" + (&url.URL{Host: r.Host}).Port(), Value: hex.EncodeToString(sum[:]), Path: "/",
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https",
	}
}

// withoutToken leaves the other parameters as they were written.
func withoutToken(u *url.URL) *url.URL {
	others := slices.DeleteFunc(strings.Split(u.RawQuery, "&"), func(pair string) bool {
		parsed, _ := url.ParseQuery(pair)
		return parsed.Has(tokenParameter)
	})
	return &url.URL{Path: u.Path, RawPath: u.RawPath, RawQuery: strings.Join(others, "&")}
}

func refuseStranger(w http.ResponseWriter, r *http.Request) {
	const advice = "Open the whole address that agon serve printed, which ends in ?token= and the token. A lab that was started again has a new one."
	w.Header().Set("WWW-Authenticate", "Bearer")
	if isAPI(r) {
		Fail(w, jsonapi.Refuse(http.StatusUnauthorized, "this lab needs its token. %s A script sends it as Authorization: Bearer TOKEN.", advice))
		return
	}
	http.Error(w, "This lab needs its token.\n\n"+advice, http.StatusUnauthorized)
}
