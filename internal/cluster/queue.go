package cluster

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/agon/agon/internal/parallel"
)

const (
	// mostOffers of a run keep any number of workers busy, and fit in queueBytes many times over.
	mostOffers = 256
	queueBytes = 1 << 20
	// fetchTime is how long one request for an offer waits. A request to a server that has died is never answered.
	fetchTime = 2 * time.Second
	// requestTime is short because a request that reaches a dead server, or comes in an election, is never answered.
	requestTime = 3 * time.Second
	// electionTime is more than the 4 to 9 s after which NATS replaces a leader that has died.
	electionTime = 12 * time.Second
	// resetTime allows for an election, and then for replacing a stream that has not come back.
	resetTime = 30 * time.Second
	// reconnectTime is more than a coordinator needs to find that its server has died, and move to another.
	reconnectTime = 10 * time.Second
)

// These are JetStream's codes for errors that the library does not name.
const (
	codeUnavailable  jetstream.ErrorCode = 10008
	codeNotClustered jetstream.ErrorCode = 10074
	codeNoTier       jetstream.ErrorCode = 10120
)

// errStreamRefused is behind the errors that asking again will not mend.
var errStreamRefused = errors.New("NATS refuses this run's stream")

const streamPrefix = "agon-"

// streamPattern matches the names that stream returns.
var streamPattern = regexp.MustCompile("^" + streamPrefix + "[0-9a-f]{24}$")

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

func (k *keys) stream() string { return streamPrefix + k.name }

func (q *queue) subjects() []string { return []string{q.subject(onOffer + "*")} }

// reset leaves a run's queue empty, and makes the stream and the consumer if need be.
func (q *queue) reset(ctx context.Context, run int, lease time.Duration, note func(string)) error {
	q.resetting.Lock()
	defer q.resetting.Unlock()
	began := time.Now()
	silentSince := began
	for {
		err := q.tryReset(ctx, run, lease, note)
		switch {
		case err == nil, errors.Is(err, errStreamRefused), ctx.Err() != nil:
			return err
		case q.conn.IsClosed():
			return whyClosed(q.conn)
		case errors.Is(q.conn.LastError(), nats.ErrPermissionViolation):
			return fmt.Errorf("%w: %w", errStreamRefused, q.conn.LastError())
		case time.Since(began) > resetTime:
			return fmt.Errorf("JetStream has not served this run's stream for %v (%w); the stream's server may be down, or half or more of the cluster", resetTime, err)
		case q.replicas == 1 || time.Since(silentSince) > electionTime:
			// No other server will take over this stream, so the next try makes a new one.
			q.remove(q.stream())
			silentSince = time.Now()
		}
		if err := parallel.Sleep(ctx, retryEvery); err != nil {
			return err
		}
	}
}

func (q *queue) tryReset(ctx context.Context, run int, lease time.Duration, note func(string)) error {
	stream, err := q.js.Stream(ctx, q.stream())
	if errors.Is(err, nats.ErrNoResponders) || errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount) {
		return fmt.Errorf("%w: JetStream is off for this server or account; turn it on, as with nats-server -js", errStreamRefused)
	}
	if err == nil && !slices.Equal(stream.CachedInfo().Config.Subjects, q.subjects()) {
		q.remove(q.stream()) // another version of agon left it
		err = jetstream.ErrStreamNotFound
	}
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		stream, err = q.create(ctx)
	}
	if errors.Is(err, errStreamRefused) && q.removeAbandoned(ctx, note) {
		stream, err = q.create(ctx)
	}
	if err != nil {
		return err
	}
	subject := q.subject(offersOf(run))
	if err := stream.Purge(ctx, jetstream.WithPurgeSubject(subject)); err != nil {
		return err
	}
	// Old servers count even an update against the account's limit on consumers.
	_, err = stream.Consumer(ctx, consumerName(run))
	if errors.Is(err, jetstream.ErrConsumerNotFound) {
		_, err = stream.CreateOrUpdateConsumer(ctx, jetstream.ConsumerConfig{
			Durable: consumerName(run), FilterSubject: subject, AckPolicy: jetstream.AckExplicitPolicy, MaxWaiting: 1 << 16,
			AckWait: min(lease, DefaultLease) / 2, // an offer that is taken and not claimed comes again after this
		})
	}
	if refusal, ok := errors.AsType[*jetstream.APIError](err); ok && refusal.Code == 400 {
		return fmt.Errorf("%w a consumer: %s", errStreamRefused, refusal.Description)
	}
	return err
}

// create makes the best stream that the servers and the account allow. Three replicas outlive a server, and memory is faster than files.
func (q *queue) create(ctx context.Context) (jetstream.Stream, error) {
	var reasons []string
	for _, q.replicas = range []int{3, 1} {
		earlier := len(reasons)
		for _, storage := range []jetstream.StorageType{jetstream.MemoryStorage, jetstream.FileStorage} {
			stream, err := q.js.CreateStream(ctx, jetstream.StreamConfig{
				Name: q.stream(), Description: "tasks of an agon run", Subjects: q.subjects(),
				Retention: jetstream.WorkQueuePolicy, Storage: storage, Replicas: q.replicas, MaxBytes: queueBytes, MaxAge: 24 * time.Hour,
			})
			refusal, ok := errors.AsType[*jetstream.APIError](err)
			if !ok || refusal.ErrorCode == codeUnavailable || refusal.ErrorCode == jetstream.JSErrCodeStreamNameInUse {
				return stream, err
			}
			if refusal.ErrorCode == codeNotClustered || refusal.ErrorCode == codeNoTier {
				reasons = reasons[:earlier] // more room would not help with this many replicas
				break
			}
			if !slices.Contains(reasons, refusal.Description) {
				reasons = append(reasons, refusal.Description)
			}
		}
	}
	if len(reasons) == 0 {
		return nil, fmt.Errorf("%w: the account has no JetStream tier that agon can use; it needs R1, or R3 on a cluster", errStreamRefused)
	}
	return nil, fmt.Errorf("%w, of %d MiB in memory or on disk: %s", errStreamRefused, queueBytes>>20, strings.Join(reasons, "; "))
}

// remove waits only a moment. A stream whose server is down is deleted with no answer.
func (q *queue) remove(stream string) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	q.js.DeleteStream(ctx, stream)
}

// removeConsumer waits only a moment, like remove.
func (q *queue) removeConsumer(run int) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	q.js.DeleteConsumer(ctx, q.stream(), consumerName(run))
}

// hasCoordinator reports whether one is already using the token. A request that goes unanswered has reached either
// a stranger who listens to everything, or a coordinator that is busy. The second has a stream, and is given longer.
func (q *queue) hasCoordinator(ctx context.Context) bool {
	probe := envelope{Body: encode(heartbeat{})}
	_, err := q.try(ctx, onHeartbeat, probe, time.Second)
	if errors.Is(err, context.DeadlineExceeded) {
		if _, missing := q.js.Stream(ctx, q.stream()); missing == nil {
			_, err = q.try(ctx, onHeartbeat, probe, reconnectTime)
		}
	}
	return err == nil
}

// removeAbandoned deletes the streams that killed coordinators have left, and reports whether there were any.
func (q *queue) removeAbandoned(ctx context.Context, note func(string)) bool {
	var streams []string
	for stream := range q.js.StreamNames(ctx, jetstream.WithStreamListSubject(subjectOf("*", ">"))).Name() {
		if streamPattern.MatchString(stream) {
			streams = append(streams, stream)
		}
	}
	for began := time.Now(); len(streams) > 0 && time.Since(began) < reconnectTime; {
		streams = slices.DeleteFunc(streams, q.mayBeInUse)
		if parallel.Sleep(ctx, retryEvery) != nil {
			return false
		}
	}
	for _, stream := range streams {
		q.remove(stream)
		note("Deleted the stream " + stream + " to make room; the run that made it has gone")
	}
	return len(streams) > 0
}

// mayBeInUse is false only if the server says that nobody listens for the requests of a stream's run.
// A coordinator that is busy or frozen still listens, and none answers a request that is not sealed.
func (q *queue) mayBeInUse(stream string) bool {
	_, err := q.conn.Request(subjectOf(strings.TrimPrefix(stream, streamPrefix), onHeartbeat), nil, time.Second)
	return !errors.Is(err, nats.ErrNoResponders)
}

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
