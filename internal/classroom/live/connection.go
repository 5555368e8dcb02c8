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
	// kept starts after so many acknowledged lines, and its first sent bytes have gone to the link.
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
	end := 0
	for range received - min(received, o.acknowledged) {
		i := bytes.IndexByte(o.kept[end:], '\n')
		if i < 0 {
			return false
		}
		end += i + 1
	}
	if received < o.acknowledged {
		return false
	}
	o.kept, o.acknowledged, o.sent = o.kept[:copy(o.kept, o.kept[end:])], received, max(0, o.sent-end)
	return true
}

// attach sends all that is kept, and all that follows, over a link.
func (o *outbox) attach(l *connection) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.conn, o.sent = l, 0
	l.outbox.Store(o)
	l.wakeWriter()
}

// enqueue appends about a frame of the lines that a link has yet to send.
func (o *outbox) take(l *connection, frame []byte) []byte {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.conn != l {
		return frame
	}
	lines := o.kept[o.sent:]
	if len(lines) > frameSize {
		lines = lines[:frameSize+bytes.IndexByte(lines[frameSize:], '\n')+1]
	}
	o.sent += len(lines)
	return append(frame, lines...)
}

// A connection is one connection. Its own goroutine writes, so that nobody else waits for the network.
type connection struct {
	socket *websocket.Conn
	outbox atomic.Pointer[outbox]
	// pace is how long it rests after a frame, so that the next has more lines in it.
	pace  atomic.Int64
	wake  chan struct{}
	frame bytes.Buffer
	// ctx ends when the link does.
	ctx   context.Context
	close context.CancelFunc

	mu sync.Mutex
	// control holds lines that are not numbered, and go first.
	control []byte
	closing bool
}

// newConnection returns a link that lasts until it is cut, whatever happens to the context.
func newConnection(conn *websocket.Conn, readLimit int64) *connection {
	l := &connection{socket: conn, wake: make(chan struct{}, 1)}
	l.ctx, l.close = context.WithCancel(context.Background())
	context.AfterFunc(l.ctx, func() { conn.CloseNow() })
	conn.SetReadLimit(readLimit)
	go l.write()
	return l
}

func (l *connection) wakeWriter() {
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

func (l *connection) sendControl(line []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.closing && len(l.control) < frameSize {
		l.control = append(l.control, line...)
		l.wakeWriter()
	}
}

// closeWith says a last line. The other end then closes the connection, or else this one does.
func (l *connection) closeWith(line []byte) {
	l.sendControl(line)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closing = true
	time.AfterFunc(closeTime, l.close)
}

func (l *connection) write() {
	var frame []byte
	for {
		select {
		case <-l.wake:
		case <-l.ctx.Done():
			return
		}
		// The lines that were said before an outbox was attached must go before its own.
		o := l.outbox.Load()
		l.mu.Lock()
		frame, l.control = append(frame[:0], l.control...), l.control[:0]
		parting := l.closing
		l.mu.Unlock()
		if o != nil && !parting {
			frame = o.take(l, frame)
		}
		// A context that could end would cost a registration for each frame.
		switch {
		case len(frame) == 0:
		case l.socket.Write(context.Background(), websocket.MessageText, frame) != nil:
			// The reader may still find a bye among what has come.
			time.AfterFunc(closeTime, l.close)
			return
		case len(frame) >= frameSize:
			l.wakeWriter()
		default:
			time.Sleep(time.Duration(l.pace.Load()))
		}
	}
}

// read returns a frame that is good until the next, with a line break at its end. It is for one goroutine.
func (l *connection) read() ([]byte, error) {
	_, r, err := l.socket.Reader(context.Background())
	if err != nil {
		return nil, err
	}
	l.frame.Reset()
	if _, err := l.frame.ReadFrom(r); err != nil {
		return nil, err
	}
	if !bytes.HasSuffix(l.frame.Bytes(), []byte("\n")) {
		l.frame.WriteByte('\n')
	}
	return l.frame.Bytes(), nil
}

// drain reads until the link ends, since to close with lines unread could lose a bye on its way.
func (l *connection) drain() {
	for range 100 {
		if _, err := l.read(); err != nil {
			return
		}
	}
	<-l.ctx.Done()
}
