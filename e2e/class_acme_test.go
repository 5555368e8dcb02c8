//go:build unix

package e2e

import (
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/agon/agon/internal/classroom/certificate"
)

const acmeHost = "games.example.edu"

// An authority is enough of an ACME server for one name, which it checks on loopback.
type authority struct {
	*course
	// root is a certificate only so that there is a key to sign with.
	root tls.Certificate

	mu      sync.Mutex
	checked bool
	issued  [][]byte
}

// dial makes a handshake with the class's server, and returns the certificate that it shows.
func (a *authority) dial(name string, protocols ...string) (*x509.Certificate, error) {
	address := regexp.MustCompile(`forwarded to (\S+)\.`).FindStringSubmatch(a.read("server.log"))[1]
	conn, err := tls.Dial("tcp", address, &tls.Config{ServerName: name, NextProtos: protocols, InsecureSkipVerify: true})
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	return conn.ConnectionState().PeerCertificates[0], nil
}

func (a *authority) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	a.mu.Lock()
	defer a.mu.Unlock()
	answer := func(status int, text string) {
		w.WriteHeader(status)
		fmt.Fprint(w, strings.ReplaceAll(text, "@", "http://"+r.Host))
	}
	w.Header().Set("Replay-Nonce", rand.Text())
	w.Header().Set("Location", "http://"+r.Host+"/order")
	switch r.URL.Path {
	case "/":
		answer(200, `{"newNonce": "@/nonce", "newAccount": "@/account", "newOrder": "@/new-order", "meta": {"termsOfService": "@/terms"}}`)
	case "/account":
		answer(201, `{"status": "valid"}`)
	case "/new-order":
		answer(201, `{"status": "pending", "authorizations": ["@/authorization"], "finalize": "@/finalize"}`)
	case "/authorization":
		status := map[bool]string{false: "pending", true: "valid"}[a.checked]
		answer(200, `{"status": "`+status+`", "identifier": {"type": "dns", "value": "`+acmeHost+`"},
			"challenges": [{"type": "tls-alpn-01", "url": "@/challenge", "token": "t"}]}`)
	case "/challenge":
		_, err := a.dial(acmeHost, "acme-tls/1")
		if err != nil {
			answer(400, `{"detail": "the check failed"}`)
			return
		}
		a.checked = true
		answer(200, `{"status": "valid"}`)
	case "/order":
		answer(200, `{"status": "ready", "finalize": "@/finalize"}`)
	case "/finalize":
		a.issue(r)
		answer(200, `{"status": "valid", "certificate": "@/certificate"}`)
	case "/certificate":
		pem.Encode(w, &pem.Block{Type: "CERTIFICATE", Bytes: a.issued[0]})
	}
}

func (a *authority) issue(r *http.Request) {
	var signed struct{ Payload string }
	var order struct{ CSR string }
	json.NewDecoder(r.Body).Decode(&signed)
	payload, _ := base64.RawURLEncoding.DecodeString(signed.Payload)
	json.Unmarshal(payload, &order)
	der, _ := base64.RawURLEncoding.DecodeString(order.CSR)
	request, _ := x509.ParseCertificateRequest(der)
	template := &x509.Certificate{DNSNames: request.DNSNames, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(0, 3, 0)}
	leaf, _ := x509.CreateCertificate(rand.Reader, template, a.root.Leaf, request.PublicKey, a.root.PrivateKey)
	a.issued = append(a.issued, leaf)
}

func TestAClassGetsACertificateByACME(t *testing.T) {
	t.Parallel()
	c := newBOS(t, "languages: [machine]", 1)
	root, err := certificate.In(t.TempDir(), "root").Make(nil)
	c.must(err)
	a := &authority{course: c, root: root}
	mock := httptest.NewServer(a)
	defer mock.Close()
	flags := []string{"--acme", "--acme-directory", mock.URL + "/", "--host", acmeHost}
	c.wants(c.run(2, append([]string{"class", "serve"}, flags...)...), "--acme-accept-terms")

	// The second start finds the certificate in the class's folder.
	for range 2 {
		c.serve(append(flags, "--acme-accept-terms")...)
		c.until("the authority has answered", func() bool { return strings.Contains(c.read("server.log"), "certificate for "+acmeHost) })
		shown, err := a.dial(acmeHost)
		if err != nil {
			t.Fatal(err, c.read("server.log"))
		}
		if _, err := a.dial("other.example.edu"); err == nil {
			t.Error("the server answers to a name that it was not given")
		}
		a.mu.Lock()
		if len(a.issued) != 1 || string(shown.Raw) != string(a.issued[0]) || c.url != "https://"+acmeHost {
			t.Errorf("%d certificates were issued, and %s shows one for %v", len(a.issued), c.url, shown.DNSNames)
		}
		a.mu.Unlock()
		c.kill(syscall.SIGTERM)
	}
}
