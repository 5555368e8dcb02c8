package cluster

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"net"
	"os"
	"strconv"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/sweep"
)

// An embeddedServer is a NATS server in this process.
type embeddedServer struct {
	*server.Server
	listener net.Listener
	conn     *nats.Conn
	// url is how workers reach it, and ca the file by which they can trust it, if they need one.
	url, ca string
}

// embed starts a server, and connects to it.
func embed(n *Network, k *keys, note func(string)) (*embeddedServer, error) {
	config, err := n.TLS()
	if err != nil {
		return nil, err
	}
	// JetStream wants a folder even for streams in memory. It then never uses it, so a killed run need leave none.
	folder, err := os.MkdirTemp("", "agon-nats-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	listener, err := listen(n.Listen, k.port)
	if err != nil {
		return nil, setting.Errorf("listen", "%v; choose an address of this machine, and a free port or port 0", err)
	}
	e := &embeddedServer{listener: listener}
	e.Server, err = server.NewServer(&server.Options{
		DontListen: true, NoSigs: true, Authorization: k.password, AuthTimeout: joinTime.Seconds(),
		JetStream: true, StoreDir: folder, JetStreamMaxMemory: 2 * queueBytes, JetStreamMaxStore: 1,
	})
	if err != nil {
		listener.Close()
		return nil, err
	}
	e.Start() // which returns once the server is ready
	if e.conn, err = nats.Connect("", append(connectionOptions(note), nats.InProcessServer(e), nats.Token(k.password))...); err != nil {
		e.Shutdown()
		return nil, err
	}
	go relay{e.Server, config, k.password, sweep.OnceEach(note)}.serve(listener)
	host, _, _ := net.SplitHostPort(n.Listen)
	if ip := net.ParseIP(host); host == "" || ip.IsUnspecified() {
		host, _ = os.Hostname()
	}
	scheme := "nats://"
	if config != nil {
		scheme = "tls://"
		host = certifiedHost(config.Certificates[0].Leaf, host)
		e.ca = n.CA
		if e.ca == "" && !publiclyTrusted(config.Certificates[0]) {
			e.ca = n.Cert
		}
	}
	e.url = scheme + net.JoinHostPort(cmp.Or(host, "localhost"), strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	return e, nil
}

// Shutdown closes the port and every connection.
func (e *embeddedServer) Shutdown() {
	e.listener.Close()
	e.Server.Shutdown()
}

// listen tries the preferred port first if the address leaves the port open.
func listen(address string, preferred int) (net.Listener, error) {
	host, port, _ := net.SplitHostPort(address)
	if n, _ := strconv.Atoi(port); n == 0 {
		if l, err := net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(preferred))); err == nil {
			return l, nil
		}
	}
	return net.Listen("tcp", address)
}

// certifiedHost returns the host, or else a name that the certificate is good for.
func certifiedHost(leaf *x509.Certificate, host string) string {
	if leaf.VerifyHostname(host) == nil {
		return host
	}
	for _, name := range leaf.DNSNames {
		if name != "" && name[0] != '*' {
			return name
		}
	}
	if len(leaf.IPAddresses) > 0 {
		return leaf.IPAddresses[0].String()
	}
	return host
}

func publiclyTrusted(c tls.Certificate) bool {
	chain := x509.NewCertPool()
	for _, raw := range c.Certificate[1:] {
		if link, err := x509.ParseCertificate(raw); err == nil {
			chain.AddCert(link)
		}
	}
	_, err := c.Leaf.Verify(x509.VerifyOptions{Intermediates: chain})
	return err == nil
}
