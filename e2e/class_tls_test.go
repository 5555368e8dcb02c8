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
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/agon/agon/internal/classroom/certificate"
	"github.com/agon/agon/internal/testutil"
)

// serveToAll serves a class on every network, and returns the port. The tests still call it through loopback.
func (c *course) serveToAll(port string, flags ...string) string {
	c.serve(append([]string{"--addr", "0.0.0.0:" + port}, flags...)...)
	c.url = strings.TrimSpace(c.url)
	return testutil.Must(url.Parse(c.url)).Port()
}

func TestAClassHasItsOwnCertificateBeyondLoopback(t *testing.T) {
	t.Parallel()
	c := newBOS(t, "languages: [machine]", 2)
	c.write("m.yaml", stubbornMachine)
	port := c.serveToAll("0")
	first := c.url
	bare, fingerprint, _ := strings.Cut(first, "#")
	c.wants(c.read("server.log"), ":"+port+"/#"+fingerprint)
	c.wants(c.submit(0, "1", "m.yaml"), "version 1 in bos: accepted")

	plain := strings.Replace(bare, "https", "http", 1)
	c.wants(c.run(2, "submit", "m.yaml", "--url", plain, "--token", c.tokens["1"]), "with https://")
	response, err := http.Get(plain)
	c.must(err)
	page, _ := io.ReadAll(response.Body)
	response.Body.Close()
	c.wants(string(page), "with https://")

	// A token from the environment is not kept, but the certificate is.
	shared := *c
	shared.env = []string{"XDG_CONFIG_HOME=" + filepath.Join(c.dir, "shared"), "AGON_CLASS_TOKEN=" + c.tokens["2"], "AGON_CLASS_URL=" + bare}
	shared.background(shared.command("join", bare, "m.yaml"), "laptop.log")
	c.until("the laptop is present", func() bool { return strings.Contains(c.run(0, "class", "status"), "present") })
	c.wants(c.read("laptop.log"), "first visit")
	ring := c.read("shared/agon/classes.json")
	if strings.Contains(ring, c.tokens["2"]) || !strings.Contains(ring, strings.TrimPrefix(fingerprint, "sha256=")) {
		t.Error("the keyring is", ring)
	}

	c.run(0, "class", "backup", "copy")
	c.kill(syscall.SIGTERM)
	c.serveToAll(port, "--class", "copy")
	c.wants(c.run(0, "submit", "m.yaml"), "version 2 in bos: accepted")
	if key, err := os.Stat(filepath.Join(c.dir, "copy/class-data/tls/server.key")); c.url != first || err != nil || key.Mode().Perm() != 0o600 {
		t.Errorf("the backup is at %s, and its key is %v, %v", c.url, key, err)
	}
	c.kill(syscall.SIGTERM)

	c.write("class-data/tls/server.key", "")
	c.wants(c.run(2, "class", "serve", "--addr", "0.0.0.0:0"), "restore both from a backup")
	c.must(os.RemoveAll(filepath.Join(c.dir, "class-data/tls")))
	c.serveToAll(port)
	c.wants(c.run(2, "submit", "m.yaml"), "certificate has changed")
	c.wants(c.run(2, "class", "status", "--url", bare), "certificate has changed")
	c.wants(shared.run(2, "submit", "m.yaml"), "certificate has changed")
	c.wants(c.run(0, "submit", "m.yaml", "--url", c.url), "accepted")
	c.until("the laptop has refused it", func() bool { return strings.Contains(c.read("laptop.log"), "certificate has changed") })
	if log := c.read("server.log"); strings.Contains(log, "handshake") {
		t.Error("refusals fill the log:", log)
	}
}

func TestAClassKeepsItsTokensWhenItTakesUpTLS(t *testing.T) {
	t.Parallel()
	c := newBOS(t, "languages: [machine]", 1)
	c.write("m.yaml", stubbornMachine)
	port := c.serveToAll("0", "--unsafe-no-tls", "--workers", ":0")
	c.wants(c.url, "http://")
	c.wants(c.read("server.log"), "agon worker nats://")
	c.wants(c.submit(0, "1", "m.yaml"), "accepted")
	c.kill(syscall.SIGTERM)

	c.serveToAll(port, "--workers", ":0")
	c.wants(c.run(2, "submit", "m.yaml"), "with https://")
	c.wants(c.run(0, "submit", "m.yaml", "--url", c.url), "version 2 in bos: accepted")
	c.joinWorker("worker.log")
}

// joinWorker runs the command that the server printed, through loopback, and waits until the worker has joined.
func (c *course) joinWorker(log string) {
	c.Helper()
	printed := regexp.MustCompile(`agon worker tls://\S+:(\d+) --token (\S+) --tls-ca '?([^']+?)'? --wait`).FindStringSubmatch(c.read("server.log"))
	if printed == nil {
		c.Fatal(c.read("server.log"))
	}
	c.background(c.command("worker", "tls://127.0.0.1:"+printed[1], "--token", printed[2], "--tls-ca", printed[3]), log)
	c.until("the worker has joined", func() bool { return strings.Contains(c.read(log), "Joined") })
}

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
	a := &authority{course: c, root: testutil.Must(certificate.In(t.TempDir(), "root").Make(nil))}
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
