package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	// mostOffers keep any number of workers busy, and fit in queueBytes however many spans they have.
	mostOffers = 256
	queueBytes = 32 << 20
	// consumerName is shared by all workers, so that each offer goes to one of them.
	consumerName = "workers"
	fetchTime    = 2 * time.Second
)

// A queue is a run's JetStream stream of offers.
type queue struct {
	js jetstream.JetStream
	*line
}

func newQueue(l *line) (*queue, error) {
	js, err := jetstream.New(l.conn)
	return &queue{js, l}, err
}

func (q *queue) stream() string { return "agon-" + q.name }

// reset leaves the queue empty, and makes it if need be. An offer that is taken and not claimed comes again after claimTime.
func (q *queue) reset(ctx context.Context, claimTime time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	stream, err := q.js.Stream(ctx, q.stream())
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		config := jetstream.StreamConfig{
			Name: q.stream(), Description: "tasks of an agon run", Subjects: []string{q.subject(onOffer)},
			Retention: jetstream.WorkQueuePolicy, Storage: jetstream.MemoryStorage, MaxBytes: queueBytes, MaxAge: 24 * time.Hour,
		}
		if stream, err = q.js.CreateStream(ctx, config); err != nil { // a cluster may allow only files
			config.Storage = jetstream.FileStorage
			stream, err = q.js.CreateStream(ctx, config)
		}
	}
	if err == nil {
		err = stream.Purge(ctx)
	}
	if err == nil {
		_, err = stream.CreateOrUpdateConsumer(ctx, jetstream.ConsumerConfig{
			Durable: consumerName, AckPolicy: jetstream.AckExplicitPolicy, AckWait: claimTime, MaxWaiting: 1 << 16,
		})
	}
	if err != nil {
		return fmt.Errorf("cannot make a stream of %d MiB on the NATS server (%w); it needs JetStream, as with nats-server -js", queueBytes>>20, err)
	}
	return nil
}

func (q *queue) remove() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	q.js.DeleteStream(ctx, q.stream())
}

// put waits for no receipt. The ledger notices an offer that nobody claims, whatever became of it.
func (q *queue) put(o offer) {
	q.conn.Publish(q.subject(onOffer), q.seal(q.subject(onOffer), o))
}

// A taker draws offers from a queue. Only one goroutine may use it.
type taker struct {
	*queue
	consumer jetstream.Consumer
}

// take passes on up to so many offers as they come, for a short while. Each message must then be acknowledged.
func (t *taker) take(ctx context.Context, most int, f func(offer, jetstream.Msg)) (err error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTime)
	defer cancel()
	if t.consumer == nil {
		if t.consumer, err = t.js.Consumer(ctx, t.stream(), consumerName); err != nil {
			return err
		}
	}
	batch, err := t.consumer.Fetch(most, jetstream.FetchContext(ctx))
	if err != nil {
		return err
	}
	for m := range batch.Messages() {
		var o offer
		if t.open(t.subject(onOffer), m.Data(), &o) != nil {
			m.Ack()
			continue
		}
		f(o, m)
	}
	if errors.Is(batch.Error(), context.DeadlineExceeded) {
		return nil
	}
	return batch.Error()
}
