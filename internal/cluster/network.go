package cluster

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats.go"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/sweep"
)

// A Network says how to reach NATS, or how to serve it.
type Network struct {
	// One of Listen and URL is set. URL may list several servers, with commas.
	Listen, URL string
	// Cert and Key are this end's, and CA is what signed the server's. All are PEM files.
	Cert, Key, CA string
	// Credentials is a .creds file for an existing cluster.
	Credentials string
	Token       Token
}

// ParseAddress checks an address to listen on.
func ParseAddress(text string) (string, error) {
	address := strings.TrimPrefix(strings.TrimSpace(text), "nats://")
	if _, port, err := net.SplitHostPort(address); err != nil || !isPort(port) {
		return "", input.Errorf("%s is not an address; write HOST:PORT, as in 127.0.0.1:4222, or :4222 for all of this machine's networks", input.Quote(text))
	}
	return address, nil
}

func isPort(text string) bool {
	_, err := strconv.ParseUint(text, 10, 16)
	return err == nil
}

// ParseURL checks the URLs of some servers. Its errors do not quote them, since they may hold passwords.
func ParseURL(text string) (string, error) {
	servers := strings.Split(text, ",")
	for i, server := range servers {
		server = strings.TrimSpace(server)
		if !strings.Contains(server, "://") {
			server = "nats://" + server
		}
		u, err := url.Parse(server)
		if err != nil || u.Hostname() == "" || !isPort(cmp.Or(u.Port(), "0")) ||
			!(u.Scheme == "ws" || u.Scheme == "wss" || (u.Scheme == "nats" || u.Scheme == "tls") && len(u.Path) <= 1) {
			return "", input.Errorf("that is not the URL of a NATS server; write nats://HOST:PORT or tls://HOST:PORT, as agon run --listen prints it")
		}
		servers[i] = server
	}
	return strings.Join(servers, ","), nil
}

// where names the servers, without their passwords.
func (n *Network) where() string {
	servers := strings.Split(n.URL, ",")
	for i, server := range servers {
		if u, err := url.Parse(server); err == nil {
			u.User = nil
			servers[i] = u.String()
		}
	}
	return strings.Join(servers, ",")
}

// Check finds any mistake in the files, before anything is started.
func (n *Network) Check() error {
	if n.Credentials != "" {
		if _, err := readCredentials(n.Credentials); err != nil {
			return err
		}
	}
	_, err := n.TLS()
	return err
}

// TLS returns nil if no file is named.
func (n *Network) TLS() (*tls.Config, error) {
	switch {
	case n.Cert == "" && n.Key == "" && n.CA == "":
		return nil, nil
	case n.Cert == "" && (n.Key != "" || n.Listen != ""):
		return nil, setting.Errorf("tls-cert", "TLS needs a certificate and its key here; give both --tls-cert and --tls-key")
	case n.Cert != "" && n.Key == "":
		return nil, setting.Errorf("tls-key", "the certificate needs its private key; name that file too")
	}
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if n.CA != "" {
		pem, err := readText(n.CA)
		if err != nil {
			return nil, err
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM([]byte(pem)) {
			return nil, setting.Errorf("tls-ca", "%s holds no certificate; it should be a PEM file, with a line BEGIN CERTIFICATE", input.Line(n.CA))
		}
	}
	if n.Cert != "" {
		cert, certErr := readText(n.Cert)
		key, keyErr := readText(n.Key)
		if err := cmp.Or(certErr, keyErr); err != nil {
			return nil, err
		}
		pair, err := tls.X509KeyPair([]byte(cert), []byte(key))
		if err != nil {
			return nil, setting.Errorf("tls-cert", "%s and %s are not a certificate and its key (%v); both should be PEM files, and the key should have no passphrase", input.Line(n.Cert), input.Line(n.Key), err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

// dial makes one attempt. The connection that it returns reconnects by itself. The password is for an embedded server, or "".
func (n *Network) dial(ctx context.Context, password string, note func(string)) (*nats.Conn, error) {
	options := connectionOptions(note)
	if n.Credentials != "" {
		credentials, err := readCredentials(n.Credentials)
		if err != nil {
			return nil, err
		}
		options = append(options, nats.UserCredentialBytes(credentials))
		password = ""
	}
	config, err := n.TLS()
	if err != nil {
		return nil, err
	} else if config != nil {
		options = append(options, nats.Secure(config))
	}
	conn, err := n.connect(ctx, append(options, nats.Token(password))) // a user in the URL takes its place
	if password != "" && errors.Is(err, nats.ErrAuthorization) {
		// A cluster that needs no login gives its no_auth_user only to clients that send none.
		conn, err = n.connect(ctx, options)
	}
	if err == nil {
		// An account's own limit on messages is announced just after connecting.
		err = conn.FlushTimeout(connectTime)
	}
	if err != nil {
		conn.Close()
		return nil, cmp.Or(context.Cause(ctx), explain(n.where(), err))
	}
	if limit := conn.MaxPayload(); limit < leastPayload {
		conn.Close()
		return nil, input.Errorf("%s takes messages of only %d bytes from this login; raise the max_payload of the server, account or user to %d or more", n.where(), limit, leastPayload)
	}
	return conn, nil
}

// connect heeds the context, as the library does not: it waits seconds for each server that is silent.
func (n *Network) connect(ctx context.Context, options []nats.Option) (*nats.Conn, error) {
	var conn *nats.Conn
	outcome := make(chan error)
	go func() {
		var err error
		conn, err = nats.Connect(n.URL, options...)
		if err != nil {
			err = cmp.Or(n.findRefusal(options), err)
		}
		select {
		case outcome <- err:
		case <-ctx.Done():
			conn.Close()
		}
	}()
	select {
	case err := <-outcome:
		return conn, err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// findRefusal asks each of several servers in turn. The library reports only the last that it tried, which may be one that is down.
func (n *Network) findRefusal(options []nats.Option) error {
	servers := strings.Split(n.URL, ",")
	if len(servers) == 1 {
		return nil
	}
	for _, server := range servers {
		conn, err := nats.Connect(server, options...)
		conn.Close()
		if err != nil && input.IsBad(explain(server, err)) {
			return err
		}
	}
	return nil
}

const (
	connectTime = 5 * time.Second
	// pingEvery finds a frozen server in 4 to 6 s, since the library gives up when a third ping is due.
	pingEvery = 2 * time.Second
)

func connectionOptions(note func(string)) []nats.Option {
	warn := sweep.OnceEach(note)
	return []nats.Option{
		nats.Name("agon"), nats.Timeout(connectTime), nats.PingInterval(pingEvery), nats.NoCallbacksAfterClientClose(),
		nats.MaxReconnects(-1), nats.ReconnectWait(retryEvery), nats.ReconnectJitter(retryEvery/2, retryEvery/2),
		// Requests are repeated anyway, so none need wait for the connection to come back.
		nats.ReconnectBufSize(-1),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			if errors.Is(err, nats.ErrPermissionViolation) {
				warn("warning: " + err.Error() + "; agon needs the subjects agon.>, $JS.API.>, $JS.ACK.> and _INBOX.>")
			}
		}),
	}
}

// explain makes bad input of the errors that waiting will not mend.
func explain(where string, err error) error {
	_, unverified := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case errors.Is(err, nats.ErrAuthorization), errors.Is(err, nats.ErrAuthExpired), errors.Is(err, nats.ErrAuthRevoked):
		return input.Errorf("%s refused the token or login. For a run with --listen, use the token that it printed; for an existing cluster, put its user and password in the URL, or give --nats-creds", where)
	case unverified:
		return input.Errorf("cannot trust %s (%v); name the certificate that signed the server's with --tls-ca, and use a host name that the server's lists", where, err)
	case errors.Is(err, nats.ErrSecureConnWanted):
		return input.Errorf("%s does not offer TLS; start it with --tls-cert and --tls-key, or use nats:// and no --tls flags here", where)
	case strings.Contains(err.Error(), "remote error: tls:"):
		return input.Errorf("%s refused the TLS connection (%v); it may want a certificate of this machine's, in --tls-cert and --tls-key", where, err)
	case errors.Is(err, nats.ErrNoServers):
		return fmt.Errorf("nothing listens at %s", where)
	}
	return fmt.Errorf("cannot reach %s: %w", where, err)
}

// whyClosed says why a connection has given up.
func whyClosed(conn *nats.Conn) error {
	return explain("the server", cmp.Or(conn.LastError(), nats.ErrConnectionClosed))
}

// readCredentials reads and checks a .creds file. The library finds a fault in one only while
// it connects, and reports it like a server that is down. The errors quote nothing from the file.
func readCredentials(path string) ([]byte, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	bad := func(why string) ([]byte, error) {
		return nil, setting.Errorf("nats-creds", "%s %s; get a new .creds file from whoever runs the cluster, and copy it unchanged", input.Line(path), why)
	}
	var credentials []byte
	for line := range strings.Lines(text) { // the library allows no blanks around a line
		credentials = append(credentials, strings.TrimSpace(line)+"\n"...)
	}
	token, _ := jwt.ParseDecoratedJWT(credentials) // it never fails, and leaves the checking to the next call
	user, err := jwt.DecodeUserClaims(token)
	if err != nil {
		return bad("holds no valid NATS user JWT")
	}
	key, err := jwt.ParseDecoratedUserNKey(credentials)
	if err != nil {
		return bad("holds no valid user seed")
	}
	public, _ := key.PublicKey()
	switch expiry := time.Unix(user.Expires, 0); {
	case public != user.Subject && !user.BearerToken:
		return bad("holds the JWT of one user and the seed of another")
	case user.Expires > 0 && time.Now().After(expiry):
		return bad("expired on " + expiry.Format(time.DateTime))
	}
	return credentials, nil
}
