package cluster

import (
	"bufio"
	"bytes"
	"crypto/subtle"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/agon/agon/internal/connlimit"
)

// joinTime is how long a new connection has for its TLS handshake and its password.
const joinTime = 10 * time.Second

// A relay passes workers' connections to the embedded server. That server could listen itself, but its
// only limit refuses new connections, so idle strangers would either lock workers out or use up the open files.
type relay struct {
	server *server.Server
	// tls is nil for none.
	tls      *tls.Config
	password string
	note     func(string)
}

// serve returns when the listener is closed.
func (r relay) serve(l net.Listener) {
	limited := connlimit.Listen(l, connlimit.ForWorkers())
	for {
		conn, err := limited.Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			time.Sleep(retryEvery) // the process may be out of files for a moment
		default:
			go r.pass(conn.(*connlimit.Conn))
		}
	}
}

// pass follows the opening of NATS's protocol, which is INFO, any TLS handshake and CONNECT. It then only copies.
func (r relay) pass(conn *connlimit.Conn) {
	defer conn.Close()
	inner, err := r.server.InProcessConn()
	if err != nil {
		return
	}
	defer inner.Close()
	conn.SetDeadline(time.Now().Add(joinTime))
	fromServer := bufio.NewReader(inner)
	info, err := fromServer.ReadBytes('\n')
	if err != nil {
		return
	}
	var worker net.Conn = conn
	if r.tls != nil {
		info = bytes.Replace(info, []byte("{"), []byte(`{"tls_required":true,`), 1)
		worker = tls.Server(conn, r.tls)
	}
	conn.Write(info) // if this fails, so does the next read
	fromWorker := bufio.NewReader(worker)
	connect, err := fromWorker.ReadSlice('\n')
	if err != nil {
		return
	}
	if !r.hasPassword(connect) {
		r.note(fmt.Sprintf("Refused a connection from %v, which lacks this run's token", conn.RemoteAddr().(*net.TCPAddr).IP))
		io.WriteString(worker, "-ERR 'Authorization Violation'\r\n")
		return
	}
	conn.Keep()
	conn.SetDeadline(time.Time{})
	go func() {
		defer conn.Close()
		defer inner.Close()
		inner.Write(connect)
		io.Copy(inner, fromWorker)
	}()
	io.Copy(worker, fromServer)
}

// hasPassword reports whether a CONNECT line has the password.
func (r relay) hasPassword(connect []byte) bool {
	var options server.ClientOpts
	err := json.Unmarshal(bytes.TrimPrefix(connect, []byte("CONNECT")), &options)
	return err == nil && subtle.ConstantTimeCompare([]byte(options.Token), []byte(r.password)) == 1
}
