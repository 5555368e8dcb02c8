package cluster

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	// mostOffers of a run keep any number of workers busy, and fit in queueBytes many times over.
	mostOffers = 256
	queueBytes = 1 << 20
	// fetchTime is how long one request for an offer waits. A request to a server that has died is never answered.
	fetchTime = 2 * time.Second
)

// A queue is a coordinator's JetStream stream of offers. Each run has a subject
// in it, and a consumer that all workers share, so that each offer goes to one of them.
type queue struct {
	*rpcClient

	// resetting lets one run at a time change the stream, and guards replicas.
	resetting sync.Mutex
	// replicas is how many this process last asked for, or 0.
	replicas int
}

// consumerName is the same when a run is resumed, so an account that allows one consumer is enough.
func consumerName(run int) string { return "run-" + strconv.Itoa(run) }

func offersOf(run int) string { return onOffer + strconv.Itoa(run) }

// offer waits for no receipt. The lease table notices an offer that nobody claims, whatever became of it.
// The task itself may not fit in a message, so it goes in the reply to the claim.
func (q *queue) offer(run int, task uint64) { q.publish(offersOf(run), task) }

// An offerReader takes the offers of one run. Only one goroutine may use it.
type offerReader struct {
	*rpcClient
	run      int
	consumer jetstream.Consumer
}

// An offer names a task that waits for a worker. JetStream delivers it again unless it is acknowledged.
type offer struct {
	jetstream.Msg
	task uint64
}

// next returns an offer, or nil if there is none. With wait, it waits a short while for one to come.
func (r *offerReader) next(ctx context.Context, wait bool) (_ *offer, err error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTime)
	defer cancel()
	if r.consumer == nil {
		if r.consumer, err = r.js.Consumer(ctx, r.stream(), consumerName(r.run)); err != nil {
			return nil, err
		}
	}
	var batch jetstream.MessageBatch
	if wait {
		batch, err = r.consumer.Fetch(1, jetstream.FetchContext(ctx))
	} else {
		batch, err = r.consumer.FetchNoWait(1)
	}
	if err != nil {
		return nil, err
	}
	for message := range batch.Messages() {
		o := &offer{Msg: message}
		if r.open(r.subject(offersOf(r.run)), message.Data(), &o.task) == nil {
			return o, nil
		}
		message.Ack() // a stranger sent it
	}
	if errors.Is(batch.Error(), context.DeadlineExceeded) {
		return nil, nil
	}
	return nil, batch.Error()
}
