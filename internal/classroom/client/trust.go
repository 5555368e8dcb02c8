package client

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agon/agon/internal/classroom/certificate"
	"github.com/agon/agon/internal/cluster"
	"github.com/agon/agon/internal/fsutil"
	"github.com/agon/agon/internal/input"
)

// Trust says how a client knows that it has reached the right server. The zero value asks the system's authorities.
type Trust struct {
	// CA is the path of the certificate that signed the server's.
	CA string `json:"tls_ca,omitempty"`
	// Fingerprint is that of the only certificate to accept.
	Fingerprint string `json:"sha256,omitempty"`
	// NoTLS lets the token cross a network in the clear.
	NoTLS bool `json:"unsafe_no_tls,omitempty"`
}

// Connect returns a client whose server has proved who it is. It has not sent the token yet.
//
// given has what the user said this time, and its Trust comes before that of the last visit, which is nil if there was none.
// The key that it returns has the Trust to remember. note hears when that is a new certificate.
func Connect(ctx context.Context, given Key, last *Trust, note func(string)) (*Client, Key, error) {
	key := given
	if strings.HasPrefix(key.URL, "http://") {
		key.Trust = Trust{NoTLS: given.NoTLS || last != nil && last.NoTLS}
	} else {
		key.NoTLS = false
		if key.Trust == (Trust{}) && last != nil {
			key.Trust = *last
		}
	}
	c, err := key.probe(ctx)
	unverified, isUnverified := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case err == nil && last != nil && given.Fingerprint != "" && given.Fingerprint != last.Fingerprint:
		note(fmt.Sprintf("%s has a new certificate, which is the one that the address names.", key.URL))
	case !isUnverified || given.CA != "" || given.Fingerprint != "":
	case last == nil && certificate.LooksOwn(unverified.UnverifiedCertificates[0]):
		// Any other certificate that no authority vouches for is more likely a mistake, or a Wi-Fi's sign-in page.
		key.Fingerprint = certificate.Fingerprint(unverified.UnverifiedCertificates[0])
		note(fmt.Sprintf("This is the first visit to %s, and the address has no fingerprint. Its certificate is now trusted, and no other will be.\n"+
			"The address from your instructor should end in %s%s", key.URL, fingerprintMark, key.Fingerprint))
		c, err = key.probe(ctx)
	case key.Fingerprint != "":
		// The class may have moved on to a certificate from an authority.
		vouched := Key{URL: key.URL, Token: key.Token}
		if c, err := vouched.probe(ctx); err == nil {
			note(fmt.Sprintf("%s has a new certificate, for which one of this system's authorities vouches.", key.URL))
			return c, vouched, nil
		}
	}
	if err != nil {
		return nil, key, c.unreachable(err)
	}
	return c, key, nil
}

// probe makes a request with no token. It returns a client even if it fails.
func (k Key) probe(ctx context.Context) (*Client, error) {
	config, err := k.tls()
	c := New(k.URL, k.Token, config)
	if err != nil {
		return c, err
	}
	if k.exposed() {
		return c, input.Errorf("%s would carry your token in the clear, so nothing was sent. Write the address with https://, as the server prints it. "+
			"If the class really has no TLS, add --unsafe-no-tls", k.URL)
	}
	ctx, cancel := context.WithTimeout(ctx, getTimeout)
	defer cancel()
	// Pages are outside the limit on requests, which a whole class may share with strangers.
	response, data, err := c.send(ctx, http.MethodGet, "/", nil, nil)
	if err == nil && wantsTLS(data) {
		err = c.refusal(response, data)
	}
	return c, err
}

// exposed reports whether the token would cross a network in the clear without the user's leave.
func (k Key) exposed() bool {
	u, err := url.Parse(k.URL)
	return err == nil && u.Scheme == "http" && !k.NoTLS && !isLoopback(u.Hostname())
}

func (t Trust) tls() (*tls.Config, error) {
	if t.Fingerprint == "" {
		return (&cluster.Network{CA: t.CA}).TLS()
	}
	// The fingerprint takes the place of the usual checks, so the server may go by any name.
	return &tls.Config{InsecureSkipVerify: true, VerifyConnection: func(s tls.ConnectionState) error {
		found := certificate.Fingerprint(s.PeerCertificates[0])
		if found != t.Fingerprint {
			return &tls.CertificateVerificationError{UnverifiedCertificates: s.PeerCertificates, Err: wrongCertificate{t.Fingerprint, found}}
		}
		return nil
	}}, nil
}

// A wrongCertificate is the error for a server whose fingerprint is not the expected one.
type wrongCertificate struct{ expected, found string }

func (w wrongCertificate) Error() string {
	return fmt.Sprintf("the server's certificate has changed, so your token was not sent. Someone may be posing as the server.\n"+
		"  expected %s\n  found    %s\nAsk your instructor for the class's address, and give all of it, with its %s", w.expected, w.found, fingerprintMark)
}

func isLoopback(host string) bool {
	ip, _ := netip.ParseAddr(host)
	return ip.IsLoopback() || strings.EqualFold(host, "localhost")
}

// A Key holds the token for one server, and how to trust that server.
type Key struct {
	URL string `json:"url"`
	// Token is "" for a server that has only been visited with a token from the environment.
	Token string `json:"token"`
	Trust
}

// A Keyring is a file of keys, the last used first, that only its owner can read. A key is sent only to its own URL.
// The keyring "" is empty, and can keep nothing.
type Keyring string

// A keyringFile is a keyring as it is stored.
type keyringFile struct {
	Version int   `json:"version"`
	Keys    []Key `json:"keys"`
}

// keys takes a file that is missing or damaged for an empty one: a token can always be given again.
func (k Keyring) keys() []Key {
	var file keyringFile
	data, _ := os.ReadFile(string(k))
	json.Unmarshal(data, &file)
	return file.Keys
}

// Find returns the key to a server, or with "" the last one with a token that was used.
func (k Keyring) Find(url string) (Key, bool) {
	for _, key := range k.keys() {
		// A stored URL may spell out the usual port.
		if url == "" && key.Token != "" || key.URL == url || key.URL == url+":443" {
			return key, true
		}
	}
	return Key{}, false
}

// Keep stores a key.
func (k Keyring) Keep(key Key) error {
	if k == "" {
		return errors.New("this user has no configuration folder")
	}
	keys := k.keys()
	if len(keys) > 0 && keys[0] == key {
		return nil
	}
	others := slices.DeleteFunc(keys, func(other Key) bool { return other.URL == key.URL })
	if err := os.MkdirAll(filepath.Dir(string(k)), 0o700); err != nil {
		return err
	}
	return WritePrivate(string(k), keyringFile{1, append([]Key{key}, others...)})
}

// WritePrivate writes JSON to a file that only its owner can read, whole or not at all.
func WritePrivate(path string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return fsutil.WriteFile(path, append(data, '\n'), 0o600)
}
