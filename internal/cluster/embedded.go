package cluster

import (
	"cmp"
	"crypto/subtle"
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
	conn *nats.Conn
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
	host, portText, _ := net.SplitHostPort(n.Listen)
	port, _ := strconv.Atoi(portText)
	options := server.Options{
		Host: host, Port: cmp.Or(port, k.port), NoSigs: true, TLSConfig: config, TLSTimeout: 10, AuthTimeout: 10,
		CustomClientAuthentication: doorkeeper{k.password, onceEach(note)},
		JetStream:                  true, StoreDir: folder, JetStreamMaxMemory: 2 * queueBytes, JetStreamMaxStore: 1,
	}
	e := new(embedded)
	if e.Server, err = startServer(options); err != nil && port == 0 {
		options.Port = server.RANDOM_PORT
		e.Server, err = startServer(options)
	}
	if err != nil {
		return nil, setting.Errorf("listen", "%v; choose an address of this machine, and a free port or port 0", err)
	}
	if e.conn, err = nats.Connect("", append(connectionOptions(note), nats.InProcessServer(e), nats.Token(k.password))...); err != nil {
		e.Shutdown()
		return nil, err
	}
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
	e.url = scheme + net.JoinHostPort(cmp.Or(host, "localhost"), strconv.Itoa(e.Addr().(*net.TCPAddr).Port))
	return e, nil
}

func startServer(options server.Options) (*server.Server, error) {
	s, err := server.NewServer(&options)
	if err != nil {
		return nil, err
	}
	log := &fatalLog{make(chan error, 1)}
	s.SetLogger(log, false, false)
	s.Start() // which returns once it listens or has failed to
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

// A doorkeeper admits the connections that know the password.
type doorkeeper struct {
	password string
	note     func(string)
}

func (d doorkeeper) Check(c server.ClientAuthentication) bool {
	if subtle.ConstantTimeCompare([]byte(c.GetOpts().Token), []byte(d.password)) == 1 {
		return true
	}
	if address, ok := c.RemoteAddress().(*net.TCPAddr); ok {
		d.note(fmt.Sprintf("Refused a connection from %v, which lacks this run's token", address.IP))
	}
	return false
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
