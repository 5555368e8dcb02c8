package live

import (
	"bytes"
	"context"
	"errors"
	"net"
	"sync"
	"time"
)

// A pipeListener is a network in memory, on which a test's time can be fake.
type pipeListener struct {
	conns  chan net.Conn
	closed chan struct{}
	close  func()
}

func listenOnPipes() *pipeListener {
	l := &pipeListener{conns: make(chan net.Conn), closed: make(chan struct{})}
	l.close = sync.OnceFunc(func() { close(l.closed) })
	return l
}

func (l *pipeListener) Accept() (net.Conn, error) {
	select {
	case c := <-l.conns:
		return c, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *pipeListener) Close() error   { l.close(); return nil }
func (l *pipeListener) Addr() net.Addr { return &net.UnixAddr{Name: "pipe"} }

func (l *pipeListener) dial() (net.Conn, error) {
	near, far := net.Pipe()
	select {
	case l.conns <- far:
		return near, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

// A network is one laptop's way to the server. It delays all that passes, and can fail.
type network struct {
	reach func() (net.Conn, error)
	delay time.Duration

	mu    sync.Mutex
	down  bool
	conns []*slowConn
}

func (w *network) dial(context.Context, string, string) (net.Conn, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.down {
		return nil, errors.New("no route to host")
	}
	far, err := w.reach()
	if err != nil {
		return nil, err
	}
	c := newSlowConn(far, w.delay)
	w.conns = append(w.conns, c)
	return c, nil
}

// fail loses whatever is on its way. If it fails silently, neither end is told.
func (w *network) fail(silently bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, c := range w.conns {
		c.lose()
		if !silently {
			c.Close()
			c.Conn.Close()
		}
	}
	w.down = true
}

func (w *network) mend() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.down = false
}

// outage fails for a while.
func (w *network) outage(length time.Duration, silently bool) {
	w.fail(silently)
	time.Sleep(length)
	w.mend()
}

// A packet with no data is the end of its connection.
type packet struct {
	data []byte
	due  time.Time
}

type slowConn struct {
	net.Conn
	delay        time.Duration
	in, out      chan packet
	rest         []byte
	closed, lost chan struct{}
	close, lose  func()
}

func newSlowConn(far net.Conn, delay time.Duration) *slowConn {
	c := &slowConn{Conn: far, delay: delay, in: make(chan packet, 1024), out: make(chan packet, 1024), closed: make(chan struct{}), lost: make(chan struct{})}
	c.lose = sync.OnceFunc(func() { close(c.lost) })
	c.close = sync.OnceFunc(func() {
		close(c.closed)
		c.out <- packet{nil, time.Now().Add(delay)}
	})
	go func() {
		for buffer, n := make([]byte, 32<<10), 1; n > 0; {
			n, _ = far.Read(buffer)
			select {
			case c.in <- packet{bytes.Clone(buffer[:n]), time.Now().Add(delay)}:
			case <-c.closed:
			}
		}
	}()
	go func() {
		for p := range c.out {
			switch arrived := c.arrives(p); {
			case p.data == nil && arrived:
				far.Close()
				return
			case p.data == nil:
				return
			case arrived:
				far.Write(p.data)
			}
		}
	}()
	return c
}

func (c *slowConn) arrives(p packet) bool {
	time.Sleep(time.Until(p.due))
	select {
	case <-c.lost:
		return false
	default:
		return true
	}
}

func (c *slowConn) Read(b []byte) (int, error) {
	for len(c.rest) == 0 {
		select {
		case p := <-c.in:
			if !c.arrives(p) {
				continue
			}
			c.rest = p.data
			if len(p.data) == 0 {
				c.Close()
			}
		case <-c.closed:
			return 0, net.ErrClosed
		}
	}
	n := copy(b, c.rest)
	c.rest = c.rest[n:]
	return n, nil
}

func (c *slowConn) Write(b []byte) (int, error) {
	select {
	case c.out <- packet{bytes.Clone(b), time.Now().Add(c.delay)}:
		return len(b), nil
	case <-c.closed:
		return 0, net.ErrClosed
	}
}

func (c *slowConn) Close() error { c.close(); return nil }
