package cluster

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"github.com/agon/agon/internal/setting"
)

// An embedded is a NATS server in this process.
type embedded struct {
	*server.Server
	listener net.Listener
	conn     *nats.Conn
	// url is how workers reach it, and ca the file by which they can trust it, if they need one.
	url, ca string
}

func embed(n *Network, k *keys, note func(string)) (*embedded, error) {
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
	e := &embedded{listener: listener}
	e.Server, err = startServer(server.Options{
		DontListen: true, NoSigs: true, Authorization: k.password, AuthTimeout: joinTime.Seconds(),
		JetStream: true, StoreDir: folder, JetStreamMaxMemory: 2 * queueBytes, JetStreamMaxStore: 1,
	})
	if err != nil {
		listener.Close()
		return nil, err
	}
	if e.conn, err = nats.Connect("", append(connectionOptions(note), nats.InProcessServer(e), nats.Token(k.password))...); err != nil {
		e.Shutdown()
		return nil, err
	}
	go relay{e.Server, config, k.password, onceEach(note)}.serve(listener)
	host, _, _ := net.SplitHostPort(n.Listen)
	if ip := net.ParseIP(host); host == "" || ip.IsUnspecified() {
		host, _ = os.Hostname()
	}
	scheme := "nats://"
	if config != nil {
		scheme, host = "tls://", certified(config.Certificates[0].Leaf, host)
		if e.ca = n.CA; e.ca == "" && !publiclyTrusted(config.Certificates[0]) {
			e.ca = n.Cert
		}
	}
	e.url = scheme + net.JoinHostPort(cmp.Or(host, "localhost"), strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	return e, nil
}

// Shutdown closes the port and every connection.
func (e *embedded) Shutdown() {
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

func startServer(options server.Options) (*server.Server, error) {
	s, err := server.NewServer(&options)
	if err != nil {
		return nil, err
	}
	log := &fatalLog{make(chan error, 1)}
	s.SetLogger(log, false, false)
	s.Start() // which returns once it is ready or has failed
	select {
	case err = <-log.fatal:
	default:
		if !s.ReadyForConnections(10 * time.Second) {
			err = errors.New("the server did not start")
		}
	}
	if err != nil {
		s.Shutdown()
		return nil, err
	}
	return s, nil
}

// certified returns the host, or else a name that the certificate is good for.
func certified(leaf *x509.Certificate, host string) string {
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

// A fatalLog keeps only why the server could not start.
type fatalLog struct{ fatal chan error }

func (l *fatalLog) Fatalf(format string, args ...any) {
	err := fmt.Errorf(format, args...)
	for _, arg := range args {
		if cause, ok := arg.(error); ok {
			err = cause
		}
	}
	select {
	case l.fatal <- err:
	default:
	}
}

func (*fatalLog) Noticef(string, ...any) {}
func (*fatalLog) Warnf(string, ...any)   {}
func (*fatalLog) Errorf(string, ...any)  {}
func (*fatalLog) Debugf(string, ...any)  {}
func (*fatalLog) Tracef(string, ...any)  {}
