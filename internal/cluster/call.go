package cluster

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/gob"
	"errors"
	"slices"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/agon/agon/internal/sweep/store"
)

const (
	// largestPart lets heartbeats pass between parts on a slow line.
	largestPart = 256 << 10
	// envelopeBytes is more than an envelope and its seal add to a part.
	envelopeBytes = 1 << 10
	// leastPayload is the lowest limit on a message that leaves room for JetStream's own requests.
	leastPayload = 4 << 10
)

// partSizeFor returns the size of a part that fits in a message. The limit is on what a connection sends, so each end has its own.
// Ask once: for a moment after reconnecting, the library reports the server's limit and not the account's.
func partSizeFor(conn *nats.Conn) int { return min(largestPart, int(conn.MaxPayload())-envelopeBytes) }

// An envelope is one NATS message. A request or reply past the size of a part is a parcel,
// which goes in parts under its hash, and the envelope only names it.
type envelope struct {
	Body []byte
	// Sender keeps apart two uploads of the same content.
	Hash, Sender string
	Offset, Size int
	// Again says that the parcel has been forgotten.
	Again bool
}

func encode(value any) []byte {
	var b bytes.Buffer
	if err := gob.NewEncoder(&b).Encode(value); err != nil {
		panic(err) // only a type that gob cannot encode fails
	}
	return b.Bytes()
}

func decode(data []byte, value any) error {
	return gob.NewDecoder(bytes.NewReader(data)).Decode(value)
}

// A line carries a worker's requests, of any size.
type line struct {
	conn *nats.Conn
	*keys
	// bulk lets one part at a time onto the connection.
	bulk     chan struct{}
	partSize int
}

func newLine(conn *nats.Conn, k *keys) *line {
	return &line{conn, k, make(chan struct{}, 1), partSizeFor(conn)}
}

var errAgain = errors.New("a parcel was lost")

// ask repeats a request until it is answered or the context ends, so every request is one that may arrive twice.
func ask[Reply any](ctx context.Context, l *line, on string, request any) (reply Reply, err error) {
	c, body := &call{line: l, patience: time.Second}, encode(request)
	for {
		answer, err := c.make(ctx, on, body)
		if err == nil {
			return reply, decode(answer, &reply)
		} else if err != errAgain {
			return reply, err
		}
	}
}

// tell sends a small request once, and wants no answer.
func (l *line) tell(on string, request any) {
	l.conn.Publish(l.subject(on), l.seal(l.subject(on), envelope{Body: encode(request)}))
	if l.conn.IsConnected() {
		l.conn.FlushTimeout(time.Second)
	}
}

// try sends one envelope once.
func (l *line) try(ctx context.Context, on string, out envelope, patience time.Duration) (in envelope, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	request := l.seal(l.subject(on), out)
	reply, err := l.conn.RequestWithContext(ctx, l.subject(on), request)
	if err != nil {
		return in, err
	}
	return in, l.open(answering(request), reply.Data, &in)
}

// A call is one request. Its patience grows, since a large parcel may take long to store.
type call struct {
	*line
	patience time.Duration
}

func (c *call) make(ctx context.Context, on string, body []byte) ([]byte, error) {
	out := envelope{Body: body}
	if len(body) > c.partSize {
		out, c.patience = envelope{Hash: store.Hash(body), Sender: rand.Text()}, max(c.patience, 5*time.Second)
		for part := range slices.Chunk(body, c.partSize) {
			if _, err := c.part(ctx, onUpload, envelope{Body: part, Hash: out.Hash, Sender: out.Sender, Offset: out.Size, Size: len(body)}); err != nil {
				return nil, err
			}
			out.Size += len(part)
		}
	}
	in, err := c.exchange(ctx, on, out)
	if err != nil || in.Hash == "" {
		return in.Body, err
	}
	whole := make([]byte, 0, in.Size)
	for len(whole) < in.Size {
		part, err := c.part(ctx, onDownload, envelope{Hash: in.Hash, Offset: len(whole)})
		if err != nil {
			return nil, err
		}
		whole = append(whole, part.Body...)
	}
	if store.Hash(whole) != in.Hash {
		return nil, errAgain
	}
	return whole, nil
}

func (c *call) part(ctx context.Context, on string, out envelope) (envelope, error) {
	select {
	case c.bulk <- struct{}{}:
		defer func() { <-c.bulk }()
		return c.exchange(ctx, on, out)
	case <-ctx.Done():
		return envelope{}, context.Cause(ctx)
	}
}

func (c *call) exchange(ctx context.Context, on string, out envelope) (envelope, error) {
	for {
		in, err := c.try(ctx, on, out, c.patience)
		switch {
		case err == nil && in.Again:
			return in, errAgain
		case err == nil:
			return in, nil
		case c.conn.IsClosed():
			return in, closure(c.conn)
		case errors.Is(err, context.DeadlineExceeded) && on != onJoin: // joining may be waiting for a coordinator to start
			c.patience = min(2*c.patience, 10*time.Minute)
		}
		if err := pause(ctx, retryEvery); err != nil {
			return in, err
		}
	}
}
