package cluster

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/agon/agon/internal/sweep"
)

const (
	// mostOffers keep any number of workers busy, and fit in queueBytes many times over.
	mostOffers = 256
	queueBytes = 1 << 20
	// consumerName is shared by all workers, so that each offer goes to one of them.
	consumerName = "workers"
	fetchTime    = 2 * time.Second
)

// A queue is a run's JetStream stream of offers.
type queue struct {
	js jetstream.JetStream
	*line
	// replicas is how many this process last asked for, or 0.
	replicas int
}

func newQueue(l *line) (*queue, error) {
	js, err := jetstream.New(l.conn, jetstream.WithDefaultTimeout(requestTime))
	return &queue{js: js, line: l}, err
}

// put waits for no receipt. The ledger notices an offer that nobody claims, whatever became of it.
func (q *queue) put(o offer) {
	o.Task = sweep.Task{} // it may not fit in a message, so it goes in the grant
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
