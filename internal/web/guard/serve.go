package guard

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/agon/agon/internal/connlimit"
)

// Serve serves next behind the guard until the context ends. It then cancels
// every request, and waits a little for their handlers to end what they started.
func (g Guard) Serve(ctx context.Context, l net.Listener, next http.Handler) error {
	var busy sync.RWMutex // unlike Shutdown, it also waits for WebSockets
	next = g.Wrap(next)
	server := &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			busy.RLock()
			defer busy.RUnlock()
			next.ServeHTTP(w, r)
		}),
		BaseContext: func(net.Listener) context.Context { return ctx },
		ConnContext: func(ctx context.Context, c net.Conn) context.Context {
			return context.WithValue(ctx, connKey{}, limitedConn(c))
		},
		ConnState: func(c net.Conn, state http.ConnState) {
			if state == http.StateHijacked { // a WebSocket, whose route has admitted it and has a limit of its own
				limitedConn(c).Keep()
			}
		},
		ReadHeaderTimeout: 10 * time.Second, WriteTimeout: 2 * time.Minute, IdleTimeout: 2 * time.Minute,
		MaxHeaderBytes: 128 << 10, ErrorLog: log.New(serverLog{g.Log}, "", 0),
	}
	l = connlimit.Listen(l, cmp.Or(g.Connections, connlimit.ForPages()))
	if g.TLS != nil {
		l = tlsListener{l, g.TLS}
	}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(l); !errors.Is(err, http.ErrServerClosed) {
		return fmt.Errorf("cannot go on serving: %w", err)
	}
	idle := make(chan struct{})
	go func() {
		busy.Lock()
		defer busy.Unlock()
		close(idle)
	}()
	select {
	case <-idle:
	case <-time.After(3 * time.Second):
	}
	return nil
}

// connKey finds a request's [*connlimit.Conn] in its context.
type connKey struct{}

// limitedConn returns the connection below any TLS.
func limitedConn(c net.Conn) *connlimit.Conn {
	if secured, ok := c.(*tls.Conn); ok {
		c = secured.NetConn().(*tlsOnlyConn).Conn
	}
	return c.(*connlimit.Conn)
}

// A serverLog leaves out failed handshakes, which any stranger can cause, and every browser that warns of the certificate does.
type serverLog struct{ *log.Logger }

func (l serverLog) Write(line []byte) (int, error) {
	if !bytes.Contains(line, []byte("TLS handshake error")) {
		l.Printf("%s", line)
	}
	return len(line), nil
}

// A tlsListener is like that of [tls.NewListener], but tells a client that speaks plain HTTP what to do.
type tlsListener struct {
	net.Listener
	config *tls.Config
}

func (l tlsListener) Accept() (net.Conn, error) {
	c, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return tls.Server(&tlsOnlyConn{Conn: c, reader: bufio.NewReader(c)}, l.config), nil
}

// A tlsOnlyConn answers plain HTTP with what to do instead. A redirect would hide that a token may have been sent in the clear.
type tlsOnlyConn struct {
	net.Conn
	reader  *bufio.Reader
	checked bool
}

const (
	handshakeRecord = 22
	useHTTPS        = "HTTP/1.0 400 Bad Request\r\nContent-Type: text/plain\r\n\r\n" +
		"You sent an HTTP request to an HTTPS server. Write its address with https:// at the start.\n"
)

func (c *tlsOnlyConn) Read(p []byte) (int, error) {
	if !c.checked {
		first, err := c.reader.Peek(1)
		if err != nil {
			return 0, err
		}
		if first[0] != handshakeRecord {
			io.WriteString(c.Conn, useHTTPS)
			return 0, io.EOF
		}
		c.checked = true
	}
	return c.reader.Read(p)
}
