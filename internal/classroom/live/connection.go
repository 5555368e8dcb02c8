package live

import (
	"bytes"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
)

// An outbox holds one end's numbered lines of a session until the other end has
// acknowledged them, so that a new connection can take up where the last broke off.
type outbox struct {
	mu sync.Mutex
	// kept starts after so many acknowledged lines, and its first sent bytes have gone to the connection.
	kept         []byte
	acknowledged int64
	sent         int
	conn         *connection
}

// put adds whole lines, and returns the bytes that are now kept. They go at the next flush.
func (o *outbox) put(lines []byte) int {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.kept = append(o.kept, lines...)
	return len(o.kept)
}

func (o *outbox) flush() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.conn != nil && o.sent < len(o.kept) {
		o.conn.wakeWriter()
	}
}

// acknowledge forgets the lines that the other end has, and reports whether it could have that many.
func (o *outbox) acknowledge(received int64) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if received < o.acknowledged {
		return false
	}
	end := 0
	for range received - o.acknowledged {
		i := bytes.IndexByte(o.kept[end:], '\n')
		if i < 0 {
			return false
		}
		end += i + 1
	}
	o.kept = o.kept[:copy(o.kept, o.kept[end:])]
	o.acknowledged = received
	o.sent = max(0, o.sent-end)
	return true
}

// attach sends all that is kept, and all that follows, over a connection.
func (o *outbox) attach(c *connection) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.conn, o.sent = c, 0
	c.outbox.Store(o)
	c.wakeWriter()
}

// take appends about a frame of the lines that a connection has yet to send.
func (o *outbox) take(c *connection, frame []byte) []byte {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.conn != c {
		return frame
	}
	lines := o.kept[o.sent:]
	if len(lines) > frameSize {
		lines = lines[:frameSize+bytes.IndexByte(lines[frameSize:], '\n')+1]
	}
	o.sent += len(lines)
	return append(frame, lines...)
}

// A connection is one WebSocket. Its own goroutine writes, so that nobody else waits for the network.
type connection struct {
	socket *websocket.Conn
	outbox atomic.Pointer[outbox]
	// pace is how long it rests after a frame, so that the next has more lines in it.
	pace  atomic.Int64
	wake  chan struct{}
	frame bytes.Buffer
	// ctx ends when the connection does.
	ctx   context.Context
	close context.CancelFunc

	mu sync.Mutex
	// control holds lines that are not numbered, and go first.
	control []byte
	closing bool
}

// newConnection returns a connection that lasts until it is closed, whatever happens to the context.
func newConnection(conn *websocket.Conn, readLimit int64) *connection {
	c := &connection{socket: conn, wake: make(chan struct{}, 1)}
	c.ctx, c.close = context.WithCancel(context.Background())
	context.AfterFunc(c.ctx, func() { conn.CloseNow() })
	conn.SetReadLimit(readLimit)
	go c.write()
	return c
}

func (c *connection) wakeWriter() {
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

func (c *connection) sendControl(line []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.closing && len(c.control) < frameSize {
		c.control = append(c.control, line...)
		c.wakeWriter()
	}
}

// closeWith says a last line. The other end then closes the connection, or else this one does.
func (c *connection) closeWith(line []byte) {
	c.sendControl(line)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closing = true
	time.AfterFunc(closeTime, c.close)
}

func (c *connection) write() {
	var frame []byte
	for {
		select {
		case <-c.wake:
		case <-c.ctx.Done():
			return
		}
		// The lines that were said before an outbox was attached must go before its own.
		o := c.outbox.Load()
		c.mu.Lock()
		frame = append(frame[:0], c.control...)
		c.control = c.control[:0]
		parting := c.closing
		c.mu.Unlock()
		if o != nil && !parting {
			frame = o.take(c, frame)
		}
		// A context that could end would cost a registration for each frame.
		switch {
		case len(frame) == 0:
		case c.socket.Write(context.Background(), websocket.MessageText, frame) != nil:
			// The reader may still find a bye among what has come.
			time.AfterFunc(closeTime, c.close)
			return
		case len(frame) >= frameSize:
			c.wakeWriter()
		default:
			time.Sleep(time.Duration(c.pace.Load()))
		}
	}
}

// read returns a frame that is good until the next, with a line break at its end. It is for one goroutine.
func (c *connection) read() ([]byte, error) {
	_, r, err := c.socket.Reader(context.Background())
	if err != nil {
		return nil, err
	}
	c.frame.Reset()
	if _, err := c.frame.ReadFrom(r); err != nil {
		return nil, err
	}
	if !bytes.HasSuffix(c.frame.Bytes(), []byte("\n")) {
		c.frame.WriteByte('\n')
	}
	return c.frame.Bytes(), nil
}

// drain reads until the connection ends, since to close with lines unread could lose a bye on its way.
func (c *connection) drain() {
	for range 100 {
		if _, err := c.read(); err != nil {
			return
		}
	}
	<-c.ctx.Done()
}
