//go:build unix

package e2e

import (
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

// serveToAll serves a class on every network, and returns the port. The tests still call it through loopback.
func (c *course) serveToAll(port string, flags ...string) string {
	c.serve(append([]string{"--addr", "0.0.0.0:" + port}, flags...)...)
	c.url = strings.TrimSpace(c.url)
	u, err := url.Parse(c.url)
	c.must(err)
	return u.Port()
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
