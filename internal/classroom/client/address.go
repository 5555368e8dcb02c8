package client

import (
	"crypto/sha256"
	"encoding/hex"
	"net/url"
	"strings"

	"github.com/agon/agon/internal/input"
)

// fingerprintMark comes before the fingerprint in an address. A browser keeps what follows # to itself.
const fingerprintMark = "#sha256="

// An Address is where a server is, with the fingerprint of its certificate if that is known.
type Address struct{ URL, Fingerprint string }

// String returns the address as students get it.
func (a Address) String() string {
	switch {
	case a.URL == "":
		return ""
	case a.Fingerprint == "":
		return a.URL + "/"
	}
	return a.URL + "/" + fingerprintMark + a.Fingerprint
}

// ParseAddress takes the address of a server or of any of its pages. With no scheme it is HTTPS, unless it is this machine's.
func ParseAddress(text string) (Address, error) {
	text = strings.Replace(strings.TrimSpace(text), "%23sha256", "#sha256", 1) // as mail programs rewrite links
	// The fragment may hold a token, so no error shows it.
	shown, fragment, _ := strings.Cut(text, "#")
	full := shown
	if !strings.Contains(full, "://") {
		full = "//" + full
	}
	notAnAddress := input.Errorf("%s is not the address of a class; write it as a browser shows it, as in https://games.example.edu", input.Quote(shown))
	u, err := url.Parse(full)
	if err != nil || u.Hostname() == "" || u.Host[0] == '-' || u.User != nil {
		return Address{}, notAnAddress
	}
	fingerprint, err := parseFingerprint(fragment)
	if err != nil {
		return Address{}, err
	}
	scheme, known := map[string]string{"http": "http", "ws": "http", "https": "https", "wss": "https", "": "https"}[u.Scheme]
	switch {
	case !known:
		return Address{}, notAnAddress
	case scheme == "http" && fingerprint != "":
		return Address{}, input.Errorf("an address with a fingerprint is that of a server with TLS; write it with https://")
	case u.Scheme == "" && fingerprint == "" && isLoopback(u.Hostname()):
		scheme = "http"
	}
	server := url.URL{Scheme: scheme, Host: strings.ToLower(u.Host)}
	if scheme == "https" { // so that both spellings find the same certificate in the keyring
		server.Host = strings.TrimSuffix(server.Host, ":443")
	}
	return Address{server.String(), fingerprint}, nil
}

// parseFingerprint returns "" for a fragment that has none. One that is cut short must not pass for none.
func parseFingerprint(fragment string) (string, error) {
	_, text, found := strings.Cut(strings.ToLower(fragment), "sha256=")
	if !found && (fragment == "" || strings.HasPrefix(fragment, "token=")) {
		return "", nil
	}
	text, _, _ = strings.Cut(text, "&")
	sum, err := hex.DecodeString(strings.ReplaceAll(text, ":", ""))
	if err != nil || len(sum) != sha256.Size {
		return "", input.Errorf("the address should end in %s and 64 digits and letters from a to f; copy all of it again", fingerprintMark)
	}
	return hex.EncodeToString(sum), nil
}
