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
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/semaphore"

	"github.com/agon/agon/internal/parallel"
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

// An envelope is one NATS message. A request or reply that is too large for one
// is a transfer. That goes in parts under its hash, and the envelope only names it.
type envelope struct {
	Body []byte
	// Sender keeps apart two uploads of the same content.
	Hash, Sender string
	Offset, Size int
	// Again says that the transfer has been forgotten.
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

// An rpcClient sends sealed requests of any size.
type rpcClient struct {
	conn *nats.Conn
	js   jetstream.JetStream
	*keys
	// parts lets one part at a time onto the connection.
	parts    *semaphore.Weighted
	partSize int
}

func newRPCClient(conn *nats.Conn, k *keys) *rpcClient {
	js, _ := jetstream.New(conn, jetstream.WithDefaultTimeout(requestTime)) // only a bad option fails
	return &rpcClient{conn, js, k, semaphore.NewWeighted(1), partSizeFor(conn)}
}

var errAgain = errors.New("a transfer was lost")

// ask repeats a request until it is answered or the context ends, so every request is one that may arrive twice.
func ask[Reply any](ctx context.Context, client *rpcClient, on string, request any) (reply Reply, err error) {
	c := &call{rpcClient: client, patience: time.Second}
	body := encode(request)
	answer, err := c.send(ctx, on, body)
	for err == errAgain {
		answer, err = c.send(ctx, on, body)
	}
	if err != nil {
		return reply, err
	}
	return reply, decode(answer, &reply)
}

// publish sends a small value once, to whoever listens.
func (c *rpcClient) publish(on string, value any) {
	c.conn.Publish(c.subject(on), c.seal(c.subject(on), value))
}

// tell sends a small request once, and waits only until the NATS server has it.
func (c *rpcClient) tell(on string, request any) {
	c.publish(on, envelope{Body: encode(request)})
	if c.conn.IsConnected() {
		c.conn.FlushTimeout(time.Second)
	}
}

// try sends one envelope once.
func (c *rpcClient) try(ctx context.Context, on string, out envelope, patience time.Duration) (in envelope, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	request := c.seal(c.subject(on), out)
	reply, err := c.conn.RequestWithContext(ctx, c.subject(on), request)
	if err != nil {
		return in, err
	}
	return in, c.open(replyPurpose(request), reply.Data, &in)
}

// A call is one request. Its patience grows, since a large request may take long to store.
type call struct {
	*rpcClient
	patience time.Duration
}

func (c *call) send(ctx context.Context, on string, body []byte) ([]byte, error) {
	out := envelope{Body: body}
	if len(body) > c.partSize {
		out = envelope{Hash: store.Hash(body), Sender: rand.Text()}
		c.patience = max(c.patience, 5*time.Second)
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
	if err := c.parts.Acquire(ctx, 1); err != nil {
		return envelope{}, err
	}
	defer c.parts.Release(1)
	return c.exchange(ctx, on, out)
}

// exchange repeats one envelope until it is answered.
func (c *call) exchange(ctx context.Context, on string, out envelope) (envelope, error) {
	for {
		in, err := c.try(ctx, on, out, c.patience)
		switch {
		case err == nil && in.Again:
			return in, errAgain
		case err == nil:
			return in, nil
		case c.conn.IsClosed():
			return in, whyClosed(c.conn)
		case errors.Is(err, context.DeadlineExceeded) && on == onJoin: // a coordinator may start at any moment
			c.patience = min(2*c.patience, DefaultLease)
		case errors.Is(err, context.DeadlineExceeded):
			c.patience = min(2*c.patience, 10*time.Minute)
		}
		if err := parallel.Sleep(ctx, retryEvery); err != nil {
			return in, err
		}
	}
}
